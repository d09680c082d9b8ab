#pragma once

#include <kernelpad/benchmark/catalogue.h>
#include <kernelpad/benchmark/results.h>

// A test's chart as plain shapes, which the window paints and the report writes as SVG.

namespace kernelpad {

/// One for each colour of a chart.
inline constexpr std::size_t mostComparedRuns = 4;

/// One shape of a chart.
struct ChartMark {
    enum class Kind {
        Bar,  ///< between two corners
        Line, ///< through all of its points
        Dot,
        Text, ///< centred vertically on its point
    };
    enum class Align { Start, Middle, End };
    /// Inks from zero up are the colours of the runs.
    enum Ink { TextInk = -1, MutedInk = -2, GridInk = -3 };
    struct Point {
        double x = 0;
        double y = 0;
    };

    Kind kind = Kind::Text;
    int ink = TextInk;
    std::vector<Point> points;
    std::string text = {}; ///< of a bar or a dot, its tool tip
    Align align = Align::Start;
    bool dashed = false;
};

struct Chart {
    double height = 0;
    std::vector<ChartMark> marks; ///< none if no run has a figure for the test
};

/// The runs' figures side by side, laid out for a font `em` high.
Chart layOutChart(const BenchTest& test, std::span<const BenchRun> runs, double width, double em);

/// "1.25×": the run's headline figure over that of the first run that has one. Empty for that run.
std::string describeRatio(std::span<const BenchRun> runs, std::size_t run, std::string_view test);

} // namespace kernelpad
