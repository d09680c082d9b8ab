#pragma once

#include <kernelpad/model/source/source.h>
#include <kernelpad/trace/monitor/races.h>

#include <functional>
#include <map>

namespace kernelpad {

/// A read of memory that nothing had written.
struct UnwrittenRead {
    std::uint64_t item = 0;
    int line = 0;
    std::uint32_t array = 0;
    std::size_t offset = 0;
    std::size_t bytes = 0;
};

/// The faults of one launch, in the user's terms. It puts each in words once, and counts the rest.
/// Lines are those of the assembled program.
class FaultList {
public:
    /// The arguments must outlive it; `arrays` may grow.
    FaultList(std::string kernel, const LaunchRange& range, const std::vector<TracedArray>& arrays,
              const AssembledSource& source);

    void addRace(const Touch& touch, const Conflict& conflict);
    void addBadAccess(std::uint64_t item, int line, const MemoryAccess& access);
    /// `fate` says what the value does: "decides a branch".
    void addUninitialised(const UnwrittenRead& read, int line,
                          const std::function<std::string()>& fate);
    /// `waiting` has the barrier of each of the group's work-items, or none if it has ended. It
    /// adds nothing if all are at the same one.
    void addDivergence(std::uint64_t group, const std::vector<std::optional<Arrival>>& waiting);
    void addMisusedCopy(std::uint64_t group, int line);

    void moveTo(std::vector<Finding>& findings, std::vector<Finding>& notes);

    SourceLine locate(int line) const;
    std::string nameOf(std::size_t array, std::int64_t offset, std::size_t bytes) const;

private:
    struct Key {
        FindingKind kind = FindingKind::Race;
        std::size_t array = 0;
        int line = 0;
        int otherLine = 0;
        bool beforeStart = false;

        auto operator<=>(const Key&) const = default;
    };

    struct Fault {
        Finding finding;
        std::uint64_t item = 0; ///< of the example
        int rank = -1;          ///< of the example; 0 makes the finding a note
    };

    /// Counts one occurrence. If it is the best example so far (highest rank, then lowest
    /// work-item), returns the finding so that the caller words it. Otherwise returns null.
    Finding* count(const Key& key, std::uint64_t item, int rank = 1);
    std::string lineName(int line, int beside) const;
    std::string itemName(std::uint64_t item) const;
    std::string adviseOnBounds(const TracedArray& array, std::int64_t offset) const;

    std::string kernel_;
    const LaunchRange& range_;
    const std::vector<TracedArray>& arrays_;
    const AssembledSource& source_;
    std::map<Key, Fault> faults_;
};

/// The element that holds this byte, and the byte's place in it. It may lie before the array.
std::pair<std::int64_t, std::uint32_t> elementAt(const TracedArray& array, std::int64_t offset);

} // namespace kernelpad
