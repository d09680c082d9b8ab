#pragma once

#include <kernelpad/model/source/source.h>
#include <kernelpad/trace/monitor/origins.h>
#include <kernelpad/trace/monitor/races.h>

#include <functional>
#include <map>

namespace kernelpad {

/// Two accesses to the same bytes that nothing orders.
struct Race {
    struct Side {
        int line = 0;
        std::uint32_t array = 0;
        AccessKind kind = AccessKind::Read;
        int readLine = 0; ///< as in a MemoryAccess
    };

    enum class Between { Nothing, WrongFence, Groups };

    Side earlier;
    Side later;
    std::uint64_t laterItem = 0;
    std::function<std::uint64_t()> earlierItem; ///< slow to work out, and seldom needed
    std::size_t offset = 0;
    std::size_t bytes = 0;
    Between between = Between::Nothing;
    int barrierLine = 0; ///< of the work-group's latest barrier, if it has passed one
    Harmless harmless = Harmless::No;
};

/// The faults of one launch, in the user's terms. It words one example of each, and counts the
/// rest. Lines are those of the assembled program.
class FaultList {
public:
    /// The arguments must outlive it; `arrays` may grow.
    FaultList(std::string kernel, const LaunchRange& range, const std::vector<TracedArray>& arrays,
              const AssembledSource& source);

    void addRace(const Race& race);
    /// One side reads an element and later stores a new value; the other may write in between.
    void addLostUpdate(const Race& race);
    void addBadAccess(std::uint64_t item, int line, const MemoryAccess& access);
    /// `fate` says what the value does on that line: "decides a branch".
    void addUse(const Origin& origin, int line, const std::function<std::string()>& fate);
    void addArithmetic(std::uint64_t item, int line, const ArithmeticEvent& event);
    void addNeedlessDouble(int line);
    /// As SimulationListener::diverge.
    void addDivergence(std::uint64_t group, std::span<const std::optional<Arrival>> waiting,
                       std::uint32_t first, bool inSubGroup);
    void addMisusedCopy(std::uint64_t group, int line);

    /// Faults that have one cause become one finding.
    void moveTo(std::vector<Finding>& findings, std::vector<Finding>& notes);

    SourceLine locate(int line) const { return sourceLineOf(source_, line); }
    std::string nameOf(std::size_t array, std::int64_t offset, std::size_t bytes) const;

private:
    /// In the order in which they are listed on one line.
    enum class Cause {
        BeforeStart,
        Usual,
        LostUpdate,
        Division,
        Overflow,
        IdTooLarge,
        NotANumber,
        NeedlessDouble
    };

    struct Key {
        FindingKind kind = FindingKind::Race;
        std::uint32_t array = MemoryAccess::nowhere;
        int line = 0;
        int otherLine = 0;
        Cause cause = Cause::Usual;

        auto operator<=>(const Key&) const = default;
    };

    struct Fault {
        Finding finding;
        std::uint64_t item = 0;   ///< of the example
        int rank = -1;            ///< of the example; 0 makes the finding a note
        std::int64_t element = 0; ///< of the example of a bad access
        bool writes = false;      ///< likewise
    };

    /// Counts one occurrence. If it is the best example so far (highest rank, then lowest
    /// work-item), returns the fault so that the caller words it. Otherwise returns null.
    Fault* count(const Key& key, std::uint64_t item, int rank = 1);
    bool follows(const Key& key, const Fault& fault, const Key& otherKey, const Fault& other) const;
    std::pair<std::string, std::string> explain(const Race& race, const Race::Side& first,
                                                const Race::Side& second) const;
    std::string lineName(int line, int beside) const;
    std::string itemName(std::uint64_t item) const;
    std::string adviseOnBounds(const TracedArray& array, std::int64_t offset) const;

    std::string kernel_;
    const LaunchRange& range_;
    const std::vector<TracedArray>& arrays_;
    const AssembledSource& source_;
    std::map<Key, Fault> faults_;
    int nanLine_ = 0; ///< where the launch first made a NaN
};

} // namespace kernelpad
