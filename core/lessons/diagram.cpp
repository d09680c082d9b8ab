#include <kernelpad/lessons/diagram.h>

#include <fmt/core.h>

#include <map>
#include <set>

namespace kernelpad {
namespace {

constexpr std::int64_t widestRow = 16;
constexpr std::int64_t widestGrid = 6;
constexpr std::int64_t tallestGrid = 4;

/// The elements of one array that are read, or those that are written.
struct Touched {
    std::map<std::int64_t, std::set<std::uint64_t>> items; ///< by element
    std::set<std::int64_t> faulty;
};

/// Draws the accesses of one phase of a trace as a Figure.
class DiagramMaker {
public:
    DiagramMaker(const Trace& trace, std::size_t phase) : trace_(trace)
    {
        const Shape& global = trace.range.global;
        const bool isGrid = global.size() > 1;
        // Each work-group has local arrays of its own, and only the first one's are drawn.
        const bool hasLocal = std::ranges::any_of(trace.arrays, &TracedArray::isLocal);
        const Shape& shown = hasLocal ? trace.range.local : global;
        columns_ = std::min<std::uint64_t>(shown[0], isGrid ? widestGrid : widestRow);
        lines_ = isGrid ? std::min<std::uint64_t>(shown[1], tallestGrid) : 1;
        for (const Access& access : trace.accesses())
            if (access.phase == phase && access.item % global[0] < columns_ &&
                access.item / global[0] < lines_)
                note(access);
    }

    Figure make()
    {
        addArrays(read_, false);
        addItems();
        addArrays(written_, true);
        for (const Link& link : links_)
            figure_.arrows.push_back(link.isWrite ? Figure::Arrow{spots_[link.item], link.spot}
                                                  : Figure::Arrow{link.spot, spots_[link.item]});
        return std::move(figure_);
    }

private:
    struct Link {
        std::uint64_t item;
        Figure::Spot spot;
        bool isWrite;
    };

    void note(const Access& access)
    {
        active_.insert(access.item);
        Touched& touched = (access.kind == AccessKind::Read ? read_ : written_)[access.array];
        // All that lies outside the array is drawn just beyond its ends.
        const auto size = static_cast<std::int64_t>(trace_.arrays[access.array].size());
        for (std::size_t i = 0; i < std::max<std::size_t>(trace_.extent(access), 1); ++i) {
            const std::int64_t element =
                std::clamp<std::int64_t>(access.element + static_cast<std::int64_t>(i), -1, size);
            touched.items[element].insert(access.item);
            if (access.outside() || access.races || access.state == Access::State::Uninitialised)
                touched.faulty.insert(element);
        }
    }

    void addItems()
    {
        for (std::uint64_t line = 0; line < lines_; ++line) {
            figure_.rows.push_back({.label = line == 0 ? "work-item" : "", .isApart = line == 0});
            for (std::uint64_t column = 0; column < columns_; ++column) {
                const std::uint64_t item = line * trace_.range.global[0] + column;
                spots_[item] = {figure_.rows.size() - 1, column};
                figure_.rows.back().cells.push_back(
                    {lines_ > 1 ? fmt::format("{},{}", column, line) : std::to_string(column),
                     Figure::Shape::Round,
                     !active_.contains(item)               ? Figure::Tone::Dim
                     : trace_.range.groupOf(item) % 2 == 0 ? Figure::Tone::A
                                                           : Figure::Tone::D});
            }
        }
    }

    void addCell(std::size_t row, std::int64_t element, std::int64_t size, const Touched& touched,
                 bool isWrite)
    {
        const auto found = touched.items.find(element);
        std::vector<Figure::Cell>& cells = figure_.rows[row].cells;
        if (found != touched.items.end())
            for (const std::uint64_t item : found->second)
                links_.push_back({item, {row, cells.size()}, isWrite});
        cells.push_back({element < 0 || element >= size ? "✗" : std::to_string(element),
                         Figure::Shape::Box,
                         touched.faulty.contains(element) ? Figure::Tone::Fault
                         : found == touched.items.end()   ? Figure::Tone::Dim
                         : isWrite                        ? Figure::Tone::B
                                                          : Figure::Tone::C});
    }

    /// Beside a grid of work-items, arrays of two dimensions are grids too, and stand side by side.
    void addArrays(const std::map<std::size_t, Touched>& arrays, bool isWrite)
    {
        const auto isGrid = [this](std::size_t index) {
            return trace_.arrays[index].shape.size() == 2 && lines_ > 1;
        };
        const std::size_t top = figure_.rows.size();
        for (const auto& [index, touched] : arrays)
            if (isGrid(index))
                addGrid(top, trace_.arrays[index], touched, isWrite);
        for (const auto& [index, touched] : arrays)
            if (!isGrid(index))
                addRow(trace_.arrays[index], touched, isWrite);
    }

    void addGrid(std::size_t top, const TracedArray& array, const Touched& touched, bool isWrite)
    {
        const auto size = static_cast<std::int64_t>(array.size());
        const auto width = static_cast<std::int64_t>(array.shape[1]);
        const auto height = std::min<std::size_t>(array.shape[0], tallestGrid);
        const bool isFirst = figure_.rows.size() == top;
        figure_.rows.resize(std::max(figure_.rows.size(), top + height));
        Figure::Row& first = figure_.rows[top];
        first.isApart = true;
        // Every cell of the first row is one wide, so it tells where this grid starts.
        const std::size_t left = isFirst ? 0 : first.cells.size() + 1;
        if (isFirst)
            first.label = array.name;
        else
            first.cells.push_back({array.name, Figure::Shape::Text});
        for (std::size_t row = 0; row < height; ++row) {
            figure_.rows[top + row].cells.resize(left, {.shape = Figure::Shape::Gap});
            for (std::int64_t column = 0; column < std::min(width, widestGrid); ++column)
                addCell(top + row, static_cast<std::int64_t>(row) * width + column, size, touched,
                        isWrite);
        }
        if (touched.items.contains(size) || touched.items.contains(-1))
            addCell(top, touched.items.contains(size) ? size : -1, size, touched, isWrite);
    }

    /// The first elements, or if those that were touched lie further apart, just those.
    void addRow(const TracedArray& array, const Touched& touched, bool isWrite)
    {
        const auto size = static_cast<std::int64_t>(array.size());
        figure_.rows.push_back({.label = array.name, .isApart = true});
        const auto add = [&](std::int64_t element) {
            addCell(figure_.rows.size() - 1, element, size, touched, isWrite);
        };
        if (touched.items.contains(-1))
            add(-1);
        const auto inside = touched.items.lower_bound(0);
        const auto beyond = touched.items.lower_bound(size);
        const bool isSpread = inside != beyond && std::prev(beyond)->first >= widestRow;
        std::int64_t count = 0;
        for (auto at = inside; isSpread && at != beyond && count < widestRow; ++at, ++count)
            add(at->first);
        for (; !isSpread && count < std::min(size, widestRow); ++count)
            add(count);
        if (count < size)
            figure_.rows.back().cells.push_back({"…", Figure::Shape::Text});
        if (touched.items.contains(size))
            add(size);
    }

    const Trace& trace_;
    std::uint64_t columns_ = 1;
    std::uint64_t lines_ = 1;
    std::map<std::size_t, Touched> read_; ///< by array
    std::map<std::size_t, Touched> written_;
    std::set<std::uint64_t> active_;
    std::map<std::uint64_t, Figure::Spot> spots_; ///< of the work-items
    std::vector<Link> links_;
    Figure figure_;
};

} // namespace

Figure diagramOf(const Trace& trace, std::size_t phase)
{
    return DiagramMaker(trace, phase).make();
}

} // namespace kernelpad
