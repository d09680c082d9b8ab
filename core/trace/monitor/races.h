#pragma once

#include <kernelpad/trace/monitor/pages.h>
#include <kernelpad/trace/monitor/simulation.h>

#include <deque>

namespace kernelpad {

/// The order that OpenCL promises among the accesses of one launch. Time is counted in *periods*:
/// a new one starts with each work-group, at each barrier and at each release.
class RaceClock {
public:
    /// Each work-group must end before the next begins.
    void beginGroup(std::size_t size);
    void passBarrier(Fences fences);
    void passSubGroupBarrier(std::uint32_t subGroup, Fences fences);
    /// Call these before and after the access of an atomic function. `element` is the latest
    /// release that its element passes on. Acquiring one release counts as acquiring all earlier
    /// ones. So a wrong hand-over may be missed, but a right one is never reported.
    void acquire(std::uint32_t item, std::uint32_t element);
    /// Returns the latest release that the work-item passes on.
    std::uint32_t release(std::uint32_t item, Release reach);
    /// The latest release that the work-item may have seen.
    std::uint32_t& acquiredBy(std::uint32_t item) { return items_[item].acquired; }

    std::uint32_t now() const { return now_; }
    /// Whether so many periods have passed that no further work-group should begin.
    bool isNearOverflow() const { return now_ > UINT32_MAX / 2; }
    bool isInThisGroup(std::uint32_t period) const { return period >= groupStart_; }
    bool isSinceBarrier(std::uint32_t period) const { return period >= lastBarrier_; }
    /// Counted in the order in which the work-groups ran.
    std::size_t groupAt(std::uint32_t period) const;

    /// Whether a barrier lies between that period and all that this work-group does from now on.
    bool isFenced(std::uint32_t period, bool local) const
    {
        return period < fences_[local ? 1 : 0] && (local || isInThisGroup(period));
    }
    /// Whether what `earlier` did in that period comes before what `item` does now.
    bool orders(std::uint32_t period, std::uint32_t earlier, std::uint32_t item, bool local) const;

private:
    struct Group {
        std::uint32_t start = 0;
        std::uint32_t released = 0; ///< the periods before this one are handed over
    };

    struct Item {
        std::uint32_t released = 0;
        std::uint32_t acquired = 0;
    };

    using FenceTimes = std::array<std::uint32_t, 2>; ///< for global and for local memory

    void advance(FenceTimes& times, Fences fences);
    std::span<Item> itemsOf(std::size_t subGroup);
    void shareAcquired(std::span<Item> items) const;

    std::uint32_t now_ = 0;
    std::uint32_t groupStart_ = 0;
    std::uint32_t lastBarrier_ = 0;
    bool hasRelease_ = false;
    FenceTimes fences_{};
    std::vector<FenceTimes> subGroups_;
    std::vector<Item> items_;
    std::deque<Group> groups_;
};

/// An access to one word of memory, in eight bytes.
struct Touch {
    static constexpr std::size_t mostItems = 1 << 13;
    static constexpr std::size_t mostSources = 1 << 12;

    std::uint64_t period : 32 = 0;
    std::uint64_t item : 13 = 0; ///< within its work-group
    /// The caller's number for the line and whatever else it tells accesses apart by.
    std::uint64_t source : 12 = 0;
    std::uint64_t kind : 2 = 0;        ///< an AccessKind
    std::uint64_t mask : 4 = 0;        ///< a bit for each byte of the word; none in an empty place
    std::uint64_t overwritten : 1 = 0; ///< the value that it left has changed since

    static Touch of(std::uint32_t item, std::uint32_t source, AccessKind kind);
};

/// An earlier access that races with the one at hand.
struct Conflict {
    Touch earlier;
    std::size_t offset = 0; ///< of bytes that both touch
    std::size_t bytes = 0;
    bool sameValue = false; ///< both are writes of the same value, so their order doesn't matter
};

/// Why the order of two accesses that race doesn't matter, if it doesn't.
enum class Harmless {
    No,
    SameValue, ///< both write the same value
    Guess,     ///< a plain read only provides the value that atomic_cmpxchg will compare
};

/// `kind` is that of the later access. `compares` says that one of the two is an atomic_cmpxchg.
Harmless whyHarmless(const Conflict& conflict, AccessKind kind, bool compares);

/// Finds the races in one array during one launch.
class RaceDetector {
public:
    /// `clock` must outlive it. Each work-group has its own copy of a `local` array.
    RaceDetector(const RaceClock& clock, bool local) : clock_(clock), local_(local) {}

    /// Notes an access that is made now, and returns one conflict for each source that it races
    /// with. They last until the next call. `changes` says that it leaves a new value.
    std::span<const Conflict> add(Touch touch, std::size_t offset, std::size_t bytes, bool changes);
    /// Whether two others have just made the same read of that whole word. Then it races with
    /// nothing new, and needn't be added.
    bool isRepeatedRead(std::uint32_t source, std::size_t offset) const;
    std::size_t bytesAllocated() const;

private:
    static constexpr std::size_t wordBytes = 4;

    /// Two touches of a word, or one and a link to the next cell. A link has no mask, and its
    /// period is the index into `extra_` plus 1.
    using Cell = std::array<Touch, 2>;

    void addToWord(Touch touch, std::size_t word, bool changes);
    void report(Touch earlier, Touch touch, std::size_t word, bool changes);

    const RaceClock& clock_;
    bool local_;
    Pages<std::array<Cell, pageBytes / wordBytes>> cells_;
    std::deque<Cell> extra_;
    std::vector<Conflict> conflicts_;
};

inline Touch Touch::of(std::uint32_t item, std::uint32_t source, AccessKind kind)
{
    return {.item = item, .source = source, .kind = static_cast<std::uint64_t>(kind)};
}

} // namespace kernelpad
