#include <kernelpad/benchmark/chart.h>
#include <kernelpad/benchmark/report.h>
#include <kernelpad/io/files.h>
#include <kernelpad/model/basics/units.h>

#include <QString>

#include <fmt/core.h>

#include <array>
#include <utility>

namespace kernelpad {
namespace {

using Runs = std::span<const BenchRun>;

std::string escaped(std::string_view text)
{
    return QString::fromUtf8(text).toHtmlEscaped().toStdString();
}

std::string colorOf(int ink)
{
    if (ink >= 0)
        return fmt::format("var(--run{})", static_cast<std::size_t>(ink) % mostComparedRuns);
    return ink == ChartMark::TextInk    ? "var(--text)"
           : ink == ChartMark::MutedInk ? "var(--muted)"
                                        : "var(--grid)";
}

std::string keyOf(Runs runs, std::size_t run)
{
    return runs.size() == 1 ? ""
                            : fmt::format(R"(<span class="key" style="background:{}">{}</span>)",
                                          colorOf(static_cast<int>(run)), run + 1);
}

std::string svgOf(const ChartMark& mark)
{
    const auto [x, y] = mark.points.front();
    const std::string color = colorOf(mark.ink);
    const std::string text = escaped(mark.text);
    switch (mark.kind) {
    case ChartMark::Kind::Bar:
        return fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="2" )"
                           R"(fill="{}"><title>{}</title></rect>)",
                           x, y, mark.points[1].x - x, mark.points[1].y - y, color, text);
    case ChartMark::Kind::Dot:
        return fmt::format(
            R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}"><title>{}</title></circle>)", x, y,
            color, text);
    case ChartMark::Kind::Text:
        return fmt::format(
            R"(<text x="{:.1f}" y="{:.1f}" dy=".35em" text-anchor="{}" fill="{}">{}</text>)", x, y,
            std::array{"start", "middle", "end"}[static_cast<int>(mark.align)], color, text);
    case ChartMark::Kind::Line:
        break;
    }
    std::string points;
    for (const ChartMark::Point& point : mark.points)
        points += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
    return fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="{}" )"
                       R"(stroke-dasharray="{}" pointer-events="none"/>)",
                       points, color, mark.ink >= 0 ? 2 : 1, mark.dashed ? "5 4" : "none");
}

std::string tileOf(const BenchTest& test, Runs runs)
{
    std::string lines;
    for (std::size_t i = 0; i < runs.size(); ++i)
        if (const BenchPoint* point = headlineOf(runs[i], test.name)) {
            const std::string ratio = describeRatio(runs, i, test.name);
            lines += fmt::format("<p>{}<b>{}</b> <small>{} {}</small></p>", keyOf(runs, i),
                                 formatFigure(point->value), ratio.empty() ? test.unit : "", ratio);
        }
    return lines.empty()
               ? ""
               : fmt::format("<div class=\"tile\"><small>{}</small>{}</div>\n", test.title, lines);
}

/// Empty if no run has the test.
std::string sectionOf(const BenchTest& test, Runs runs)
{
    std::string notes;
    std::string rows;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const BenchResult* result = runs[i].find(test.name);
        if (!result)
            continue;
        if (const std::string status = describeStatus(*result); !status.empty())
            notes += fmt::format("<p>{}{}</p>\n", keyOf(runs, i), escaped(status));
        for (const BenchPoint& point : result->points)
            rows += fmt::format("<tr><td>{}{}<td>{}<td>{}<td>{}\n", keyOf(runs, i),
                                escaped(titleOf(point)), formatFigure(point.value),
                                describeSpread(point.spread), formatDuration(point.seconds));
    }
    if (notes.empty() && rows.empty())
        return {};

    std::string html = fmt::format("<section><h3>{} <span>{}</span></h3>\n", test.title, test.unit);
    if (!rows.empty()) {
        const double width = test.name == operationsTest ? 1060 : 500;
        const Chart chart = layOutChart(test, runs, width, 12);
        html += fmt::format(R"(<svg viewBox="0 0 {} {:.0f}" role="img" aria-label="{}">)", width,
                            chart.height, test.title);
        for (const ChartMark& mark : chart.marks)
            html += svgOf(mark) + '\n';
        html += "</svg>\n";
    }
    html += fmt::format("{}<p class=\"meaning\">{}</p>\n", notes, escaped(test.meaning));
    if (!rows.empty())
        html += fmt::format("<details><summary>Figures</summary><table>\n"
                            "<tr><th><th>{}<th>Spread<th>Time\n{}</table></details>",
                            test.unit, rows);
    return html + "</section>\n";
}

} // namespace

std::string benchHtml(Runs runs)
{
    const std::string title = escaped(
        runs.size() == 1 ? runs.front().device.name + ": OpenCL benchmark" : "OpenCL benchmark");
    std::string html =
        fmt::format("<!DOCTYPE html>\n<html lang=\"en-GB\">\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<title>{0}</title>\n<style>\n{1}</style>\n<h1>{0}</h1>\n",
                    title, io::readResource(":/benchmark/report.css"));
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const BenchDevice& device = runs[i].device;
        html += fmt::format(
            "<p>{}<b>{}</b> <small>{}, driver {} · {} · {} · {}</small></p>\n", keyOf(runs, i),
            escaped(device.name), escaped(device.platform), escaped(device.driver),
            formatCount(device.computeUnits, "compute unit"), describeScope(runs[i]),
            (runs[i].isShipped() ? "shipped with Kernelpad, " : "") + describeDate(runs[i]));
    }
    html += "<div class=\"tiles\">\n";
    for (const std::string& name : headlineTestNames())
        html += tileOf(benchTest(name), runs);
    std::string_view group;
    for (const BenchTest& test : benchTests()) {
        const std::string section = sectionOf(test, runs);
        if (!section.empty() && std::exchange(group, test.group) != test.group)
            html += fmt::format("</div>\n<h2>{}</h2>\n<div class=\"charts\">\n", group);
        html += section;
    }
    return html + "</div>\n<footer>Measured by Kernelpad. Each figure is the median of repeated "
                  "launches whose output was checked; about half of them lie within its spread. "
                  "Curves have logarithmic axes.</footer>\n</html>\n";
}

} // namespace kernelpad
