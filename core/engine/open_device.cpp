#include <kernelpad/engine/open_device.h>

#include <algorithm>

namespace kernelpad {

std::pair<Program, bool> OpenDevice::build(AssembledSource source, BuildReport report)
{
    constexpr std::size_t kept = 8;
    for (const auto& [program, reported] : programs_)
        if (program.source() == source && (reported == report || reported == BuildReport::Full))
            return {program, true};
    programs_.emplace_front(Program(queue_.context(), std::move(source), report), report);
    if (programs_.size() > kept)
        programs_.pop_back();
    return {programs_.front().first, false};
}

std::vector<GuardedBuffer> OpenDevice::buffers(const std::vector<std::size_t>& sizes)
{
    std::vector<std::optional<GuardedBuffer>> reused;
    for (const std::size_t size : sizes) {
        reused.emplace_back();
        const auto old = std::ranges::find(buffers_, size, &GuardedBuffer::size);
        if (old != buffers_.end()) {
            reused.back() = *old;
            buffers_.erase(old);
        }
    }
    buffers_.clear(); // before allocating, so that old and new needn't fit together
    for (std::size_t i = 0; i < sizes.size(); ++i)
        buffers_.push_back(reused[i] ? *reused[i] : GuardedBuffer(queue_.context(), sizes[i]));
    return buffers_;
}

} // namespace kernelpad
