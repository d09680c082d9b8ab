#include <kernelpad/model/error.h>
#include <kernelpad/model/memory.h>
#include <kernelpad/model/units.h>

#include <fmt/core.h>

#include <fstream>
#include <limits>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace kernelpad {

std::size_t freeMemory()
{
    std::ifstream table("/proc/meminfo");
    std::string key;
    std::size_t kibibytes = 0;
    while (table >> key >> kibibytes) {
        if (key == "MemAvailable:")
            return kibibytes * 1024;
        table.ignore(64, '\n');
    }
    return std::numeric_limits<std::size_t>::max();
}

void requireFreeMemory(std::size_t size, std::string_view what)
{
    constexpr std::size_t notWorthAsking = 16 << 20;
    if (size <= notWorthAsking)
        return;
    if (const std::size_t available = freeMemory(); size > available)
        throw Error(ErrorKind::Input,
                    fmt::format("{} needs {}, and this computer has {} of memory free.", what,
                                formatBytes(size), formatBytes(available)));
}

std::shared_ptr<std::byte> allocateBlock(std::size_t size)
{
    constexpr std::size_t hugePage = 2 << 20;
    const bool large = size >= 2 * hugePage;
    const std::align_val_t alignment{large ? hugePage : 128};
    auto* block = static_cast<std::byte*>(::operator new(size, alignment));
#ifdef __linux__
    // Filling a large array costs more in page faults than in copying, unless the pages are huge.
    if (large)
        madvise(block, size, MADV_HUGEPAGE);
#endif
    return {block, [alignment](std::byte* first) { ::operator delete(first, alignment); }};
}

} // namespace kernelpad
