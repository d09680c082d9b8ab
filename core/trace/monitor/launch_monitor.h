#pragma once

#include <kernelpad/trace/monitor/fault_list.h>
#include <kernelpad/trace/monitor/race_watch.h>
#include <kernelpad/trace/monitor/request_counter.h>
#include <kernelpad/trace/monitor/sampling.h>
#include <kernelpad/trace/monitor/shadow.h>
#include <kernelpad/trace/monitor/trace_recorder.h>

#include <set>

namespace kernelpad {

/// Chooses the work-groups of one launch, and judges, counts and records what they do.
///
/// A work-item that branches on a tainted value may go where it never would in a real run, so
/// nothing that it does afterwards is held against the kernel.
class LaunchMonitor final : public SimulationListener {
public:
    struct Setup {
        std::string kernel;
        LaunchRange range;
        /// These run first. Then the others do, unless there is a limit of groups.
        std::vector<std::uint64_t> groups;
        bool spread = false;          ///< see GroupOrder
        std::size_t fewestGroups = 1; ///< this many run, even past the allowance
        std::size_t mostGroups = SIZE_MAX;
        std::uint64_t allowance = UINT64_MAX; ///< of instructions, after which no more groups begin
        std::uint64_t groupLimit = INT64_MAX;
        std::optional<std::size_t> traceBytes;
        /// Called before each group with the instructions so far. Returning false ends the launch.
        std::function<bool(std::uint64_t)> onProgress;
        /// The shadow of a global variable of the program, which lasts from launch to launch.
        std::function<Shadow&(const std::string&)> shadowOfVariable;
        StepListener* steps = nullptr;
        /// Takes over the choice of work-groups, and is told the instructions so far. A trace then
        /// has only the first of `groups`.
        std::function<std::optional<std::uint64_t>(std::uint64_t)> chooseGroup;
    };

    struct Outcome {
        std::vector<std::uint64_t> groups; ///< that ran, in ascending order
        std::uint64_t instructions = 0;
        bool allGroups = false;
        bool stopped = false;          ///< whether `groupLimit` stopped some work-items
        std::uint64_t unjudged = 0;    ///< work-items that depended on skipped work
        std::string failure;           ///< why the simulator gave up, if it did
        std::set<std::string> written; ///< the notebook's arrays that the kernel may write to
        LaunchCounts counts;
        std::optional<CountedWork> work; ///< none if too little ran to tell
        std::vector<LineRuns> lines;
        std::size_t privateBytes = 0; ///< of one work-item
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

    bool wantsSteps() const override { return setup_.steps != nullptr; }
    StepListener& followSteps(CodeMap code) override;
    std::optional<std::uint32_t> arrayOfArgument(std::size_t argument) const override;
    std::uint32_t declare(TracedArray variable) override;
    void mayWrite(std::uint32_t array) override;
    void keepGroupsInOrder() override;
    std::optional<std::uint64_t> nextGroup() override;
    std::uint64_t groupLimit() const override { return setup_.groupLimit; }
    void endGroup(const GroupCost& cost) override;
    void endLaunch(std::span<const LineRuns> lines, std::size_t privateBytes) override;
    void access(Moment at, const MemoryAccess& access, std::span<Taint> taints) override;
    bool readWord(Moment at, std::uint32_t array, std::size_t offset) override;
    Taint readUnwritten(Moment at, const MemoryAccess& access) override;
    Taint divideByZero(Moment at) override;
    void use(Moment at, Taint value, Use use) override;
    void compute(Moment at, const ArithmeticEvent& event) override;
    void passBarrier(int line, Fences fences) override;
    void passSubGroupBarrier(std::uint32_t subGroup, Fences fences) override;
    void diverge(std::span<const std::optional<Arrival>> waiting, std::uint32_t first,
                 bool inSubGroup) override;
    void misuseCopy(Moment at) override;
    void fail(int line, const std::string& reason) override;

private:
    /// What is tracked of one array's memory. Arguments that are given the same array share it.
    struct Storage {
        std::uint32_t array = 0; ///< the first array that uses it
        RaceWatch::Memory races;
        Shadow own;
        Shadow* shadow = nullptr; ///< `own`, or one that lasts beyond the launch
        bool written = false;
        bool isCounted = false; ///< its bytes count towards GB/s
        Footprint reads;
        Footprint writes;
    };

    /// One array of the kernel, and where it lies in its Storage.
    struct Tracked {
        Storage* storage = nullptr;
        AddressSpace space = AddressSpace::Global;
        std::uint16_t tracedAs = 0; ///< its index among the arrays that aren't private
        std::size_t start = 0;      ///< within the storage
    };

    struct Item {
        std::uint64_t accesses = 0;
        Taint pathTaint = taint::clean; ///< the worst taint of a value that it branched on
        bool unjudged = false;          ///< it has used a value that depends on skipped work
    };

    std::uint32_t add(TracedArray array, Shadow* shadow);
    std::optional<std::uint64_t> chooseGroup();
    void store(Moment at, const MemoryAccess& access, std::span<Taint> taints);
    void record(Moment at, const MemoryAccess& access, std::span<const Taint> taints);
    void trace(Moment at, const MemoryAccess& access, std::span<const Taint> taints,
               std::uint32_t request);
    void noteTaintedUse(std::uint32_t item, Taint used, bool decidesPath);
    std::optional<CountedWork> estimateWork() const;
    Trace makeTrace();

    Setup setup_;
    std::vector<TracedArray> arrays_;
    std::deque<Storage> storages_;
    std::vector<Tracked> tracked_; ///< for each array
    std::map<std::size_t, std::uint32_t> arguments_;
    FaultList faults_;
    RaceWatch races_;
    RequestCounter counter_;
    std::optional<TraceRecorder> recorder_;
    Outcome outcome_;
    std::uint64_t groupCount_;
    std::uint64_t middleGroup_;
    GroupOrder order_;
    /// Of the flops, and then of the bytes read and written for each Storage.
    Extrapolation totals_;
    bool hasTypicalGroup_ = false;
    std::uint64_t flops_ = 0;
    std::size_t bytesAllocated_ = 0;
    Taint launchTaint_ = taint::clean; ///< the worst taint that any work-item has used

    // Of the current work-group.
    std::vector<std::uint64_t> numbers_; ///< of its work-items, in the whole launch
    std::vector<Item> items_;
    OriginTable origins_;
    std::uint32_t phase_ = 0;
    Taint groupTaint_ = taint::clean; ///< the worst taint that its work-items have used
};

} // namespace kernelpad
