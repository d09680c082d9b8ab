#pragma once

#include <kernelpad/trace/monitor/races.h>
#include <kernelpad/trace/trace.h>

#include <map>

namespace kernelpad {

/// Collects the accesses of one launch, up to a cap. It keeps whole work-groups only, unless the
/// very first is too much.
class TraceRecorder {
public:
    explicit TraceRecorder(std::size_t maxBytes);

    bool isFull() const { return full_; }
    /// The index into Trace::lines of a line of the assembled program.
    std::uint32_t indexOf(int line);
    /// By that index.
    std::vector<int> lines() const;

    void beginGroup(std::uint64_t group) { groups_.push_back({group}); }
    void add(Access access, std::span<const std::byte> value);
    void addBarrier(int line) { groups_.back().barriers.push_back(indexOf(line)); }
    void endGroup();
    /// The number that the next access gets, for its Touch.
    std::uint32_t nextRecord() const { return static_cast<std::uint32_t>(accesses_.size()); }
    /// Marks the accesses that race, given all the touches of one array in the order of time.
    void markRaces(std::vector<Touch> touches, const std::vector<TracedArray>& arrays);

    /// Sets the groups and accesses, and says if the cap was reached.
    void moveTo(Trace& trace);

private:
    std::size_t maxBytes_;
    std::vector<Access> accesses_;
    std::vector<std::uint8_t> values_;
    std::vector<TracedGroup> groups_;
    std::map<int, std::uint32_t> lines_;
    std::vector<std::size_t> groupEnds_{0}; ///< in `accesses_`; the first is 0
    bool full_ = false;
    bool hasWholeGroup_ = false;
};

} // namespace kernelpad
