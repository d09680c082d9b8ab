#pragma once

#include <kernelpad/model/arrays/shape.h>

#include <optional>

namespace kernelpad::ui {

/// Which of an array's axes a view spreads out, in rising order. Without any, it runs through all
/// elements in memory order.
struct Axes {
    std::optional<std::size_t> rows;
    std::optional<std::size_t> columns;
    std::optional<std::size_t> channels; ///< the colours of a picture, or one line each

    /// False for an axis that is held at one position.
    bool spread(std::size_t axis) const
    {
        return !columns || axis == rows || axis == columns || axis == channels;
    }

    bool operator==(const Axes&) const = default;
};

struct Cell {
    std::size_t row = 0;
    std::size_t column = 0;
    std::size_t channel = 0;

    bool operator==(const Cell&) const = default;
};

/// A rectangle of an array's elements. A line is a slice of one row.
struct Slice {
    std::size_t offset = 0;
    std::size_t rows = 1;
    std::size_t columns = 0;
    std::size_t channels = 1;
    std::size_t rowStride = 0;
    std::size_t columnStride = 1;
    std::size_t channelStride = 0;

    std::size_t flatIndex(const Cell& cell) const
    {
        return offset + cell.row * rowStride + cell.column * columnStride +
               cell.channel * channelStride;
    }

    /// Nothing if the element lies in another slice.
    std::optional<Cell> cellOf(std::size_t index) const;

    /// A map keeps its cells square unless that would leave only a strip.
    bool hasSquareCells() const { return rows <= 4 * columns && columns <= 4 * rows; }

    bool operator==(const Slice&) const = default;
};

/// The slice along `axes` that passes through the element at `position`.
Slice sliceOf(const Shape& shape, const Axes& axes, const std::vector<std::size_t>& position);

} // namespace kernelpad::ui
