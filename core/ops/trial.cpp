#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/random.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/ops/operation.h>
#include <kernelpad/ops/trial.h>

#include <cstring>

namespace kernelpad {

bool Trial::passes() const
{
    if (!operation || !isCorrect)
        throw usageError("A Trial needs both an operation and isCorrect.");
    operation->ensureAllBound();
    // As a float this is about -1.7e38, which no tolerance lets through; NaN slips past many.
    const std::array poison{std::byte{0xfe}};
    for (const std::string& name : outputs)
        operation->queue().fill(operation->slot(name).buffer(), poison);
    if (restore)
        restore(*operation);
    operation->run();
    operation->queue().finish();
    return isCorrect(*operation);
}

double Trial::seconds() const
{
    return operation->queue().timeKernels([this] { operation->run(); });
}

std::size_t tuningSide(const Context& context)
{
    const DeviceInfo& device = context.device().info();
    const std::uint64_t room = std::min(device.maxAllocSize / 4, device.globalMemSize / 16);
    // A CPU takes a hundred times as long over each byte, and states its cache truly.
    const bool lessWillDo =
        device.type == DeviceType::Cpu &&
        numericProperty(device, "CL_DEVICE_GLOBAL_MEM_CACHE_SIZE").value_or(0) <= 32 << 20;
    std::size_t side = lessWillDo ? 4096 : 8192;
    while (side > 64 && side * side * 4 > room)
        side /= 2;
    return side;
}

void setRandom(std::span<float> values, std::uint64_t seed)
{
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = static_cast<float>(static_cast<int>(splitMix(seed, i) >> 40)) * 0x1p-24F;
}

void setRandom(std::span<std::byte> bytes, std::uint64_t seed)
{
    const std::size_t words = bytes.size() / 8;
    for (std::size_t i = 0; i < words; ++i) {
        const std::uint64_t bits = splitMix(seed, i);
        std::memcpy(&bytes[i * 8], &bits, 8);
    }
    for (std::size_t i = words * 8; i < bytes.size(); ++i)
        bytes[i] = static_cast<std::byte>(splitMix(seed, i));
}

} // namespace kernelpad
