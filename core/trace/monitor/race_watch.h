#pragma once

#include <kernelpad/trace/monitor/fault_list.h>
#include <kernelpad/trace/monitor/races.h>

namespace kernelpad {

/// Looks for races in all arrays of one launch, and adds them to its list of faults.
class RaceWatch {
public:
    /// What it knows of the bytes of one array, whichever names the kernel has for them.
    struct Memory {
        RaceDetector accesses;
        bool local = false;
        bool hasRace = false; ///< whether a harmful race was found
        /// Sees only atomic functions. An update that is split over two of them is a plain write.
        std::unique_ptr<RaceDetector> updates;
        /// For each word, the latest release that an atomic function passes on there.
        Pages<std::array<std::uint32_t, pageBytes / 4>> releases;

        std::size_t bytesAllocated() const
        {
            return accesses.bytesAllocated() + releases.bytesAllocated() +
                   (updates ? updates->bytesAllocated() : 0);
        }
    };

    /// Both must outlive it.
    RaceWatch(const LaunchRange& range, FaultList& faults) : range_(range), faults_(faults) {}
    RaceWatch(const RaceWatch&) = delete;
    RaceWatch& operator=(const RaceWatch&) = delete;

    /// `items` has the number of each of its work-items, and must last while the group runs.
    void beginGroup(std::uint64_t group, std::span<const std::uint64_t> items);
    void passBarrier(int line, Fences fences);
    void passSubGroupBarrier(std::uint32_t subGroup, Fences fences);
    Memory makeMemory(bool local) const { return {{clock_, local}, local}; }
    /// `memory` is that of the array that is accessed.
    void add(Moment at, const MemoryAccess& access, std::size_t offset, Memory& memory);

    /// As RaceDetector::isRepeatedRead, for a site that only ever reads.
    bool isRepeatedRead(std::uint32_t site, std::uint32_t array, std::size_t offset,
                        const Memory& memory) const
    {
        return site < lastSources_.size() && lastSources_[site].first.array == array &&
               memory.accesses.isRepeatedRead(lastSources_[site].second, offset);
    }

    bool isNearOverflow() const { return clock_.isNearOverflow(); }

private:
    /// What a Touch's `source` stands for.
    struct Source {
        int line = 0;
        std::uint32_t array = MemoryAccess::nowhere;
        AccessKind kind = AccessKind::Read;
        bool compares = false;
        int readLine = 0;

        bool operator==(const Source&) const = default;
    };

    /// A work-item's latest atomic function whose result it uses.
    struct AtomicRead {
        const Memory* memory = nullptr;
        std::size_t offset = 0;
        std::uint32_t acquiredBefore = 0;
    };

    std::uint32_t numberOf(std::uint32_t site, const Source& source);
    /// Returns whether the race does harm.
    bool report(Moment at, std::uint32_t source, const Conflict& conflict);
    void findLostUpdates(Moment at, const MemoryAccess& access, std::size_t offset,
                         std::uint32_t source, Memory& memory);
    Race describe(Moment at, std::uint32_t source, const Conflict& conflict) const;

    const LaunchRange& range_;
    FaultList& faults_;
    RaceClock clock_;
    std::vector<Source> sources_;
    std::vector<std::pair<Source, std::uint32_t>> lastSources_; ///< by site, with their numbers
    std::deque<std::uint64_t> groups_;
    std::span<const std::uint64_t> items_;
    std::vector<AtomicRead> atomicReads_; ///< by work-item
    int barrierLine_ = 0;                 ///< of the group's latest barrier
};

} // namespace kernelpad
