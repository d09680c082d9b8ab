#pragma once

#include <kernelpad/ui/plots/reduction/interval.h>
#include <kernelpad/ui/plots/reduction/plane.h>
#include <kernelpad/ui/plots/reduction/scale.h>

namespace kernelpad::ui {

/// One row of values against another, thinned to a point for each cell of a fine grid over the
/// part in view. A pair that isn't finite is left out.
struct Cloud {
    struct Point {
        double x = 0; ///< positions on the two scales
        double y = 0;
        std::size_t index = 0; ///< the first element in its cell
        std::size_t count = 0; ///< of the elements there
    };

    Plane across; ///< what the horizontal axis has
    Zoom zoom;
    ValueScale xScale;
    ValueScale yScale;
    Interval xSpan;            ///< of all the points, with a margin
    Interval ySpan;            ///< the same, from the top down
    std::vector<Point> points; ///< in the order of their elements
    bool rises = true;         ///< x never falls from one element to the next, as along a curve
};

/// `yValues` is the extent of `up`, and `yScale` its scale.
Cloud cloudOf(const Plane& across, const Plane& up, const Extent& yValues, const ValueScale& yScale,
              const Zoom& zoom, WorkMeter& progress);

} // namespace kernelpad::ui
