#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/plots/plot_choice.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/plots/summary_footer.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QEvent>
#include <QPainter>

#include <numeric>

namespace kernelpad::ui {
namespace {

constexpr int margin = 10;
constexpr int firstCount = 4;

QString figure(const std::optional<double>& value, bool whole)
{
    constexpr double longestThatFits = 1e7;
    if (!value)
        return "–";
    return qt(whole && std::abs(*value) < longestThatFits ? formatWhole(*value)
                                                          : formatFigure(*value));
}

QStringList rowOf(const QString& name, const ArraySummary& summary, DType dtype)
{
    return {name,
            figure(summary.min, isInteger(dtype)),
            figure(summary.max, isInteger(dtype)),
            figure(summary.mean, false),
            qt(formatCount(summary.nanCount)),
            qt(formatCount(summary.infCount))};
}

} // namespace

SummaryFooter::SummaryFooter()
{
    setAccessibleName(tr("Summary of the array"));
}

void SummaryFooter::setItem(const PlotItem& item)
{
    const Array& array = latestOf(item);
    const bool complex = isComplex(array.dtype());
    const auto heading = [complex](const QString& name) { return complex ? name + " |z|" : name; };
    rows_ = {{qt(formatArrayType(array.dtype(), array.shape())), heading(tr("min")),
              heading(tr("max")), heading(tr("mean")), "NaN", "±∞"}};
    if (isComparable(item)) {
        rows_.push_back(rowOf(roleName(Role::Before), item.beforeSummary, array.dtype()));
        rows_.push_back(rowOf(roleName(Role::After), item.afterSummary, array.dtype()));
    } else {
        rows_.push_back(rowOf(qt(formatCount(array.size(), "element")),
                              item.after ? item.afterSummary : item.beforeSummary, array.dtype()));
    }
    if (item.unwritten) {
        rows_.front() << tr("unwritten");
        for (std::size_t row = 1; row < rows_.size(); ++row)
            rows_[row] << qt(
                formatCount(row + 1 < rows_.size() ? 0 : item.afterSummary.unwrittenCount));
    }
    stale_ = item.stale;

    QStringList lines{rows_[0][0]};
    for (std::size_t row = 1; row < rows_.size(); ++row) {
        QStringList figures;
        for (int column = 1; column < rows_[0].size(); ++column)
            figures << rows_[0][column] + ' ' + rows_[row][column];
        lines << rows_[row][0] + ": " + figures.join(", ");
    }
    setAccessibleDescription(lines.join('\n'));
    setToolTip(
        plainToolTip(lines.join('\n') + '\n' +
                     tr("Min, max and mean are those of the whole array's finite elements.")));
    fitHeight();
    update();
}

std::vector<int> SummaryFooter::columnWidths(const QFontMetrics& metrics) const
{
    std::vector<int> widths(rows_[0].size());
    for (const QStringList& row : rows_)
        for (int column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], metrics.horizontalAdvance(row[column]) +
                                                          (column > 0 ? 10 : 1));
    return widths;
}

void SummaryFooter::fitHeight()
{
    setFixedHeight(static_cast<int>(rows_.size()) * (fontMetrics().height() + 1) + 9);
}

void SummaryFooter::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::FontChange)
        fitHeight();
    QWidget::changeEvent(event);
}

void SummaryFooter::paintEvent(QPaintEvent*)
{
    if (rows_.empty())
        return;
    const Colors colors = colorsOf(palette());
    QPainter painter(this);
    painter.fillRect(rect(), palette().window());
    painter.fillRect(0, 0, width(), 1, colors.border);

    // Long figures take a smaller font, and then room from the first column, but are never cut.
    QFont smaller = font();
    std::vector<int> widths;
    int spare = -1;
    for (int size = QFontInfo(font()).pixelSize(), least = size - 3; spare < 0 && size >= least;
         --size) {
        smaller.setPixelSize(size);
        widths = columnWidths(QFontMetrics(smaller));
        spare = width() - 2 * margin - std::accumulate(widths.begin(), widths.end(), 0);
    }
    for (int column = 1; column < std::ssize(widths) && spare > 0; ++column) {
        const int extra = std::clamp((column < firstCount ? 70 : 44) - widths[column], 0,
                                     spare / (static_cast<int>(widths.size()) - column));
        widths[column] += extra;
        spare -= extra;
    }
    widths[0] += spare;

    painter.setFont(smaller);
    const int height = fontMetrics().height() + 1;
    for (int row = 0; row < std::ssize(rows_); ++row) {
        painter.setOpacity(stale_ && row > 0 ? 0.5 : 1);
        for (int column = 0, left = margin; column < std::ssize(widths); left += widths[column++]) {
            const QString& text = rows_[row][column];
            QColor color =
                (row == 0) != (column == 0) ? colors.muted : palette().color(QPalette::WindowText);
            if (row > 0 && column >= firstCount && text != "0")
                color = colors.warning;
            painter.setPen(color);
            painter.drawText(QRect(left, 5 + row * height, widths[column], height),
                             column == 0 ? Qt::AlignLeft : Qt::AlignRight,
                             shortened(text, painter.fontMetrics(), widths[column]));
        }
    }
}

} // namespace kernelpad::ui
