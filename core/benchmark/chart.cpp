#include <kernelpad/benchmark/chart.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kernelpad {
namespace {

using enum ChartMark::Kind;
using enum ChartMark::Align;
using enum ChartMark::Ink;

struct Figure {
    int run;
    const BenchPoint* point;
    std::string tip;
};

/// The figures that share a row of bars, or a curve.
struct Set {
    std::string name;
    std::vector<Figure> figures;
};

template <typename NameOf>
std::vector<Set> setsOf(const std::vector<Figure>& figures, NameOf nameOf)
{
    std::vector<Set> sets;
    for (const Figure& figure : figures) {
        const std::string name = nameOf(figure);
        const auto set = std::ranges::find(sets, name, &Set::name);
        (set == sets.end() ? sets.emplace_back(Set{name}) : *set).figures.push_back(figure);
    }
    return sets;
}

/// Generous, as the report can't know its reader's font.
double widthOf(std::string_view text, double em)
{
    return 0.6 * em * static_cast<double>(text.size());
}

/// A run's number follows its figures, so that colour isn't the only sign.
std::string numberOf(int run, bool isCompared)
{
    return isCompared ? fmt::format(" ({})", run + 1) : "";
}

Chart layOutBars(const std::vector<Figure>& figures, bool isCompared, double width, double em)
{
    // Operations are drawn against the ceiling, and other figures as they are.
    const bool areShares = figures.front().point->shareOfCopy > 0;
    const auto lengthOf = [&](const Figure& figure) {
        return areShares ? figure.point->shareOfCopy : figure.point->value;
    };
    const auto captionOf = [&](const Figure& figure) {
        if (figure.point->gigaflops > 0)
            return formatFigure(figure.point->gigaflops) + " GFLOP/s " +
                   describeSpread(figure.point->spread) + numberOf(figure.run, isCompared);
        return (areShares ? fmt::format("{:.0f} % at ", 100 * lengthOf(figure)) : "") +
               formatFigure(figure.point->value) + (areShares ? " GB/s " : " ") +
               describeSpread(figure.point->spread) + numberOf(figure.run, isCompared);
    };
    std::vector<Set> rows = setsOf(figures, [](const Figure& f) { return titleOf(*f.point); });
    // Devices run an operation at different sizes, whose rows belong together.
    std::ranges::stable_sort(rows, {}, [&](const Set& row) {
        return std::ranges::find(figures, row.figures.front().point->label,
                                 [](const Figure& f) { return f.point->label; });
    });
    double left = 0;
    double caption = 0;
    double largest = areShares ? 1 : 0;
    for (const Set& row : rows)
        left = std::max(left, std::min(widthOf(row.name, em) + em, width / 2));
    for (const Figure& figure : figures) {
        caption = std::max(caption, widthOf(captionOf(figure), em));
        largest = std::max(largest, lengthOf(figure));
    }
    const double scale = std::max(width - left - caption, em) / largest;

    Chart chart;
    double y = 0.2 * em;
    for (const Set& row : rows) {
        const double top = y;
        for (const Figure& figure : row.figures) {
            const double end = left + std::max(scale * lengthOf(figure), 1.5);
            chart.marks.push_back({Bar, figure.run, {{left, y}, {end, y + 1.1 * em}}, figure.tip});
            const double after = areShares ? std::max(end, left + scale) : end;
            chart.marks.push_back(
                {Text, TextInk, {{after + 0.5 * em, y + 0.55 * em}}, captionOf(figure)});
            y += 1.25 * em;
        }
        chart.marks.push_back(
            {Text, MutedInk, {{left - 0.6 * em, (top + y - 0.15 * em) / 2}}, row.name, End});
        y += 0.5 * em;
    }
    if (areShares)
        chart.marks.push_back(
            {Line, TextInk, {{left + scale, 0}, {left + scale, y}}, {}, Start, true});
    chart.height = y;
    return chart;
}

/// From a value to a place, by its logarithm.
struct LogScale {
    double low;
    double high;
    double from;
    double to;

    double operator()(double value) const
    {
        return std::lerp(from, to, std::log(value / low) / std::log(high / low));
    }
};

/// Round values from below `low` to above `high`.
std::vector<double> ticksAround(double low, double high)
{
    const std::vector<double> steps = high / low > 100  ? std::vector<double>{1}
                                      : high / low > 20 ? std::vector<double>{1, 3}
                                                        : std::vector<double>{1, 2, 5};
    std::vector<double> ticks;
    for (int power = static_cast<int>(std::floor(std::log10(low))) - 1;; ++power) {
        for (const double step : steps) {
            const double tick = step * std::pow(10, power);
            if (tick <= low)
                ticks.clear();
            ticks.push_back(tick);
            if (tick > high)
                return ticks;
        }
    }
}

Chart layOutCurves(const BenchTest& test, const std::vector<Figure>& figures, bool isCompared,
                   double width, double em)
{
    const auto [least, most] =
        std::ranges::minmax_element(figures, {}, [](const Figure& f) { return f.point->value; });
    const std::vector<double> ticks = ticksAround(least->point->value, most->point->value);
    std::vector<Set> columns = setsOf(figures, [](const Figure& f) { return f.point->label; });
    const auto xOf = [](const Set& column) { return column.figures.front().point->x; };
    std::ranges::sort(columns, {}, xOf);
    const LogScale across{xOf(columns.front()),
                          std::max(xOf(columns.back()), 4 * xOf(columns.front())), 5 * em,
                          width - 2.5 * em};
    const LogScale up{ticks.front(), ticks.back(), 13 * em, 0.7 * em};

    Chart chart{.height = up.from + 3.6 * em};
    for (const double tick : ticks) {
        const std::string text =
            tick >= 1 ? formatCount(std::llround(tick)) : fmt::format("{:.1g}", tick);
        chart.marks.push_back({Line, GridInk, {{across.from, up(tick)}, {across.to, up(tick)}}});
        chart.marks.push_back({Text, MutedInk, {{across.from - 0.7 * em, up(tick)}}, text, End});
    }
    double free = 0;
    for (const Set& column : columns) {
        const double x = across(xOf(column));
        if (x < free)
            continue;
        free = x + 4.8 * em;
        chart.marks.push_back({Line, GridInk, {{x, up.to}, {x, up.from}}});
        chart.marks.push_back({Text, MutedInk, {{x, up.from + em}}, column.name, Middle});
    }

    const std::string& dashedSeries = figures.front().point->series;
    std::string axis(test.axis);
    if (!dashedSeries.empty())
        axis += " (solid: pinned; dashed: ordinary)";
    chart.marks.push_back({Text, MutedInk, {{width / 2, up.from + 2.7 * em}}, axis, Middle});
    std::vector<ChartMark> numbers;
    for (const Set& curve :
         setsOf(figures, [](const Figure& f) { return std::to_string(f.run) + f.point->series; })) {
        const Figure& first = curve.figures.front();
        ChartMark line{Line, first.run};
        line.dashed = !dashedSeries.empty() && first.point->series == dashedSeries;
        for (const Figure& figure : curve.figures) {
            line.points.push_back({across(figure.point->x), up(figure.point->value)});
            chart.marks.push_back({Dot, figure.run, {line.points.back()}, figure.tip});
        }
        if (const auto [x, y] = line.points.back(); !line.dashed && isCompared)
            numbers.push_back({Text, first.run, {{x + 0.3 * em, y}}, numberOf(first.run, true)});
        chart.marks.push_back(std::move(line));
    }
    // Curves may end close together.
    std::ranges::sort(numbers, {}, [](const ChartMark& mark) { return mark.points[0].y; });
    free = 0;
    for (ChartMark& number : numbers) {
        number.points[0].y = std::max(number.points[0].y, free);
        free = number.points[0].y + 1.1 * em;
        chart.marks.push_back(number);
    }
    return chart;
}

} // namespace

Chart layOutChart(const BenchTest& test, std::span<const BenchRun> runs, double width, double em)
{
    std::vector<Figure> figures;
    for (int run = 0; run < std::ssize(runs); ++run)
        if (const BenchResult* result = runs[run].find(test.name))
            for (const BenchPoint& point : result->points)
                figures.push_back(
                    {run, &point,
                     fmt::format("{}\n{}: {}\n{} each, by the {}'s clock", titleOf(runs[run]),
                                 titleOf(point), describeFigure(point, test.unit),
                                 formatDuration(point.seconds),
                                 point.hostClock ? "host" : "device")});
    if (figures.empty())
        return {};
    const bool isCompared = figures.back().run > 0;
    return test.axis.empty() ? layOutBars(figures, isCompared, width, em)
                             : layOutCurves(test, figures, isCompared, width, em);
}

std::string describeRatio(std::span<const BenchRun> runs, std::size_t run, std::string_view test)
{
    if (const BenchPoint* own = headlineOf(runs[run], test))
        for (const BenchRun& earlier : runs.first(run))
            if (const BenchPoint* first = headlineOf(earlier, test))
                return formatFigure(own->value / first->value) + "×";
    return {};
}

} // namespace kernelpad
