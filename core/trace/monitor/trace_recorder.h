#pragma once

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

    /// Sets the groups and accesses, and says if the cap was reached.
    void moveTo(Trace& trace);

private:
    std::size_t maxBytes_;
    std::vector<Access> accesses_;
    std::vector<std::uint8_t> values_;
    std::vector<TracedGroup> groups_;
    std::map<int, std::uint32_t> lines_;
    std::size_t groupStart_ = 0;
    bool full_ = false;
};

} // namespace kernelpad
