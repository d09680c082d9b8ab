#include <kernelpad/ui/learn/formula_view.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QPainter>
#include <QPainterPath>

namespace kernelpad::ui {
namespace {

/// The outlines of a formula, with the start of its baseline at the origin.
struct Glyphs {
    QPainterPath path;
    double width = 0;
    double ascent = 0;
    double descent = 0;

    /// `rise` lifts the part above the baseline.
    void add(const Glyphs& part, double x, double rise)
    {
        path.addPath(part.path.translated(x, -rise));
        width = std::max(width, x + part.width);
        if (part.width > 0) {
            ascent = std::max(ascent, part.ascent + rise);
            descent = std::max(descent, part.descent - rise);
        }
    }
};

Glyphs typeset(const Formula& formula, double size)
{
    Glyphs all;
    const auto part = [&](std::size_t index, double factor) {
        return typeset(formula.parts[index], size * factor);
    };
    const double stroke = size / 15;
    switch (formula.kind) {
    case Formula::Kind::Text: {
        // Outlines scale freely, so one large font serves every size.
        constexpr int drawnAt = 100;
        QFont font("DejaVu Serif");
        font.setStyleHint(QFont::Serif);
        font.setPixelSize(drawnAt);
        const QString text = qt(formula.text);
        all.path.addText(0, 0, font, text);
        all.path = QTransform::fromScale(size / drawnAt, size / drawnAt).map(all.path);
        return {all.path, QFontMetricsF(font).horizontalAdvance(text) * size / drawnAt, 0.8 * size,
                0.25 * size};
    }
    case Formula::Kind::Line:
        for (std::size_t i = 0; i < formula.parts.size(); ++i)
            all.add(part(i, 1), all.width, 0);
        break;
    case Formula::Kind::Scripts: {
        const Glyphs base = part(0, 1);
        all.add(base, 0, 0);
        all.add(part(1, 0.72), base.width + stroke, -0.25 * size);
        all.add(part(2, 0.72), base.width + stroke, 0.42 * size);
        break;
    }
    case Formula::Kind::Fraction: {
        const Glyphs above = part(0, 1);
        const Glyphs below = part(1, 1);
        const double width = std::max(above.width, below.width) + size / 2;
        const double bar = 0.32 * size;
        all.add(above, (width - above.width) / 2, bar + 2 * stroke + above.descent);
        all.add(below, (width - below.width) / 2, bar - 3 * stroke - below.ascent);
        all.path.addRect(stroke, -bar, width - 2 * stroke, stroke);
        all.width = width;
        break;
    }
    case Formula::Kind::Root: {
        all.add(part(0, 1), 0.75 * size, 0);
        all.ascent += 3 * stroke;
        QPainterPath sign({0, -0.3 * size});
        for (const QPointF corner : {QPointF(0.15 * size, -0.4 * size),
                                     {0.35 * size, all.descent},
                                     {0.62 * size, -all.ascent},
                                     {all.width, -all.ascent}})
            sign.lineTo(corner);
        all.path.addPath(
            QPainterPathStroker(QPen(Qt::black, stroke)).createStroke(sign).simplified());
        break;
    }
    }
    return all;
}

constexpr double formulaSize = 1.12; ///< relative to the size of the text

} // namespace

FormulaView::FormulaView(Formula formula) : formula_(std::move(formula))
{
    setAccessibleName(tr("Formula"));
    setAccessibleDescription(qt(formulaAsText(formula_)));
    const Glyphs glyphs = typeset(formula_, fontInfo().pixelSize() * formulaSize);
    setFixedHeight(static_cast<int>(glyphs.ascent + glyphs.descent) + 10);
}

void FormulaView::paintEvent(QPaintEvent*)
{
    const Glyphs glyphs = typeset(formula_, fontInfo().pixelSize() * formulaSize);
    const double scale = std::min(1.0, (width() - 12) / std::max(glyphs.width, 1.0));
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(width() / 2.0, height() / 2.0);
    painter.scale(scale, scale);
    painter.translate(-glyphs.width / 2, (glyphs.ascent - glyphs.descent) / 2);
    painter.fillPath(glyphs.path, palette().text());
}

} // namespace kernelpad::ui
