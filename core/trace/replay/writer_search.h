#pragma once

#include <kernelpad/trace/monitor/step_listener.h>

#include <deque>

namespace kernelpad {

/// One element of one of the notebook's arrays, under whichever names a kernel has for it.
class WatchedElement {
public:
    /// `offset` and `arrayBytes` are in bytes, like `itemBytes`.
    WatchedElement(std::string array, std::size_t offset, std::size_t itemBytes,
                   std::size_t arrayBytes);

    void describe(const CodeMap& code);
    /// Where the element is in the variable; negative if the variable is another array.
    std::int64_t offsetIn(std::uint32_t variable) const { return offsets_[variable]; }
    bool isWrittenBy(const Movement& movement) const;

private:
    std::string array_;
    std::size_t offset_;
    std::size_t itemBytes_;
    std::size_t arrayBytes_;
    std::vector<std::int64_t> offsets_;
};

/// Finds the work-group that writes an element, without running all of them where it can.
///
/// In most kernels, the next work-group along a dimension writes the same pattern a fixed distance
/// on. So it runs the middle group and its neighbours, works out which group that points to, and
/// tries that. Only then does it go through the rest.
class WriterSearch final : public StepListener {
public:
    /// It gives up on the rest after `budget` instructions.
    WriterSearch(WatchedElement element, LaunchRange range, std::uint64_t budget);

    /// The group to run next. `instructions` are those so far.
    std::optional<std::uint64_t> nextGroup(std::uint64_t instructions);
    std::optional<std::uint64_t> found() const { return found_; }
    /// Whether it has seen several work-groups store to the element.
    bool hasSeveralWriters() const { return hasSeveralWriters_; }
    double progress() const;

    void describe(CodeMap code) override;
    Detail beginGroup(std::uint64_t group, std::size_t size) override;
    void move(const Movement& movement) override;

private:
    /// Some bytes that a work-group writes, counted from the element.
    struct Stretch {
        std::int64_t start = 0;
        std::uint32_t bytes = 0;
    };

    void predict();
    std::optional<std::uint64_t> groupAt(std::int64_t distance, std::uint32_t slack) const;

    WatchedElement element_;
    LaunchRange range_;
    std::uint64_t budget_;
    bool inOrder_ = false;
    bool mayWrite_ = false;
    bool hasSeveralWriters_ = false;
    std::vector<std::uint64_t> probes_; ///< the middle group, then its neighbour along each axis
    std::vector<std::optional<std::int64_t>> firstWrites_; ///< of each of those
    std::vector<Stretch> pattern_;                         ///< of the middle group
    std::vector<std::int64_t> strides_;
    std::deque<std::uint64_t> guesses_;
    std::size_t turn_ = 0;
    std::uint64_t scanned_ = 0;
    std::uint64_t group_ = 0;
    std::optional<std::uint64_t> found_;
};

} // namespace kernelpad
