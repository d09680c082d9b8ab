#include <kernelpad/trace/cost/profiler.h>

#include <algorithm>
#include <utility>

namespace kernelpad {
namespace {

/// Atomics on one block of this size wait for each other.
constexpr std::size_t atomicBlockBytes = 512;
/// The most steps that are remembered for a warp between two barriers. Beyond that, a warp is taken
/// to run whatever its first work-item runs.
constexpr std::size_t mostMoments = 1 << 18;

} // namespace

void Profiler::describe(CodeMap code)
{
    code_ = std::move(code);
    runs_.resize(code_.steps.size());
    isTouched_.resize(code_.variables.size());
}

StepListener::Detail Profiler::beginGroup(std::uint64_t group, std::size_t size)
{
    group_ = group;
    warps_.resize(divUp(size, hardware::warpSize));
    passBarrier();
    segments_ = std::vector<Footprint>(code_.variables.size());
    return Detail::Steps;
}

void Profiler::passBarrier()
{
    for (Warp& warp : warps_) {
        warp.moments.assign(64, 0);
        warp.count = 0;
    }
}

/// `moment` is a hash of a place and its loop passes. Returns whether it is new to the warp.
bool Profiler::addMoment(Warp& warp, std::uint64_t moment)
{
    const std::size_t mask = warp.moments.size() - 1;
    std::size_t slot = moment >> 32 & mask;
    while (warp.moments[slot] != 0 && warp.moments[slot] != moment)
        slot = (slot + 1) & mask;
    if (warp.moments[slot] == moment)
        return false;
    if (warp.count == mostMoments)
        return true;
    warp.moments[slot] = moment;
    if (2 * ++warp.count > warp.moments.size()) {
        warp.count = 0;
        for (const std::uint64_t old :
             std::exchange(warp.moments, std::vector<std::uint64_t>(4 * (mask + 1))))
            if (old != 0)
                addMoment(warp, old);
    }
    return true;
}

bool Profiler::step(std::uint32_t item, std::uint32_t place, std::uint64_t passes)
{
    Runs& runs = runs_[code_.places[place].step];
    Warp& warp = warps_[item / hardware::warpSize];
    const bool isNew =
        addMoment(warp, ((passes * 0xd6e8feb86659fd93 + place) * 0xbf58476d1ce4e5b9) | 1U);
    ++runs.byItems;
    runs.byWarps += isNew && (warp.count < mostMoments || item % hardware::warpSize == 0) ? 1 : 0;
    return true;
}

void Profiler::move(const Movement& movement)
{
    const AddressSpace space = code_.variables[movement.variable].array.space;
    if (!movement.value || space == AddressSpace::Private || space == AddressSpace::Local)
        return;
    isTouched_[movement.variable] = true;
    const auto offset = static_cast<std::size_t>(movement.offset);
    if (movement.kind == Movement::Kind::Read) {
        Footprint& read = segments_[movement.variable];
        const std::uint64_t before = read.bytes();
        const std::size_t first = offset / hardware::segmentBytes;
        read.add(first, divUp(offset + movement.bytes, hardware::segmentBytes) - first);
        groupSegments_ += read.bytes() - before;
    } else if (movement.kind == Movement::Kind::Atomic) {
        Block& block = atomics_[(std::uint64_t{movement.variable} << variableShift) +
                                offset / atomicBlockBytes];
        block.isShared |= block.count++ > 0 && block.group != group_;
        block.group = group_;
    }
}

std::vector<LineProfile> Profiler::countLines(const LaunchCounts& counts, double scale) const
{
    struct Tally {
        LineProfile line;
        double active = 0;
        double offered = 0;
    };
    std::map<SourceLine, Tally> tallies;
    for (std::size_t number = 0; number < runs_.size(); ++number) {
        const CodeStep& step = code_.steps[number];
        if (!step.isCode() || step.place.line == 0 || runs_[number].byItems == 0)
            continue;
        const auto byItems = static_cast<double>(runs_[number].byItems) * scale;
        const auto byWarps = static_cast<double>(runs_[number].byWarps) * scale;
        Tally& tally = tallies[step.place];
        tally.line.runs = std::max(tally.line.runs, byItems);
        tally.line.flops += byItems * step.flops;
        tally.line.instructions += byWarps * step.instructions;
        const double weight = std::max(step.instructions, 0.125);
        tally.active += byItems * weight;
        tally.offered += byWarps * weight * hardware::warpSize;
    }
    for (const LineCounts& access : counts.lines) {
        LineProfile& line = tallies[access.place].line;
        (access.space == AddressSpace::Local ? line.localBytes : line.bytes) +=
            static_cast<double>(access.counts.bytes) * scale;
    }
    std::vector<LineProfile> lines;
    for (const auto& [place, tally] : tallies) {
        LineProfile& line = lines.emplace_back(tally.line);
        line.place = place;
        line.lanes = tally.offered > tally.active ? tally.active / tally.offered : 1;
    }
    return lines;
}

Profile Profiler::finish(const LaunchMonitor::Outcome& outcome, const LaunchRange& range) const
{
    const double scale = static_cast<double>(elementCount(range.global)) /
                         static_cast<double>(std::max<std::uint64_t>(outcome.counts.items, 1));
    Profile profile{.range = range,
                    .lines = countLines(outcome.counts, scale),
                    .counts = outcome.counts,
                    .scale = scale,
                    .memoryBytes = outcome.work.value_or(CountedWork()).bytes,
                    .groupSegments = static_cast<double>(groupSegments_) * scale,
                    .privateBytes = outcome.privateBytes};
    for (const CodePlace& place : code_.places)
        if (place.depth == 0 && code_.steps[place.step].kind == CodeStep::Kind::Entry)
            profile.place = code_.steps[place.step].place;
    for (std::size_t number = 0; number < code_.variables.size(); ++number) {
        const CodeVariable& variable = code_.variables[number];
        profile.arrayBytes += isTouched_[number] ? static_cast<double>(variable.bytes()) : 0;
        profile.localBytes += variable.array.isLocal() && variable.isUsed ? variable.bytes() : 0;
    }
    double all = 0;
    double hottest = 0;
    for (const auto& [number, block] : atomics_) {
        all += static_cast<double>(block.count) * scale;
        // A block that only one work-group has used is likely its own.
        const bool isShared = block.isShared || outcome.counts.groups == 1;
        hottest = std::max(hottest, static_cast<double>(block.count) * (isShared ? scale : 1));
    }
    profile.hotShare = all > 0 ? hottest / all : 0;
    return profile;
}

} // namespace kernelpad
