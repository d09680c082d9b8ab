#include <kernelpad/model/system/memory.h>
#include <kernelpad/model/system/processes.h>

#include <csignal>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace kernelpad {

void endWithParent()
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void sendOutputToErrors()
{
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

std::int64_t ownProcessId()
{
    return getpid();
}

std::filesystem::path ownFolder()
{
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
}

void interrupt(std::int64_t processId)
{
    if (processId > 0)
        kill(static_cast<pid_t>(processId), SIGINT);
}

void* functionOfLibrary(const char* library, const char* name)
{
    void* handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    return handle ? dlsym(handle, name) : nullptr;
}

bool makeWritable(std::span<const std::byte> memory)
{
    const std::size_t before =
        reinterpret_cast<std::uintptr_t>(memory.data()) % static_cast<std::size_t>(getpagesize());
    return mprotect(const_cast<std::byte*>(memory.data()) - before, before + memory.size(),
                    PROT_READ | PROT_WRITE) == 0;
}

std::atomic<std::uint64_t>* sharedCounter(const std::filesystem::path& file)
{
    using Counter = std::atomic<std::uint64_t>;
    const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return nullptr;
    const std::error_code failure = reserveFile(descriptor, sizeof(Counter));
    void* memory =
        failure ? MAP_FAILED
                : mmap(nullptr, sizeof(Counter), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    close(descriptor);
    return memory == MAP_FAILED ? nullptr : static_cast<Counter*>(memory);
}

} // namespace kernelpad
