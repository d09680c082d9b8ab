#pragma once

#include <kernelpad/trace/monitor/fault_list.h>
#include <kernelpad/trace/monitor/request_counter.h>
#include <kernelpad/trace/monitor/shadow.h>
#include <kernelpad/trace/monitor/trace_recorder.h>

#include <set>

namespace kernelpad {

/// Chooses the work-groups of one launch, and judges, counts and records what they do.
///
/// A work-item that branches on a tainted value may go where it never would in a real run, so
/// nothing that it does afterwards is held against the kernel.
class LaunchMonitor : public SimulationListener {
public:
    struct Setup {
        std::string kernel;
        LaunchRange range;
        /// These run first. Then the others do, in order, unless there is a limit of groups.
        std::vector<std::uint64_t> groups;
        std::size_t fewestGroups = 1; ///< this many run, even past the allowance
        std::size_t mostGroups = SIZE_MAX;
        std::uint64_t allowance = 0; ///< of instructions, after which no more groups begin
        std::uint64_t groupLimit = 0;
        std::optional<std::size_t> traceBytes;
        /// Told the instructions so far before each group. False ends the launch.
        std::function<bool(std::uint64_t)> onProgress;
    };

    struct Outcome {
        std::vector<std::uint64_t> groups; ///< that ran, in ascending order
        std::uint64_t instructions = 0;
        bool allGroups = false;
        bool stopped = false;          ///< whether `groupLimit` stopped some work-items
        std::uint64_t unjudged = 0;    ///< work-items that depended on skipped work
        std::string failure;           ///< why Oclgrind gave up, if it did
        std::set<std::string> written; ///< the notebook's arrays that the kernel may write to
        LaunchCounts counts;
        std::optional<Trace> trace;
    };

    /// `source` must outlive it.
    LaunchMonitor(Setup setup, const AssembledSource& source);
    LaunchMonitor(const LaunchMonitor&) = delete;
    LaunchMonitor& operator=(const LaunchMonitor&) = delete;

    /// Call it for each pointer or image, before the launch. `shadow` lasts from launch to launch,
    /// and is null for local memory.
    void addArgument(std::size_t argument, TracedArray array, Shadow* shadow);
    /// After the launch. It marks in the shadows what the work that was left out may have changed.
    Outcome finish(std::vector<Finding>& findings, std::vector<Finding>& notes);

    std::optional<std::size_t> arrayOfArgument(std::size_t argument) const override;
    std::size_t declare(TracedArray variable) override;
    void mayWrite(std::size_t array) override;
    std::optional<std::uint64_t> nextGroup() override;
    std::uint64_t groupLimit() const override { return setup_.groupLimit; }
    void endGroup(std::uint64_t instructions, bool stopped) override;
    void access(Moment at, const MemoryAccess& access, std::span<Taint> taints) override;
    Taint readUnwritten(Moment at, const MemoryAccess& access) override;
    void use(Moment at, Taint value, Use use) override;
    void arrive(Arrival barrier) override { waiting_[barrier.item] = barrier; }
    void release(bool local, bool global) override;
    void misuseCopy(Moment at) override;
    void fail(int line, const std::string& reason) override;

private:
    /// What is tracked of one array's memory. Arguments that are given the same array share it.
    struct Storage {
        Shadow* shared = nullptr;
        Shadow own;
        RaceDetector races;
        bool written = false;
        bool hasRace = false;
        std::vector<Touch> touches; ///< while a trace is recorded

        Shadow& shadow() { return shared ? *shared : own; }
    };

    struct Item {
        std::uint64_t number = 0;
        std::uint64_t accesses = 0;
        Taint doubt = taint::clean; ///< the worst taint of a value that it branched on
        bool unjudged = false;
    };

    void findRaces(Moment at, const MemoryAccess& access);
    void markRaces(bool local);
    void store(Moment at, const MemoryAccess& access, std::span<Taint> taints);
    void record(Moment at, const MemoryAccess& access, std::span<const Taint> taints);
    Trace makeTrace();

    Setup setup_;
    std::vector<TracedArray> arrays_;
    std::vector<std::shared_ptr<Storage>> storage_; ///< for each array
    std::vector<std::uint16_t> tracedAs_;           ///< its index among those that aren't private
    std::map<std::size_t, std::size_t> arguments_;
    FaultList faults_;
    RequestCounter counter_;
    std::optional<TraceRecorder> recorder_;
    std::vector<UnwrittenRead> reads_;
    Outcome outcome_;
    std::uint64_t nextInOrder_ = 0;
    Taint launchDoubt_ = taint::clean;

    // Of the current work-group.
    std::vector<Item> items_;
    std::vector<std::optional<Arrival>> waiting_;
    std::uint32_t phase_ = 0;
    std::uint32_t localEpoch_ = 0;
    std::uint32_t globalEpoch_ = 0;
    Taint groupDoubt_ = taint::clean;
};

} // namespace kernelpad
