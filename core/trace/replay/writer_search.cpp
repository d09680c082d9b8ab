#include <kernelpad/trace/monitor/sampling.h>
#include <kernelpad/trace/replay/writer_search.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace kernelpad {
namespace {

constexpr std::size_t mostStretches = 1 << 16;
constexpr std::size_t mostGuesses = 8;
/// With global atomics, the search for a later writer goes on for this many instructions.
constexpr std::uint64_t searchForLater = 300'000'000;

} // namespace

WatchedElement::WatchedElement(std::string array, std::size_t offset, std::size_t itemBytes,
                               std::size_t arrayBytes)
    : array_(std::move(array)), offset_(offset), itemBytes_(itemBytes), arrayBytes_(arrayBytes)
{
}

void WatchedElement::describe(const CodeMap& code)
{
    offsets_.clear();
    for (const CodeVariable& variable : code.variables) {
        // An image of three channels has four on the device.
        const bool isPadded = variable.bytes() * 3 == arrayBytes_ * 4;
        const std::size_t offset =
            offset_ + (isPadded ? offset_ / (3 * itemBytes_) * itemBytes_ : 0);
        offsets_.push_back(variable.array.notebookArray == array_
                               ? static_cast<std::int64_t>(offset - variable.array.start)
                               : -1);
    }
}

bool WatchedElement::isWrittenBy(const Movement& movement) const
{
    const std::int64_t offset = offsets_[movement.variable];
    return movement.writes() && offset >= 0 &&
           movement.offset < offset + static_cast<std::int64_t>(itemBytes_) &&
           offset < movement.offset + movement.bytes;
}

WriterSearch::WriterSearch(WatchedElement element, LaunchRange range, std::uint64_t budget)
    : element_(std::move(element)), range_(std::move(range)), budget_(budget)
{
    const std::uint64_t middle = middleGroup(range_);
    const Shape id = range_.groupId(middle);
    const Shape counts = range_.groups();
    probes_ = {middle};
    std::uint64_t stride = 1;
    for (std::size_t axis = 0; axis < id.size(); stride *= counts[axis++])
        probes_.push_back(counts[axis] == 1             ? middle
                          : id[axis] + 1 < counts[axis] ? middle + stride
                                                        : middle - stride);
    firstWrites_.resize(probes_.size());
}

void WriterSearch::describe(CodeMap code)
{
    element_.describe(code);
    inOrder_ = code.hasGlobalAtomics;
    for (std::uint32_t variable = 0; variable < code.variables.size(); ++variable)
        mayWrite_ |= element_.offsetIn(variable) >= 0 && code.variables[variable].mayBeWritten;
}

std::optional<std::uint64_t> WriterSearch::nextGroup(std::uint64_t instructions)
{
    const std::uint64_t count = range_.groupCount();
    if (!mayWrite_ || (found_ && inOrder_ && instructions > searchForLater))
        return std::nullopt;
    ++turn_;
    while (turn_ > 1 && turn_ <= probes_.size() && probes_[turn_ - 1] == probes_[0])
        ++turn_;
    if (!inOrder_ && turn_ <= probes_.size())
        return probes_[turn_ - 1];
    if (found_ && !inOrder_)
        return std::nullopt;
    if (!inOrder_ && turn_ == probes_.size() + 1)
        predict();
    if (!guesses_.empty()) {
        const std::uint64_t guess = guesses_.back();
        guesses_.pop_back();
        return guess;
    }
    if (scanned_ == count || instructions > budget_)
        return std::nullopt;
    ++scanned_;
    return inOrder_ ? scanned_ - 1 : count - scanned_;
}

double WriterSearch::progress() const
{
    return static_cast<double>(scanned_) / static_cast<double>(range_.groupCount());
}

StepListener::Detail WriterSearch::beginGroup(std::uint64_t group, std::size_t)
{
    group_ = group;
    return Detail::Memory;
}

void WriterSearch::move(const Movement& movement)
{
    if (!movement.writes() || element_.offsetIn(movement.variable) < 0)
        return;
    if (element_.isWrittenBy(movement)) {
        hasSeveralWriters_ |= found_ && *found_ != group_ && movement.kind == Movement::Kind::Write;
        found_ = group_;
    }
    if (inOrder_ || turn_ > probes_.size())
        return;
    const std::int64_t start = movement.offset - element_.offsetIn(movement.variable);
    std::optional<std::int64_t>& first = firstWrites_[turn_ - 1];
    first = std::min(first.value_or(start), start);
    if (turn_ == 1 && pattern_.size() < mostStretches)
        pattern_.push_back({start, movement.bytes});
}

void WriterSearch::predict()
{
    if (!firstWrites_[0])
        return;
    for (std::size_t probe = 1; probe < probes_.size(); ++probe)
        strides_.push_back((firstWrites_[probe].value_or(*firstWrites_[0]) - *firstWrites_[0]) *
                           (probes_[probe] < probes_[0] ? -1 : 1));
    std::set<std::uint64_t> groups;
    for (const Stretch& stretch : pattern_)
        if (const auto group = groupAt(-stretch.start, stretch.bytes);
            group && groups.size() < mostGuesses)
            groups.insert(*group);
    guesses_.assign(groups.begin(), groups.end());
}

/// The group whose writes lie `distance` bytes after the middle group's. They may fall short of
/// that by less than `slack`.
std::optional<std::uint64_t> WriterSearch::groupAt(std::int64_t distance, std::uint32_t slack) const
{
    const Shape counts = range_.groups();
    const Shape middle = range_.groupId(probes_[0]);
    // From here on it is counted from the group that writes lowest.
    for (std::size_t axis = 0; axis < counts.size(); ++axis)
        distance += std::abs(strides_[axis]) *
                    static_cast<std::int64_t>(strides_[axis] < 0 ? counts[axis] - 1 - middle[axis]
                                                                 : middle[axis]);
    if (distance < 0)
        return std::nullopt;
    std::vector<std::size_t> axes(counts.size());
    std::iota(axes.begin(), axes.end(), 0);
    std::ranges::sort(axes, std::greater(),
                      [this](std::size_t axis) { return std::abs(strides_[axis]); });
    std::uint64_t group = 0;
    for (const std::size_t axis : axes) {
        const std::int64_t stride = std::abs(strides_[axis]);
        const auto last = static_cast<std::int64_t>(counts[axis] - 1);
        const std::int64_t steps = stride == 0 ? last : std::min(distance / stride, last);
        distance -= steps * stride;
        group +=
            static_cast<std::uint64_t>(strides_[axis] < 0 ? last - steps : steps) *
            elementCount(Shape(counts.begin(), counts.begin() + static_cast<std::ptrdiff_t>(axis)));
    }
    return distance < slack ? std::optional(group) : std::nullopt;
}

} // namespace kernelpad
