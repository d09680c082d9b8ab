#pragma once

#include <kernelpad/ui/plots/color_map.h>
#include <kernelpad/ui/plots/scene.h>

#include <QImage>

namespace kernelpad::ui {

/// How a map turns values into colours.
struct Coloring {
    ColorMap colors;
    ValueScale scale;
    Interval span; ///< the positions at the two ends of the colours

    /// Before and after get the same; a difference gets one that is even about zero.
    static Coloring of(const Scene& scene, Role role);

    double fractionOf(double value) const { return span.fractionOf(scale.position(value)); }
};

/// One pixel for each block, out of one grid for each channel. It is transparent where no element
/// is finite. Several channels are the colours of a picture, except in a difference, where the one
/// that changed most counts.
QImage mapImage(const Scene& scene, Role role, std::span<const Grid> channels);

} // namespace kernelpad::ui
