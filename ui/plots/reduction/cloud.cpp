#include <kernelpad/ui/plots/reduction/cloud.h>

namespace kernelpad::ui {
namespace {

constexpr std::size_t cloudColumns = 400;
constexpr std::size_t cloudRows = 300;

} // namespace

Cloud cloudOf(const Plane& across, const Plane& up, const Extent& yValues, const ValueScale& yScale,
              const Zoom& zoom, WorkMeter& progress)
{
    Cloud cloud{across, zoom, {}, yScale};
    Extent xValues;
    across.scan(progress, [&](std::span<const double> values) {
        for (const double value : values) {
            cloud.rises = cloud.rises && value >= xValues.max;
            xValues.merge(Extent::of(value));
        }
    });
    cloud.xScale = ValueScale::linear(xValues);
    cloud.xSpan = cloud.xScale.span(xValues).part({-0.03, 1.03});
    cloud.ySpan = yScale.span(yValues).part({1.03, -0.03});

    const Interval xShown = cloud.xSpan.part(zoom.x);
    const Interval yShown = cloud.ySpan.part(zoom.y);
    constexpr auto empty = UINT32_MAX;
    std::vector<std::uint32_t> pointIn(cloudColumns * cloudRows, empty);
    std::vector<double> xs;
    std::size_t first = 0;
    up.scan(progress, [&](std::span<const double> ys) {
        xs.resize(ys.size());
        across.read(0, first, xs);
        for (std::size_t i = 0; i < ys.size(); ++i) {
            if (!std::isfinite(xs[i]) || !std::isfinite(ys[i]))
                continue;
            const Cloud::Point point{cloud.xScale.position(xs[i]), yScale.position(ys[i]),
                                     first + i};
            const double column = xShown.fractionOf(point.x) * cloudColumns;
            const double row = yShown.fractionOf(point.y) * cloudRows;
            if (!(column >= 0 && column < cloudColumns && row >= 0 && row < cloudRows))
                continue;
            std::uint32_t& number = pointIn[static_cast<std::size_t>(row) * cloudColumns +
                                            static_cast<std::size_t>(column)];
            if (number == empty) {
                number = static_cast<std::uint32_t>(cloud.points.size());
                cloud.points.push_back(point);
            }
            ++cloud.points[number].count;
        }
        first += ys.size();
    });
    return cloud;
}

} // namespace kernelpad::ui
