// Each piece of advice is weighed by taking its cost out of the model.

#include <kernelpad/model/basics/units.h>
#include <kernelpad/trace/cost/advice.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kernelpad {
namespace {

constexpr std::size_t mostAdvice = 3;
constexpr double leastGain = 1.1;
/// A kernel that takes less than launching it does gains nothing from more work-groups.
constexpr double launchSeconds = 2e-6;
/// A launch that reads each byte more often than this could keep it nearer.
constexpr double manyReads = 16;

/// Tries each kind of advice on one profile, and keeps those that gain the most.
class Adviser {
public:
    Adviser(const Profile& profile, const Occupancy& occupancy)
        : profile_(profile), occupancy_(occupancy), demand_(demandOf(profile)),
          seconds_(modelCost(demand_, occupancy).seconds)
    {
    }

    std::vector<Advice> run() &&
    {
        for (const LineCounts& access : profile_.counts.lines) {
            if (access.kind == AccessKind::Atomic)
                weighAtomics(access);
            else
                weighPattern(access);
        }
        weighRereading();
        weighDivergence();
        weighGroups();
        weighOccupancy();
        std::ranges::stable_sort(advice_, std::greater(), &Advice::gain);
        advice_.resize(std::min(advice_.size(), mostAdvice));
        return std::move(advice_);
    }

private:
    void offer(Advice advice, const Demand& demand, const Occupancy& occupancy)
    {
        advice.gain = seconds_ / modelCost(demand, occupancy).seconds;
        if (advice.gain >= leastGain)
            advice_.push_back(std::move(advice));
    }

    /// The launch's demand, if the access had these counts.
    Demand with(const LineCounts& access, const AccessCounts& counts) const
    {
        LineCounts better = access;
        better.counts = counts;
        Demand demand = demand_;
        demand.add(demandOf(better, profile_));
        demand.add(demandOf(access, profile_), -1);
        return demand;
    }

    void weighPattern(const LineCounts& access)
    {
        if (access.counts.isEfficient())
            return;
        AccessCounts ideal = access.counts;
        ideal.cost = ideal.idealCost;
        const bool isLocal = access.space == AddressSpace::Local;
        offer({isLocal ? "bank-conflict" : "uncoalesced", access.place,
               fmt::format("{} {} {}{}.", access.kind == AccessKind::Read ? "Reading" : "Writing",
                           access.array,
                           isLocal ? "has a " : "is uncoalesced: ", describeCost(access)),
               isLocal ? "Pad the rows by one element, or change the stride."
                       : "Let neighbours in dimension 0 touch neighbouring elements, if need be "
                         "through a tile in local memory."},
              with(access, ideal), occupancy_);
    }

    void weighAtomics(const LineCounts& access)
    {
        const AccessCounts& counts = access.counts;
        const bool isLocal = access.space == AddressSpace::Local;
        Demand demand = demand_;
        demand.add({.turns = isLocal ? static_cast<double>(counts.same) * profile_.scale : 0,
                    .hotAtomics = demandOf(access, profile_).hotAtomics},
                   -1);
        const double all = static_cast<double>(counts.accesses) * profile_.scale;
        offer({"atomics", access.place,
               isLocal
                   ? fmt::format("Atomics on {} take turns: {:.0f} % go to the same element as "
                                 "their neighbour's.",
                                 access.array,
                                 100 * static_cast<double>(counts.same) /
                                     static_cast<double>(counts.accesses))
                   : fmt::format(
                         "{} atomics on {} take turns, and {:.0f} % of them go to one small block.",
                         formatWhole(all), access.array, 100 * profile_.hotShare),
               isLocal ? "Add up in a private variable first."
                       : "Add up in private and local memory first, and give each work-group more "
                         "of the work."},
              demand, occupancy_);
    }

    void weighRereading()
    {
        const LineCounts* most = nullptr;
        Demand demand = demand_;
        double bytes = 0;
        for (const LineCounts& access : profile_.counts.lines) {
            if (access.kind != AccessKind::Read || access.space != AddressSpace::Global ||
                !access.counts.isEfficient())
                continue;
            demand.add(demandOf(access, profile_), -0.75);
            bytes += static_cast<double>(access.counts.bytes) * profile_.scale;
            if (!most || access.counts.cost > most->counts.cost)
                most = &access;
        }
        if (most && profile_.memoryBytes > 0 && bytes > manyReads * profile_.memoryBytes)
            offer({"rereading", most->place,
                   fmt::format(
                       "It reads {} times as many bytes from global memory as its arrays hold.",
                       formatWhole(bytes / profile_.arrayBytes)),
                   "Keep what is used again in private variables or local memory."},
                  demand, occupancy_);
    }

    void weighDivergence()
    {
        const auto idle = [](const LineProfile& line) {
            return line.instructions * (1 - line.lanes);
        };
        if (profile_.lines.empty())
            return;
        Demand demand = demand_;
        for (const LineProfile& line : profile_.lines)
            demand.instructions -= idle(line);
        const LineProfile& worst = *std::ranges::max_element(profile_.lines, {}, idle);
        const std::size_t size = profile_.range.groupSize();
        if (size < hardware::warpSize)
            offer({"divergence", profile_.place,
                   fmt::format("A work-group of {} fills only a part of a warp of {}.", size,
                               hardware::warpSize),
                   "Use a multiple of 32 work-items."},
                  demand, occupancy_);
        else
            offer({"divergence", worst.place,
                   fmt::format("Only {:.0f} % of a warp's work-items are active here.",
                               100 * worst.lanes),
                   "Let neighbours take the same branch, and go round a loop equally often."},
                  demand, occupancy_);
    }

    void weighGroups()
    {
        const double room = hardware::computeUnits * occupancy_.residentGroups();
        if (occupancy_.groups > room / 4 || seconds_ < launchSeconds)
            return;
        Occupancy full = occupancy_;
        full.groups = room;
        offer(
            {"few-groups", profile_.place,
             fmt::format("The launch has {}, and the GPU has room for {} at once.",
                         formatCount(profile_.range.groupCount(), "work-group"), formatWhole(room)),
             "Give each work-item less to do, or use a larger problem."},
            demand_, full);
    }

    void weighOccupancy()
    {
        for (const bool byLocal : {true, false}) {
            Occupancy free = occupancy_;
            free.localBytes = free.registers = 0;
            Occupancy other = occupancy_;
            (byLocal ? other.registers : other.localBytes) = 0;
            const double resident = occupancy_.residentGroups();
            if (other.residentGroups() > resident || resident > free.residentGroups() / 2)
                continue;
            const std::string cause =
                byLocal ? formatBytes(profile_.localBytes) + " of local memory for each work-group"
                        : fmt::format("about {:.0f} registers for each work-item",
                                      occupancy_.registers);
            return offer(
                {"occupancy", profile_.place,
                 fmt::format("With {}, a compute unit holds {:.0f} of its {:.0f} warps.", cause,
                             resident * occupancy_.groupWarps, hardware::warpsPerUnit),
                 byLocal ? "Use smaller local arrays, or share them among more work-items."
                         : "Keep fewer values in private arrays."},
                demand_, free);
        }
    }

    const Profile& profile_;
    Occupancy occupancy_;
    Demand demand_;
    double seconds_;
    std::vector<Advice> advice_;
};

} // namespace

std::vector<Advice> adviseOn(const Profile& profile, const Occupancy& occupancy)
{
    return Adviser(profile, occupancy).run();
}

} // namespace kernelpad
