#pragma once

#include <kernelpad/ui/plots/plot_item.h>
#include <kernelpad/ui/plots/reduction/cloud.h>
#include <kernelpad/ui/plots/reduction/histogram.h>
#include <kernelpad/ui/plots/reduction/pyramid.h>

namespace kernelpad::ui {

/// Points is what Line becomes for an array that is plotted against another.
enum class View { Line, Histogram, Map, Table, Points };
inline constexpr std::array allViews{View::Line, View::Histogram, View::Map, View::Table};

enum class Role { Before, After, Difference };
inline constexpr std::array allRoles{Role::Before, Role::After, Role::Difference};

/// One plane of a plot, and what has been worked out about it so far.
struct PlotTrace {
    Role role = Role::After;
    Plane plane;
    std::shared_ptr<const Pyramid> pyramid;
    std::optional<double> smallest; ///< magnitude; only for a logarithmic scale
    std::optional<Histogram> histogram;
    std::shared_ptr<const Cloud> cloud;
};

struct PlotStyle {
    bool logValues = false;
    bool logCounts = false;
    bool grey = false;
};

/// All that a view draws. It is described first (see sceneOf), and then completed, which is the
/// only step that takes time in proportion to the data.
struct Scene {
    std::shared_ptr<const PlotItem> item;
    View view = View::Line;
    Slice slice;
    PlotStyle style;
    std::vector<Role> roles;
    std::vector<PlotTrace> traces; ///< for each role, each channel
    /// If the item has failures: for each channel, the mask of them. A histogram has their values.
    std::vector<PlotTrace> failures;
    Zoom zoom; ///< the part of a histogram's whole range to count, or of the points to keep
    Interval histogramRange; ///< the whole range, once complete

    const PlotTrace& trace(std::size_t roleNumber, std::size_t channel = 0) const
    {
        return traces[roleNumber * slice.channels + channel];
    }

    /// True if all positions on its scale are whole numbers.
    bool hasWholePositions() const
    {
        return isInteger(traces.front().plane.array.dtype()) && !style.logValues;
    }

    /// Of the traces with these roles.
    Extent total(std::span<const Role> among) const;
    /// The scale, linear or logarithmic, for `values` out of the traces with these roles.
    ValueScale scale(std::span<const Role> among, const Extent& values) const;
};

/// Takes over from `known` all that applies, and returns how many elements are still to be read.
std::size_t reuse(Scene& scene, const std::vector<PlotTrace>& known);

/// Works out all that the scene's view needs and its traces still lack.
void complete(Scene& scene, WorkMeter& progress);

} // namespace kernelpad::ui
