#pragma once

#include <kernelpad/ui/plots/reduction/extent.h>
#include <kernelpad/ui/plots/reduction/plane.h>

namespace kernelpad::ui {

/// A run of equal blocks along one axis of a plane. The plane's last block may be short.
struct Blocks {
    std::size_t step = 1;  ///< elements in a block: a power of two
    std::size_t first = 0; ///< in blocks
    std::size_t count = 1;

    /// The finest blocks that cover the part from `low` to `high` of an axis of `length` elements,
    /// with none narrower than one of the `pixels` across that part. Element i lies from i - ½ to
    /// i + ½. Blocks start at multiples of their step, so they don't shimmer while a plot is moved.
    static Blocks covering(double low, double high, std::size_t length, double pixels);

    /// The first element of the run's block number `block`.
    std::size_t start(std::size_t block) const { return (first + block) * step; }
    /// The middle of that block.
    double centre(std::size_t block, std::size_t length) const;
    /// The run's block at this position, or the nearest one.
    std::size_t nearest(double position) const;
    Blocks only(std::size_t block) const { return {step, first + block, 1}; }
};

/// The extents of a rectangle of blocks, row by row.
struct Grid {
    Blocks rows;
    Blocks columns;
    std::vector<Extent> extents;

    const Extent& at(std::size_t row, std::size_t column) const
    {
        return extents[row * columns.count + column];
    }
};

/// A plane's extents at every scale, so that a redraw costs by the pixel and not by the element.
///
/// The finest stored blocks hold 64 elements and each level's are four times as large, which comes
/// to two thirds of a byte for each element. Anything finer is read from the plane itself.
class Pyramid {
public:
    /// Reads the plane once. It must not be empty.
    Pyramid(Plane plane, WorkMeter& progress);

    const Extent& total() const { return levels_.back().extents.front(); }
    std::size_t byteSize() const;

    Grid reduce(const Blocks& rows, const Blocks& columns) const;

    /// The element behind something seen in one block. `holds` says whether an extent has it.
    Cell find(Blocks row, Blocks column, const std::function<bool(const Extent&)>& holds) const;

private:
    Plane plane_;
    std::vector<Grid> levels_;
};

} // namespace kernelpad::ui
