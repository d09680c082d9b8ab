#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/parallel.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/system/memory.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <new>
#include <optional>

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace kernelpad {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// From a file whose lines each start with a key and a number.
std::optional<std::size_t> lookUp(const std::filesystem::path& file, std::string_view wanted)
{
    std::ifstream table(file);
    std::string key;
    for (std::size_t number = 0; table >> key >> number; table.ignore(64, '\n'))
        if (key == wanted)
            return number;
    return std::nullopt;
}

/// What is left under a control group's limit. Cached files don't count, since they give way.
std::size_t roomIn(const std::filesystem::path& group)
{
    std::size_t limit = 0;
    if (!(std::ifstream(group / "memory.max") >> limit))
        return unlimited;
    const std::size_t used = lookUp(group / "memory.stat", "anon").value_or(0) +
                             lookUp(group / "memory.stat", "shmem").value_or(0);
    return limit - std::min(used, limit);
}

} // namespace

std::size_t freeMemory(const std::filesystem::path& root)
{
    const std::optional<std::size_t> kibibytes = lookUp(root / "proc/meminfo", "MemAvailable:");
    std::size_t room = kibibytes ? *kibibytes * 1024 : unlimited;

    constexpr std::string_view mark = "0::/";
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (!line.starts_with(mark))
            continue;
        std::filesystem::path group = root / "sys/fs/cgroup";
        room = std::min(room, roomIn(group));
        for (const std::filesystem::path& inner : std::filesystem::path(line.substr(mark.size())))
            room = std::min(room, roomIn(group /= inner));
    }
    return room;
}

void requireFreeMemory(std::size_t size, std::string_view what)
{
    constexpr std::size_t notWorthAsking = 16 << 20;
    if (size <= notWorthAsking)
        return;
    if (const std::size_t available = freeMemory(); size > available)
        throw inputError("{} needs {}, and this computer has {} of memory free.", what,
                         formatBytes(size), formatBytes(available));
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

void returnLargeBlocks()
{
    constexpr int large = 4 << 20;
    mallopt(M_MMAP_THRESHOLD, large);
    mallopt(M_TRIM_THRESHOLD, large);
}

void touchPages(std::span<std::byte> memory)
{
    constexpr std::size_t share = 4 << 20;
    const auto page = static_cast<std::size_t>(getpagesize());
    const ProgressWatch unwatched({});
    runInParallel(divUp(memory.size(), share), [&](std::size_t task) {
        for (std::size_t at = task * share; at < std::min((task + 1) * share, memory.size());
             at += page)
            memory[at] = {};
    });
}

void discardPages(std::span<std::byte> memory)
{
    const auto page = static_cast<std::size_t>(getpagesize());
    void* first = memory.data();
    if (std::size_t size = memory.size(); std::align(page, page, first, size))
        madvise(first, size / page * page, MADV_DONTNEED);
}

std::error_code reserveFile(int descriptor, std::size_t size)
{
    return {posix_fallocate(descriptor, 0, static_cast<off_t>(size)), std::generic_category()};
}

void makeReadOnly(std::span<const std::byte> mapping)
{
    mprotect(const_cast<std::byte*>(mapping.data()), mapping.size(), PROT_READ);
}

} // namespace kernelpad
