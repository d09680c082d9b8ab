#include <kernelpad/model/basics/lists.h>
#include <kernelpad/ui/editor/line_notes.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QPainter>

namespace kernelpad::ui {
namespace {

constexpr int breakpointMarker = 8;
constexpr int stepMarker = 9;

} // namespace

LineNotes::LineNotes(CodeView& view) : view_(view)
{
    view.markerDefine(CodeView::Invisible, breakpointMarker);
    view.markerDefine(CodeView::Invisible, stepMarker);
    view.setMarginType(figureMargin, CodeView::SymbolMarginDefaultBackgroundColor);
    view.setMarginMarkerMask(figureMargin, 0);
    view.setMarginSensitivity(numberMargin, true);
}

void LineNotes::setStep(int current, std::map<int, QString> values)
{
    current_ = current;
    values_ = std::move(values);
    if (current > 0)
        view_.markerAdd(current - 1, stepMarker);
    view_.viewport()->update();
}

int LineNotes::lastStepLine() const
{
    return view_.markerFindNext(0, 1U << stepMarker) + 1;
}

void LineNotes::forgetLastStep()
{
    view_.markerDeleteAll(stepMarker);
}

QString LineNotes::valuesOn(int line) const
{
    return valueAt(values_, line).value_or(QString());
}

void LineNotes::setFigures(std::map<int, LineFigures> figures)
{
    figures_ = std::move(figures);
    fitMargin();
    view_.viewport()->update();
}

std::map<int, QString> LineNotes::breakpoints() const
{
    std::map<int, QString> lines;
    for (const auto& [handle, condition] : conditions_)
        if (const int line = view_.markerLine(handle); line >= 0)
            lines[line + 1] = condition;
    return lines;
}

void LineNotes::setBreakpoint(int line, const std::optional<QString>& condition)
{
    for (const int handle : listOf(conditions_, [](const auto& entry) { return entry.first; }))
        if (view_.markerLine(handle) == line - 1) {
            view_.markerDeleteHandle(handle);
            conditions_.erase(handle);
        }
    if (condition)
        conditions_[view_.markerAdd(line - 1, breakpointMarker)] = *condition;
    view_.viewport()->update();
}

QFont LineNotes::smallFont() const
{
    QFont font = view_.QWidget::font();
    font.setPixelSize(std::max(view_.textHeight(0) * 5 / 9, 9));
    return font;
}

int LineNotes::columnWidth() const
{
    return QFontMetrics(smallFont()).horizontalAdvance("000 MB") + 8;
}

int LineNotes::marginStart(int margin) const
{
    return margin == 0 ? 0 : marginStart(margin - 1) + view_.marginWidth(margin - 1);
}

void LineNotes::fitMargin()
{
    view_.setMarginWidth(figureMargin, figures_.empty() ? 0 : 4 * columnWidth() + 4);
}

void LineNotes::paint() const
{
    const std::map<int, QString> stops = breakpoints();
    if (current_ == 0 && values_.empty() && figures_.empty() && stops.empty())
        return;
    QPainter painter(view_.viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    const Colors colors = colorsOf(view_.palette());
    const int height = view_.textHeight(0);
    const auto first =
        static_cast<int>(view_.send(CodeView::SCI_DOCLINEFROMVISIBLE, view_.firstVisibleLine()));
    for (int line = first + 1; line <= view_.lines(); ++line) {
        if (view_.send(CodeView::SCI_GETLINEVISIBLE, line - 1) == 0)
            continue;
        const long start = view_.send(CodeView::SCI_POSITIONFROMLINE, line - 1);
        const QRect row(0, static_cast<int>(view_.send(CodeView::SCI_POINTYFROMPOSITION, 0, start)),
                        view_.viewport()->width(),
                        height * static_cast<int>(view_.send(CodeView::SCI_WRAPCOUNT, line - 1)));
        if (row.top() > view_.viewport()->height())
            break;
        if (figures_.contains(line))
            paintFigures(painter, row, figures_.at(line));
        if (stops.contains(line)) {
            painter.setPen(
                QPen(colors.error, 1.2, stops.at(line).isEmpty() ? Qt::SolidLine : Qt::DotLine));
            painter.setBrush(tint(colors.error, 0.18));
            painter.drawRoundedRect(QRectF(marginStart(numberMargin) + 1.5, row.top() + 1.5,
                                           view_.marginWidth(numberMargin) - 1, height - 3),
                                    4, 4);
        }
        if (line == current_) {
            painter.fillRect(row, tint(colors.accent, 0.14));
            const double middle = row.top() + height / 2.0;
            painter.setPen(Qt::NoPen);
            painter.setBrush(colors.accent);
            painter.drawPolygon(QPolygonF({{1, middle - 5}, {8, middle}, {1, middle + 5}}));
        }
        if (values_.contains(line))
            paintValues(painter, line, values_.at(line));
    }
}

void LineNotes::paintFigures(QPainter& painter, const QRect& row, const LineFigures& figures) const
{
    const Colors colors = colorsOf(view_.palette());
    QRect cell(marginStart(figureMargin), row.top(), view_.marginWidth(figureMargin),
               row.height() - 1);
    painter.fillRect(cell, tint(colors.muted, 0.06));
    // The bar's length says the same as its colour.
    painter.fillRect(QRectF(cell.topLeft(), QSizeF(cell.width() * figures.heat, cell.height())),
                     tint(colors.series[1], 0.2 + 0.3 * figures.heat));
    painter.setFont(smallFont());
    painter.setPen(view_.palette().color(QPalette::Text));
    cell.setSize({columnWidth(), view_.textHeight(0)});
    for (const QString& text : figures.columns) {
        painter.drawText(cell, Qt::AlignRight | Qt::AlignVCenter, text);
        cell.translate(cell.width(), 0);
    }
}

void LineNotes::paintValues(QPainter& painter, int line, const QString& values) const
{
    const long end = view_.send(CodeView::SCI_GETLINEENDPOSITION, line - 1);
    const auto left = static_cast<int>(view_.send(CodeView::SCI_POINTXFROMPOSITION, 0, end)) + 12;
    const QRect room(left, static_cast<int>(view_.send(CodeView::SCI_POINTYFROMPOSITION, 0, end)),
                     view_.viewport()->width() - left - 2, view_.textHeight(0));
    QFont font = smallFont();
    font.setPixelSize(font.pixelSize() + 1);
    font.setItalic(true);
    painter.setFont(font);
    const Colors colors = colorsOf(view_.palette());
    painter.setPen(line == current_ ? colors.accent : colors.muted);
    if (left > marginStart(figureMargin + 1))
        painter.drawText(room, Qt::AlignVCenter,
                         shortened(values, QFontMetrics(font), room.width()));
}

QString LineNotes::toolTipAt(QPoint point) const
{
    const long position = view_.send(CodeView::SCI_POSITIONFROMPOINT, point.x(), point.y());
    const auto line = static_cast<int>(view_.send(CodeView::SCI_LINEFROMPOSITION, position)) + 1;
    if (point.x() < marginStart(figureMargin)) {
        const std::optional<QString> condition = valueAt(breakpoints(), line);
        return !condition             ? QString()
               : condition->isEmpty() ? QObject::tr("A breakpoint")
                                      : QObject::tr("A breakpoint, if %1").arg(*condition);
    }
    if (point.x() < marginStart(figureMargin + 1))
        return figures_.contains(line) ? figures_.at(line).toolTip : QString();
    return position == view_.send(CodeView::SCI_GETLINEENDPOSITION, line - 1) ? valuesOn(line)
                                                                              : QString();
}

} // namespace kernelpad::ui
