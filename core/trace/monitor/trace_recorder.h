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

    void beginGroup(std::uint64_t group);
    /// Says that the next access is one that can race. Aliased arrays have the same `memory`.
    void addTouch(std::uint32_t memory, std::uint32_t item, bool compares);
    void add(Access access, std::span<const std::byte> value);
    void addBarrier(int line, Fences fences);
    void addSubGroupBarrier(std::uint32_t subGroup, Fences fences);
    void endGroup();
    /// Marks the accesses to that memory which race. `arrays` are those of the trace.
    void markRaces(std::uint32_t memory, const std::vector<TracedArray>& arrays);

    /// Sets the groups and accesses, and says if the cap was reached.
    void moveTo(Trace& trace);

private:
    /// What a race detector needs to know, in the order of time.
    struct Event {
        enum class Kind : std::uint8_t { Touch, Group, Barrier, SubGroupBarrier };

        Kind kind = Kind::Touch;
        Fences fences;
        bool compares = false;
        std::uint32_t memory = 0;
        std::uint32_t who = 0;    ///< the work-item or the sub-group
        std::uint32_t record = 0; ///< index into `accesses_`
    };

    void addEvent(Event event);
    void replay(std::uint32_t memory, const std::vector<TracedArray>& arrays);

    std::size_t maxBytes_;
    std::vector<Event> events_;
    std::vector<Access> accesses_;
    std::vector<std::uint8_t> values_;
    std::vector<TracedGroup> groups_;
    std::map<int, std::uint32_t> lines_;
    std::vector<std::size_t> groupEnds_{0}; ///< in `accesses_`; the first is 0
    bool full_ = false;
    bool hasWholeGroup_ = false;
};

} // namespace kernelpad
