#pragma once

#include <kernelpad/ui/plots/marks.h>
#include <kernelpad/ui/plots/pane.h>

#include <QImage>
#include <QPalette>

namespace kernelpad::ui {

/// Shows where a scene's elements fail a check, over a map or in a line plot's lane.
///
/// A block of elements is hatched if any of them fails, and is left clear if none does. Cells with
/// room for it also get a cross, and so does a lone failure that is too small to be seen.
class FailureLayer {
public:
    /// The pane's axes count columns and rows. `resolution` is the pixels for each of its units.
    FailureLayer(const Scene& scene, const Pane& pane, const Blocks& rows, const Blocks& columns,
                 double resolution, const QPalette& palette);

    /// The hatching, as large as the pane. Null if nothing fails.
    const QImage& image() const { return image_; }
    /// For a pane of the same size whose corner is here.
    std::vector<std::pair<Mark, QPointF>> crossesAt(const QPointF& corner) const;

private:
    void add(const QRectF& box);
    std::vector<QPointF> loneFailures() const;

    /// A square of the pane that is about as large as a cross.
    struct Tile {
        int failures = 0;
        QPointF first;
    };

    double resolution_;
    std::array<QRgb, 2> inks_{}; ///< between the stripes, and on them
    QImage image_;
    int tilesAcross_;
    std::vector<Tile> tiles_;
    std::vector<QPointF> crosses_;
};

/// The first element in this block that fails, if any does.
std::optional<Cell> findFailure(const Scene& scene, const Blocks& row, const Blocks& column);

} // namespace kernelpad::ui
