#include <kernelpad/engine/timing_aids.h>
#include <kernelpad/model/basics/built_in_files.h>
#include <kernelpad/model/devices/device_filter.h>

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::size_t lineBytes = 64;

Program aids(const Queue& queue)
{
    return {queue.context(), findBuiltInFile("timing.cl")->text};
}

/// Drivers understate their caches: one says 4 MiB of a chip that has 50 MB.
std::size_t ballastBytes(const DeviceInfo& device)
{
    const std::uint64_t bytes = std::max<std::uint64_t>(
        256 << 20, 2 * numericProperty(device, "CL_DEVICE_GLOBAL_MEM_CACHE_SIZE").value_or(0));
    constexpr std::uint64_t whole = 256 * lineBytes;
    return std::max(std::min({bytes, device.maxAllocSize, device.globalMemSize / 8}) / whole,
                    std::uint64_t{1}) *
           whole;
}

} // namespace

CacheEvictor::CacheEvictor(Queue queue)
    : queue_(std::move(queue)), ballast_(queue_.context(), ballastBytes(queue_.device().info())),
      never_(queue_.context(), 4), kernel_(aids(queue_), "evict")
{
    queue_.zero(ballast_);
    kernel_.setArg(0, ballast_);
    kernel_.setArg(1, never_);
}

void CacheEvictor::evict()
{
    kernel_.launch(queue_, {.global = {ballast_.size() / lineBytes}}).wait();
}

QueueHolder::QueueHolder(Queue queue)
    : queue_(std::move(queue)), never_(queue_.context(), 4), kernel_(aids(queue_), "hold")
{
    kernel_.setArg(0, 0.5F);
    kernel_.setArg(1, never_);
    hold(); // a driver may compile at the first launch
    queue_.finish();
}

void QueueHolder::hold()
{
    kernel_.launch(queue_, {.global = {1}, .local = {1}});
}

} // namespace kernelpad
