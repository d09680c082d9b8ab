// The plug-in that Oclgrind loads into a worker. It takes the place of Oclgrind's own checkers,
// which report in text and by address, and know nothing of work that a check leaves out.
//
// Oclgrind has no public way to choose work-groups, to stop a work-item or to drop those checkers,
// so this file is compiled without access control.

#include "launch_follower.h"

#include <oclgrind/Context.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include <utility>

namespace kernelpad::oclgrind_plugin {
namespace {

using oclgrind::Memory;
using oclgrind::WorkGroup;
using oclgrind::WorkItem;

/// Oclgrind makes the plug-in when it makes a context, and offers no way to hand it anything.
SimulationListener* nextListener = nullptr;

/// Making a work-item takes as long as this many instructions.
constexpr std::uint64_t itemCost = 10;

class Plugin : public oclgrind::Plugin {
public:
    using oclgrind::Plugin::Plugin;

    bool isThreadSafe() const override { return false; }

    void kernelBegin(const oclgrind::KernelInvocation* launch) override
    {
        listener_ = std::exchange(nextListener, nullptr);
        if (!listener_)
            return;
        launch_ = const_cast<oclgrind::KernelInvocation*>(launch);
        launch_->m_workGroups.clear();
        follower_.emplace(*listener_, *launch);
        queueNextGroup();
    }

    void kernelEnd(const oclgrind::KernelInvocation*) override
    {
        follower_.reset();
        listener_ = nullptr;
    }

    void workGroupBegin(const WorkGroup* group) override
    {
        if (!listener_)
            return;
        const oclgrind::Size3 size = group->getGroupSize();
        itemSpent_.assign(size.x * size.y * size.z, 0);
        spent_ = itemCost * itemSpent_.size();
        limit_ = listener_->groupLimit();
        stopped_ = abandoned_ = false;
        item_ = nullptr;
        follower_->beginGroup(*group);
    }

    void workGroupComplete(const WorkGroup*) override
    {
        if (!listener_)
            return;
        listener_->endGroup(spent_, stopped_);
        queueNextGroup();
    }

    void workGroupBarrier(const WorkGroup*, std::uint32_t flags) override
    {
        // Beyond the barrier, the others would miss what a stopped work-item hasn't done.
        abandoned_ = stopped_;
        if (listener_ && !abandoned_)
            listener_->release((flags & CLK_LOCAL_MEM_FENCE) != 0,
                               (flags & CLK_GLOBAL_MEM_FENCE) != 0);
    }

    void instructionExecuted(const WorkItem* item, const llvm::Instruction* instruction,
                             const oclgrind::TypedValue& result) override
    {
        if (!listener_)
            return;
        if (abandoned_)
            return stop(*item);
        if (item != item_) {
            const oclgrind::Size3 id = item->getLocalID();
            const oclgrind::Size3 size = launch_->getLocalSize();
            item_ = item;
            index_ = static_cast<std::uint32_t>((id.z * size.y + id.y) * size.x + id.x);
        }
        const std::uint64_t cost = follower_->follow(*item, index_, *instruction, result);
        spent_ += cost;
        itemSpent_[index_] += cost;
        // However much the first work-items take, each of the others gets its share. The last is
        // the likeliest to pass an array's end, and gets enough to reach its final store.
        const std::size_t shares =
            std::min(index_ + 1 == itemSpent_.size() ? 4 : SIZE_MAX, itemSpent_.size());
        if (spent_ > limit_ && itemSpent_[index_] * shares > limit_)
            stop(*item);
    }

    void memoryLoad(const Memory* memory, const WorkItem*, size_t address, size_t size) override
    {
        add({memory, address, size, AccessKind::Read});
    }

    void memoryStore(const Memory* memory, const WorkItem*, size_t address, size_t size,
                     const uint8_t*) override
    {
        add({memory, address, size, AccessKind::Write});
    }

    void memoryAtomicLoad(const Memory* memory, const WorkItem*, oclgrind::AtomicOp operation,
                          size_t address, size_t size) override
    {
        add({memory, address, size, AccessKind::Atomic, operation == oclgrind::AtomicCmpXchg});
    }

    void memoryLoad(const Memory* memory, const WorkGroup* group, size_t address,
                    size_t size) override
    {
        if (listener_ && !stopped_)
            follower_->copy({memory, address, size, AccessKind::Read}, group->getCurrentBarrier(),
                            nullptr);
    }

    void memoryStore(const Memory* memory, const WorkGroup* group, size_t address, size_t size,
                     const uint8_t* data) override
    {
        if (listener_ && !stopped_)
            follower_->copy({memory, address, size, AccessKind::Write}, group->getCurrentBarrier(),
                            data);
    }

    void log(oclgrind::MessageType, const char* message) override
    {
        if (!listener_)
            return;
        const WorkItem* item = launch_->getCurrentWorkItem();
        const WorkGroup* group = launch_->getCurrentWorkGroup();
        const int line = lineOf(item    ? item->getCurrentInstruction()
                                : group ? group->getCurrentBarrier()
                                        : nullptr);
        const auto [first, rest] = llvm::StringRef(message).split('\n');
        if (first.contains("FATAL ERROR"))
            listener_->fail(line, rest.split('\n').first.trim().str());
        else if (!stopped_ && (first.contains("async copy") || first.contains("event")))
            listener_->misuseCopy({.line = line});
    }

private:
    void add(const LaunchFollower::Event& event)
    {
        if (listener_ && !abandoned_)
            follower_->add(event);
    }

    void queueNextGroup()
    {
        if (const std::optional<std::uint64_t> group = listener_->nextGroup())
            launch_->m_workGroups.emplace_back(*group, launch_->getNumGroups());
    }

    void stop(const WorkItem& item)
    {
        if (item.getState() != WorkItem::READY)
            return;
        stopped_ = true;
        auto& changed = const_cast<WorkItem&>(item);
        changed.m_state = WorkItem::FINISHED;
        changed.m_workGroup->notifyFinished(&changed);
    }

    SimulationListener* listener_ = nullptr; ///< null unless a launch is being followed
    oclgrind::KernelInvocation* launch_ = nullptr;
    std::optional<LaunchFollower> follower_;

    // Of the current work-group.
    std::uint64_t limit_ = 0;
    std::uint64_t spent_ = 0;
    std::vector<std::uint64_t> itemSpent_;
    bool stopped_ = false;
    bool abandoned_ = false;
    const WorkItem* item_ = nullptr;
    std::uint32_t index_ = 0;
};

} // namespace

extern "C" {

[[gnu::visibility("default")]] void initializePlugins(oclgrind::Context* context)
{
    for (const auto& [plugin, owned] : context->m_plugins)
        if (owned)
            delete plugin;
    context->m_plugins = {{new Plugin(context), false}};
}

[[gnu::visibility("default")]] void releasePlugins(oclgrind::Context* context)
{
    delete context->m_plugins.front().first;
    context->m_plugins.clear();
}

[[gnu::visibility("default")]] void kernelpadListen(SimulationListener* listener)
{
    nextListener = listener;
}
}

} // namespace kernelpad::oclgrind_plugin
