#include <kernelpad/ui/plots/scene.h>

namespace kernelpad::ui {
namespace {

bool isAmong(Role role, std::span<const Role> roles)
{
    return std::ranges::find(roles, role) != roles.end();
}

bool lacksSmallest(const Scene& scene, const PlotTrace& trace)
{
    return scene.style.logValues && !trace.smallest;
}

std::vector<PlotTrace*> allTraces(Scene& scene)
{
    std::vector<PlotTrace*> all;
    for (std::vector<PlotTrace>* traces : {&scene.traces, &scene.failures})
        for (PlotTrace& trace : *traces)
            all.push_back(&trace);
    return all;
}

struct Binning {
    Interval whole;
    Bins shown;
};

Binning binningOf(const Scene& scene)
{
    const Extent values = scene.total(allRoles);
    const ValueScale scale = scene.scale(allRoles, values);
    const Plane& plane = scene.traces.front().plane;
    const bool whole = scene.hasWholePositions();
    const int most = static_cast<int>(std::clamp(3 * std::cbrt(plane.size()), 16.0, 80.0));
    const Bins all = Bins::covering(scale, scale.span(values), most, whole);
    const Interval range{all.edge(0), all.edge(all.count)};
    if (scene.zoom.x == Interval{})
        return {range, all};
    return {range, Bins::covering(scale, range.part(scene.zoom.x), most, whole)};
}

Plane acrossOf(const Scene& scene)
{
    return {.array = scene.item->against->values, .slice = scene.slice};
}

bool lacksCloud(const Scene& scene)
{
    const std::shared_ptr<const Cloud>& cloud = scene.traces.front().cloud;
    return scene.view == View::Points &&
           !(cloud && cloud->across == acrossOf(scene) && cloud->zoom == scene.zoom &&
             !lacksSmallest(scene, scene.traces.front()) &&
             cloud->yScale == scene.scale(allRoles, scene.total(allRoles)));
}

} // namespace

Extent Scene::total(std::span<const Role> among) const
{
    Extent values;
    for (const PlotTrace& each : traces)
        if (isAmong(each.role, among))
            values.merge(each.pyramid->total());
    return values;
}

ValueScale Scene::scale(std::span<const Role> among, const Extent& values) const
{
    if (!style.logValues)
        return ValueScale::linear(values);
    double smallest = std::numeric_limits<double>::infinity();
    for (const PlotTrace& each : traces)
        if (isAmong(each.role, among))
            smallest = std::min(smallest, each.smallest.value_or(smallest));
    return ValueScale::logarithmic(values, smallest);
}

std::size_t reuse(Scene& scene, const std::vector<PlotTrace>& known)
{
    if (scene.view == View::Table)
        return 0;
    std::size_t unread = 0;
    for (PlotTrace* trace : allTraces(scene)) {
        const auto same = std::ranges::find(known, trace->plane, &PlotTrace::plane);
        if (same != known.end()) {
            trace->pyramid = same->pyramid;
            trace->smallest = same->smallest;
            trace->histogram = same->histogram;
            trace->cloud = same->cloud;
        }
        unread += trace->pyramid ? 0 : trace->plane.size();
        unread += lacksSmallest(scene, *trace) ? trace->plane.size() : 0;
    }
    if (scene.view == View::Histogram) {
        const Bins bins = unread == 0 ? binningOf(scene).shown : Bins{};
        for (const PlotTrace* trace : allTraces(scene))
            unread += trace->histogram && trace->histogram->bins == bins ? 0 : trace->plane.size();
    }
    // Placing a point takes several times as long as reading an element, so it counts for more.
    return unread + (lacksCloud(scene) ? 8 * scene.slice.columns : 0);
}

void complete(Scene& scene, WorkMeter& progress)
{
    if (scene.view == View::Table)
        return;
    for (PlotTrace* trace : allTraces(scene)) {
        if (!trace->pyramid)
            trace->pyramid = std::make_shared<const Pyramid>(trace->plane, progress);
        if (lacksSmallest(scene, *trace))
            trace->smallest = smallestMagnitude(trace->plane, progress);
    }
    if (lacksCloud(scene)) {
        PlotTrace& trace = scene.traces.front();
        const Extent values = scene.total(allRoles);
        trace.cloud = std::make_shared<const Cloud>(cloudOf(acrossOf(scene), trace.plane, values,
                                                            scene.scale(allRoles, values),
                                                            scene.zoom, progress));
    }
    if (scene.view != View::Histogram)
        return;
    const Binning binning = binningOf(scene);
    scene.histogramRange = binning.whole;
    for (PlotTrace* trace : allTraces(scene))
        if (!trace->histogram || trace->histogram->bins != binning.shown)
            trace->histogram = histogramOf(trace->plane, binning.shown, progress);
}

} // namespace kernelpad::ui
