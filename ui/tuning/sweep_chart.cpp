#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/tuning/sweep_chart.h>

#include <QMouseEvent>

#include <cmath>

namespace kernelpad::ui {
namespace {

using Kind = SweepView::Kind;

constexpr int margin = 8;
constexpr int barPitch = 22;
constexpr int tallestBars = 8 * barPitch;

Mark markOf(const SweepTrial& trial)
{
    return trial.status == VariantStatus::Wrong ? Mark::NaN : Mark::Failed;
}

} // namespace

class SweepChart::Drawing {
public:
    explicit Drawing(SweepChart& chart)
        : chart_(chart), sweep_(*chart.sweep_), grid_(chart.grid_), colors_(chart.colors()),
          metrics_(chart.font()), flops_(countsFlops(sweep_)),
          area_(chart.rect().adjusted(margin, margin / 2, -margin, -margin / 2))
    {
        for (const auto& [cell, index] : grid_.trials)
            include(valueOf(sweep_.trials[index]));
    }

    void bars()
    {
        const double pitch = area_.height() / static_cast<double>(grid_.rows.size());
        const double left = area_.left() + std::min(widest(grid_.rows) + margin, area_.width() / 3);
        const double room =
            area_.right() - left - metrics_.horizontalAdvance("   0.00 ms, 0.00× as long");
        for (std::size_t row = 0; row < grid_.rows.size(); ++row) {
            const QRectF line(area_.left(), area_.top() + pitch * static_cast<double>(row),
                              area_.width(), pitch);
            const auto found = grid_.trials.find({row, 0});
            QRectF bar(left, line.top() + pitch / 5, 0, pitch * 3 / 5);
            QString note;
            if (found != grid_.trials.end()) {
                chart_.areas_[found->second] = line;
                if (chart_.selected_ == found->second)
                    chart_.addBox(line.adjusted(-margin, 0, margin, 0),
                                  chart_.palette().highlight());
                note = addBar(found->second, bar, room);
            }
            if (pitch < metrics_.height() - 2)
                continue;
            chart_.addText(line.adjusted(0, 0, left - margin - line.right(), 0), Qt::AlignLeft,
                           qt(grid_.rows[row]), chart_.ink());
            chart_.addText(line.adjusted(bar.right() + 6 - line.left(), 0, 0, 0), Qt::AlignLeft,
                           note, colors_.muted);
        }
    }

    void lines()
    {
        std::vector<LegendEntry> entries;
        const bool needsNames =
            grid_.rows.size() > 1 || sweep_.spaces.front().variant != sweep_.spaces.back().variant;
        for (std::size_t row = 0; needsNames && row < grid_.rows.size(); ++row)
            entries.push_back(
                {qt((view().down.empty() ? "" : view().down + " = ") + grid_.rows[row]),
                 colorOf(row)});
        const double now = sweep_.best && sweep_.current ? valueOf(*sweep_.current) : 0;
        if (now > 0)
            entries.push_back({tr("- - before tuning")});
        legend(entries);
        include(now);
        area_.adjust(0, metrics_.height() / 2.0, 0, -2 * metrics_.height() - 6);
        // From zero, unless the values lie so far apart that the small ones would be flattened.
        const bool byDecades = high_ > 20 * low_;
        const int most = std::max(2, static_cast<int>(area_.height()) / 30);
        const auto label = [this](double value) { return spell(value).toStdString(); };
        Ruler values;
        if (byDecades)
            values = decadeRuler({std::ceil(std::log10(high_)), std::floor(std::log10(low_))}, most,
                                 label);
        else if (high_ > 0)
            values = roundRuler({1.1 * high_, 0}, most, label);
        const Pane pane = addAxes(values, {});
        const auto yOf = [&](double value) { return byDecades ? std::log10(value) : value; };
        if (now > 0)
            chart_.addLine(0, {{pane.x.range.low, yOf(now)}, {pane.x.range.high, yOf(now)}},
                           QPen(colors_.muted, 1, Qt::DashLine));

        std::map<std::size_t, QPolygonF> curves;
        for (const auto& [cell, index] : grid_.trials) {
            const double value = valueOf(sweep_.trials[index]);
            const QPointF place(static_cast<double>(cell.second),
                                value > 0 ? yOf(value) : std::nan(""));
            curves[cell.first] << place;
            const QPointF pixel(pane.pixelX(place.x()),
                                value > 0 ? pane.pixelY(place.y())
                                          : area_.top() + 11.0 * static_cast<double>(cell.first));
            chart_.areas_[index] = QRectF(pixel - QPointF(9, 9), QSizeF(18, 18));
        }
        for (const auto& [row, points] : curves)
            chart_.addLine(0, points, QPen(colorOf(row), 1.8));
        for (const auto& [cell, index] : grid_.trials)
            addPoint(index, colorOf(cell.first));
    }

    void map()
    {
        const QRect rest = legend({});
        addColorBar(rest);
        area_.adjust(0, 2, 0, -2 * metrics_.height() - 6);
        Ruler rows = nameRuler(grid_.rows, area_.height(), metrics_.height());
        std::swap(rows.range.low, rows.range.high);
        const Pane pane = addAxes(rows, qt(view().down));
        const auto brightnessOf = [&](const SweepTrial& trial) {
            const double slowness =
                high_ > low_ ? std::log(valueOf(trial) / low_) / std::log(high_ / low_) : 0;
            return sweep_.variesSize ? slowness : 1 - slowness;
        };
        std::vector<float> cells(grid_.rows.size() * grid_.columns.size(), NAN);
        for (const auto& [cell, index] : grid_.trials)
            if (sweep_.trials[index].isOk())
                cells[cell.first * grid_.columns.size() + cell.second] =
                    static_cast<float>(brightnessOf(sweep_.trials[index]));
        chart_.addBox(area_, chart_.palette().alternateBase());
        chart_.addMap(0, {QPointF(-0.5, -0.5), QPointF(pane.x.range.high, pane.y.range.low)},
                      grid_.columns.size(), cells, viridis_);
        for (const auto& [cell, index] : grid_.trials) {
            const SweepTrial& trial = sweep_.trials[index];
            const QRectF box = chart_.areas_[index] = cellAt(cell.first, cell.second);
            if (!trial.isOk()) {
                chart_.addMarks({{markOf(trial), box.center()}});
                continue;
            }
            if (const QString figure = spell(valueOf(trial));
                box.width() > metrics_.horizontalAdvance(figure) + 4 &&
                box.height() >= metrics_.height())
                chart_.addText(box, Qt::AlignHCenter, figure,
                               ColorMap::inkOn(viridis_.at(brightnessOf(trial))));
        }
        for (const auto& [index, pen] : {std::pair(sweep_.best, QPen(chart_.ink(), 2)),
                                         std::pair(chart_.selected_, QPen(colors_.accent, 2))})
            if (index && chart_.areas_.contains(*index))
                chart_.addBox(chart_.areas_[*index], Qt::NoBrush, pen);
    }

private:
    const SweepView& view() const { return chart_.view_; }

    /// Zero if it has none.
    double valueOf(const SweepTrial& trial) const
    {
        return !trial.isOk() ? 0 : sweep_.variesSize ? rateOf(trial, flops_) : trial.time.median;
    }

    void include(double value)
    {
        low_ = value > 0 ? std::min(low_, value) : low_;
        high_ = std::max(high_, value);
    }

    QString spell(double value) const
    {
        return qt(sweep_.variesSize ? formatRate(value, flops_ ? "FLOP/s" : "B/s")
                                    : formatDuration(value));
    }

    QColor colorOf(std::size_t row) const
    {
        if (grid_.rows.size() <= colors_.series.size())
            return colors_.series.at(row);
        return viridis_.at(0.2 + 0.7 * static_cast<double>(row) /
                                     static_cast<double>(grid_.rows.size() - 1));
    }

    double widest(const std::vector<std::string>& labels) const
    {
        int width = 0;
        for (const std::string& label : labels)
            width = std::max(width, metrics_.horizontalAdvance(qt(label)) + 2);
        return width;
    }

    /// A map's first row is at the bottom.
    QRectF cellAt(std::size_t row, std::size_t column) const
    {
        const QSizeF size(area_.width() / static_cast<double>(grid_.columns.size()),
                          area_.height() / static_cast<double>(grid_.rows.size()));
        return {QPointF(area_.left() + size.width() * static_cast<double>(column),
                        area_.bottom() - size.height() * static_cast<double>(row + 1)),
                size};
    }

    /// Takes its room from the top, and returns what is left of its last line.
    QRect legend(std::vector<LegendEntry> entries)
    {
        entries.insert(entries.begin(), {sweep_.variesSize ? tr("Throughput") : tr("Time")});
        for (const VariantStatus status : {VariantStatus::Wrong, VariantStatus::Failed})
            if (std::ranges::any_of(grid_.trials, [&](const auto& cell) {
                    return sweep_.trials[cell.second].status == status;
                }))
                entries.push_back({qt(statusName(status)), {}, markOf({.status = status})});
        const QRect rest = chart_.addLegend(entries, area_.toRect());
        area_.setTop(rest.bottom() + 3);
        return rest;
    }

    /// Takes the room for the upright axis from the left.
    Pane addAxes(Ruler upright, const QString& title)
    {
        for (Tick& tick : upright.ticks)
            tick.label = shortened(qt(tick.label), metrics_, 100).toStdString();
        upright.title = title;
        area_.setLeft(upright.labelWidth(metrics_) + 4 + (title.isEmpty() ? 0 : metrics_.height()));
        Pane pane{area_.toRect(),
                  nameRuler(grid_.columns, area_.width(), widest(grid_.columns) + margin), upright};
        pane.x.title = qt(view().across);
        area_ = pane.rect;
        chart_.addPane(pane);
        return pane;
    }

    void addColorBar(const QRectF& room)
    {
        if (high_ <= low_)
            return;
        const QString best = spell(sweep_.variesSize ? high_ : low_);
        const QString worst = spell(sweep_.variesSize ? low_ : high_);
        const QRectF bar(room.right() - metrics_.horizontalAdvance(worst) - 86,
                         room.center().y() - 4, 80, 8);
        chart_.addColorBar(bar, viridis_, true);
        chart_.addText(room, Qt::AlignRight, worst, colors_.muted);
        chart_.addText(room.adjusted(0, 0, bar.left() - 6 - room.right(), 0), Qt::AlignRight, best,
                       colors_.muted);
    }

    /// Widens `bar` to what it drew, and returns the words for beside it.
    QString addBar(std::size_t index, QRectF& bar, double room)
    {
        const SweepTrial& trial = sweep_.trials[index];
        if (!trial.isOk()) {
            bar.setWidth(10);
            chart_.addMarks({{markOf(trial), bar.center()}});
            return qt(describeFault(trial));
        }
        const double value = valueOf(trial);
        const bool wins = sweep_.best == index;
        bar.setWidth(std::max(2.0, high_ > 0 ? room * value / high_ : 0));
        chart_.addBars(page, {{bar.center().y(), bar.left(), bar.right()}}, bar.height(),
                       wins || !sweep_.best ? colors_.accent : tint(colors_.muted, 0.5),
                       Qt::Horizontal);
        if (!sweep_.best || wins || trial.tied)
            return spell(value) + (wins ? tr(", best") : trial.tied ? tr(", a tie") : "");
        // The verdict above the chart has a better ratio than that of the medians.
        const bool hasVerdict = sweep_.gain && sweep_.current->label == trial.label;
        const double ratio =
            hasVerdict ? sweep_.gain->speedUp : value / valueOf(sweep_.trials[*sweep_.best]);
        return tr("%1, %2× as long").arg(spell(value), qt(formatFigure(ratio)));
    }

    void addPoint(std::size_t index, const QColor& color)
    {
        const SweepTrial& trial = sweep_.trials[index];
        const QPointF centre = chart_.areas_[index].center();
        if (sweep_.best == index || chart_.selected_ == index)
            chart_.addDots(page, {centre}, 15,
                           sweep_.best == index ? QPen(chart_.ink(), 1.5) : QPen(Qt::NoPen),
                           chart_.selected_ == index ? QBrush(tint(colors_.accent, 0.3))
                                                     : QBrush());
        if (trial.isOk())
            chart_.addDots(page, {centre}, 7, Qt::NoPen, color);
        else
            chart_.addMarks({{markOf(trial), centre}});
    }

    SweepChart& chart_;
    const SweepResult& sweep_;
    const SweepGrid& grid_;
    Colors colors_;
    ColorMap viridis_ = ColorMap::viridis();
    QFontMetrics metrics_;
    bool flops_;
    QRectF area_; ///< what is still free
    double low_ = HUGE_VAL;
    double high_ = 0;
};

SweepChart::SweepChart()
{
    setMinimumHeight(120);
}

void SweepChart::setSweep(const SharedSweep& sweep, const SweepView& view)
{
    sweep_ = sweep;
    view_ = view;
    grid_ = gridOf(*sweep, view);
    areas_.clear();
    if (view.kind == Kind::Bars)
        setFixedHeight(std::min(static_cast<int>(grid_.rows.size()) * barPitch, tallestBars) +
                       margin);
    redraw();
}

void SweepChart::setSelected(std::optional<std::size_t> trial)
{
    selected_ = trial;
    redraw();
}

QRectF SweepChart::areaOf(std::size_t trial) const
{
    return areas_.contains(trial) ? areas_.at(trial) : QRectF();
}

std::optional<std::size_t> SweepChart::trialAt(const QPointF& point) const
{
    const auto nearest = std::ranges::min_element(areas_, {}, [&](const auto& area) {
        return area.second.contains(point) ? QLineF(point, area.second.center()).length()
                                           : HUGE_VAL;
    });
    return nearest != areas_.end() && nearest->second.contains(point)
               ? std::optional(nearest->first)
               : std::nullopt;
}

QString SweepChart::tipAt(const QPointF& place) const
{
    const std::optional<std::size_t> trial = trialAt(place);
    return trial ? explain(sweep_->trials[*trial], countsFlops(*sweep_)) : QString();
}

void SweepChart::compose()
{
    setBackground(palette().base());
    areas_.clear();
    Drawing drawing(*this);
    if (grid_.rows.empty())
        return;
    if (view_.kind == Kind::Bars)
        drawing.bars();
    else if (view_.kind == Kind::Lines)
        drawing.lines();
    else
        drawing.map();
}

void SweepChart::mousePressEvent(QMouseEvent* event)
{
    if (const std::optional<std::size_t> trial = trialAt(event->position()))
        emit picked(*trial);
}

} // namespace kernelpad::ui
