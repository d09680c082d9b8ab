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

/// One cell for each block of a map, row by row. It has one of the two forms.
struct MapCells {
    std::vector<float> fractions; ///< of the role's Coloring; NaN where no element is finite
    QImage picture;
};

/// The cells of one of the scene's roles. Several channels are the colours of a picture, except in
/// a difference, where the one that changed most counts. If any element isn't finite, `inspect`
/// sees every extent on the way, a few rows at a time.
MapCells mapCells(const Scene& scene, std::size_t roleNumber, const Blocks& rows,
                  const Blocks& columns, const std::function<void(const Grid&)>& inspect);

} // namespace kernelpad::ui
