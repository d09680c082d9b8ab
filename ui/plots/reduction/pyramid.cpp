#include <kernelpad/ui/plots/reduction/pyramid.h>

#include <bit>

namespace kernelpad::ui {
namespace {

constexpr std::size_t finestBlock = 64;

/// Reduces up to `width` neighbouring columns of a band of rows: first down the columns, which
/// needs no branch and vectorises, then across each block.
class Strip {
public:
    static constexpr std::size_t width = 512;

    explicit Strip(const Plane& plane) : plane_(plane) {}

    void load(std::size_t top, std::size_t rows, std::size_t left, std::size_t columns)
    {
        top_ = top;
        rows_ = rows;
        left_ = left;
        plane_.read(top, left, {sum_.data(), columns});
        std::copy_n(sum_.begin(), columns, min_.begin());
        std::copy_n(sum_.begin(), columns, max_.begin());
        // A count that is known to be even lets the compiler do without a scalar tail.
        const std::size_t even = (columns + 1) / 2 * 2;
        for (std::size_t row = top + 1; row < top + rows; ++row) {
            plane_.read(row, left, {values_.data(), columns});
            for (std::size_t i = 0; i < even; ++i) {
                const double value = values_[i];
                const double low = min_[i];
                const double high = max_[i];
                min_[i] = low < value ? low : value;
                max_[i] = high > value ? high : value;
                sum_[i] += value;
            }
        }
    }

    /// Appends the extents of the strip's first `columns`, in blocks of `step`.
    void appendBlocks(std::size_t columns, std::size_t step, std::vector<Extent>& blocks)
    {
        for (std::size_t first = 0; first < columns; first += step) {
            const std::size_t count = std::min(step, columns - first);
            double low = min_[first];
            double high = max_[first];
            double sum = sum_[first];
            for (std::size_t i = first + 1; i < first + count; ++i) {
                low = std::min(low, min_[i]);
                high = std::max(high, max_[i]);
                sum += sum_[i];
            }
            Extent& block = blocks.emplace_back();
            // Any NaN or infinity spoils the sum, so one test finds them for the whole block.
            if (!std::isfinite(sum)) {
                block = carefulExtent(first, count);
                continue;
            }
            block.min = low;
            block.max = high;
            block.weight = static_cast<float>(static_cast<std::ptrdiff_t>(rows_ * count));
            block.mean = std::min(std::max(sum / block.weight, low), high);
        }
    }

private:
    Extent carefulExtent(std::size_t first, std::size_t columns)
    {
        Extent block;
        for (std::size_t row = top_; row < top_ + rows_; ++row) {
            plane_.read(row, left_ + first, {values_.data(), columns});
            for (std::size_t i = 0; i < columns; ++i)
                block.merge(Extent::of(values_[i]));
        }
        return block;
    }

    const Plane& plane_;
    std::size_t top_ = 0;
    std::size_t rows_ = 0;
    std::size_t left_ = 0;
    std::array<double, width> values_{};
    std::array<double, width> min_{};
    std::array<double, width> max_{};
    std::array<double, width> sum_{};
};

Grid reduceElements(const Plane& plane, const Blocks& rows, const Blocks& columns,
                    WorkMeter& progress)
{
    Grid grid{rows, columns, {}};
    grid.extents.reserve(rows.count * columns.count + 1);
    Strip strip(plane);
    const std::size_t right = std::min(columns.start(columns.count), plane.slice.columns);
    for (std::size_t row = 0; row < rows.count; ++row) {
        const std::size_t height = std::min(rows.step, plane.slice.rows - rows.start(row));
        for (std::size_t left = columns.start(0); left < right; left += Strip::width) {
            const std::size_t width = std::min(Strip::width, right - left);
            progress.advance(height * width);
            strip.load(rows.start(row), height, left, width);
            strip.appendBlocks(width, columns.step, grid.extents);
            // This strip only continues a block that is wider than a strip.
            if (left % columns.step != 0) {
                grid.extents.end()[-2].merge(grid.extents.back());
                grid.extents.pop_back();
            }
        }
    }
    return grid;
}

/// `level` covers the whole plane in blocks no larger than those wanted.
Grid reduceLevel(const Grid& level, const Blocks& rows, const Blocks& columns)
{
    Grid grid{rows, columns, {}};
    grid.extents.reserve(rows.count * columns.count);
    const std::size_t down = rows.step / level.rows.step;
    const std::size_t across = columns.step / level.columns.step;
    for (std::size_t row = rows.first; row < rows.first + rows.count; ++row) {
        const std::size_t top = row * down;
        const std::size_t bottom = std::min(top + down, level.rows.count);
        for (std::size_t column = columns.first; column < columns.first + columns.count; ++column) {
            const std::size_t left = column * across;
            const std::size_t right = std::min(left + across, level.columns.count);
            Extent& block = grid.extents.emplace_back(level.at(top, left));
            for (std::size_t r = top; r < bottom; ++r)
                for (std::size_t c = r == top ? left + 1 : left; c < right; ++c)
                    block.merge(level.at(r, c));
        }
    }
    return grid;
}

} // namespace

Blocks Blocks::covering(double low, double high, std::size_t length, double pixels)
{
    const double perPixel = std::ceil((high - low) / std::max(pixels, 1.0));
    const std::size_t step = std::bit_ceil(static_cast<std::size_t>(std::max(perPixel, 1.0)));
    const Blocks all{step, 0, divUp(length, step)};
    const std::size_t firstBlock = all.nearest(low);
    return {step, firstBlock, all.nearest(high) - firstBlock + 1};
}

double Blocks::centre(std::size_t block, std::size_t length) const
{
    return static_cast<double>(start(block) + std::min(start(block + 1), length) - 1) / 2;
}

std::size_t Blocks::nearest(double position) const
{
    const double block = (position + 0.5) / static_cast<double>(step) - static_cast<double>(first);
    return static_cast<std::size_t>(std::clamp(block, 0.0, static_cast<double>(count - 1)));
}

Pyramid::Pyramid(Plane plane, WorkMeter& progress) : plane_(std::move(plane))
{
    const Slice& slice = plane_.slice;
    Blocks rows{1, 0, slice.rows};
    Blocks columns{1, 0, slice.columns};
    // Blocks take the shape that a pixel has on the plane, or a redraw could not use them.
    const auto grow = [&] {
        const bool taller =
            slice.hasSquareCells() ? rows.step < columns.step : rows.count > columns.count;
        Blocks& blocks = taller ? rows : columns;
        blocks = {blocks.step * 2, 0, divUp(blocks.count, 2)};
    };
    while (rows.step * columns.step < finestBlock)
        grow();
    levels_.push_back(reduceElements(plane_, rows, columns, progress));
    while (levels_.back().extents.size() > 1) {
        grow();
        grow();
        levels_.push_back(reduceLevel(levels_.back(), rows, columns));
    }
}

std::size_t Pyramid::byteSize() const
{
    std::size_t size = 0;
    for (const Grid& level : levels_)
        size += level.extents.capacity() * sizeof(Extent);
    return size;
}

Grid Pyramid::reduce(const Blocks& rows, const Blocks& columns) const
{
    const auto coarsest = std::find_if(levels_.rbegin(), levels_.rend(), [&](const Grid& level) {
        return level.rows.step <= rows.step && level.columns.step <= columns.step;
    });
    if (coarsest != levels_.rend())
        return reduceLevel(*coarsest, rows, columns);
    WorkMeter unwatched;
    return reduceElements(plane_, rows, columns, unwatched);
}

Cell Pyramid::find(Blocks row, Blocks column, const std::function<bool(const Extent&)>& holds) const
{
    while (row.step > 1 || column.step > 1) {
        const bool taller = row.step > column.step;
        Blocks& halved = taller ? row : column;
        halved = {halved.step / 2, halved.first * 2, 1};
        const bool hasSecond =
            halved.start(1) < (taller ? plane_.slice.rows : plane_.slice.columns);
        if (hasSecond && !holds(reduce(row, column).extents.front()))
            ++halved.first;
    }
    return {row.first, column.first, plane_.channel};
}

} // namespace kernelpad::ui
