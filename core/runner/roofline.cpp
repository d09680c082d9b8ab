#include <kernelpad/runner/roofline.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

/// Starting and ending a kernel takes a few microseconds on any device.
constexpr double shortLaunch = 20e-6;
/// A cache is named as the bound only if it is plainly faster than memory.
constexpr double cacheGain = 1.25;

/// The small caches beside the cores seldom keep anything from one launch to the next. So the roof
/// is that of a larger one, unless the step has shown that it gets more.
double warmBandwidth(const Roofs& roofs, double bytes, double reached)
{
    constexpr double pastInnerCaches = 4 << 20;
    const double outer = roofs.bandwidthAt(std::max(bytes, pastInnerCaches));
    return outer >= reached ? outer : roofs.bandwidthAt(bytes);
}

RooflinePoint place(const Roofs& roofs, const StepTiming& timing, bool coldCache)
{
    using enum RooflinePoint::Bound;
    const StepResult& step = timing.step;
    const auto launches = static_cast<double>(step.launches);
    // Later launches in a loop find the cache warm whatever was done before the first.
    const bool isWarm = !coldCache || step.launches > 1;
    const double warm =
        isWarm ? warmBandwidth(roofs, step.bytes / launches, step.bytes / step.seconds) : 0;
    const bool isCached = warm > cacheGain * roofs.bandwidth;
    const double peak = timing.usesDouble && roofs.fp64 > 0 ? roofs.fp64 : roofs.fp32;
    const double memorySeconds = step.bytes / (isCached ? warm : roofs.bandwidth);
    const double computeSeconds = step.flops / peak;

    RooflinePoint point{.name = step.name,
                        .intensity = step.bytes > 0 ? step.flops / step.bytes : 0,
                        .flopsPerSecond = step.flops / step.seconds,
                        .bound = isCached ? Cache : Memory,
                        .share = std::max(memorySeconds, computeSeconds) / step.seconds,
                        .bandwidth = isCached ? warm : roofs.bandwidth,
                        .usesDouble = timing.usesDouble,
                        .knowsFlops = step.knowsFlops,
                        .scaled = step.scaled};
    if (step.seconds / launches < shortLaunch && point.share < 0.5)
        point.bound = Launch;
    else if (computeSeconds > memorySeconds)
        point.bound = Compute;
    return point;
}

} // namespace

std::vector<RooflinePoint> placeUnder(const Roofs& roofs, const SubjectTiming& timing,
                                      bool coldCache)
{
    std::vector<RooflinePoint> points;
    for (const StepTiming& step : timing.steps)
        if (step.step.hasTimedLaunch() && step.step.seconds > 0 && !step.step.simulated &&
            step.step.bytes + step.step.flops > 0)
            points.push_back(place(roofs, step, coldCache));
    return points;
}

std::string describeBound(const RooflinePoint& point)
{
    using enum RooflinePoint::Bound;
    const double percent = 100 * point.share;
    const std::string share = percent < 0.1
                                  ? "under 0.1 %"
                                  : fmt::format("{}{:.{}f} %", point.scaled ? "about " : "",
                                                percent, percent < 9.95 ? 1 : 0);
    if (point.bound == Launch)
        return fmt::format("too short to fill the device, {} of what it can do; try a larger size",
                           share);
    if (point.share > 1.15)
        return fmt::format("{} of what this device can do, so its {} probably overstate the work",
                           share, point.bound == Compute ? "flops" : "bytes");
    const char* store = point.bound == Cache ? "cache" : "memory";
    if (!point.knowsFlops)
        return fmt::format(
            "{} of this device's {} bandwidth; give the step its flops to see what bounds it",
            share, store);
    return fmt::format("{}-bound, {} of what this device can do",
                       point.bound == Compute ? "compute" : store, share);
}

} // namespace kernelpad
