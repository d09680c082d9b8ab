#include <kernelpad/model/system/processes.h>
#include <kernelpad/model/system/system.h>

#include <fmt/core.h>

#include <csignal>

#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kernelpad {

std::optional<std::filesystem::path> carriedCopyOf(const std::filesystem::path& systemFile)
{
    // The simulator can be loaded by another program, so its own file counts, not the process's.
    static const std::filesystem::path folder = [] {
        Dl_info own{};
        link_map* file = nullptr;
        dladdr1(reinterpret_cast<void*>(&carriedCopyOf), &own, reinterpret_cast<void**>(&file),
                RTLD_DL_LINKMAP);
        return file && *file->l_name != 0 ? std::filesystem::path(file->l_name).parent_path()
                                          : ownFolder();
    }();
    const std::filesystem::path copy = folder / "carried" / systemFile.relative_path();
    std::error_code unknown;
    return exists(copy, unknown) ? std::optional(copy) : std::nullopt;
}

std::string libraryFileName(std::string_view name)
{
    return fmt::format("lib{}.so", name);
}

std::filesystem::path userCacheFolder()
{
    const auto folder = [](const char* variable) {
        const char* value = std::getenv(variable);
        return std::filesystem::path(value ? value : "");
    };
    if (std::filesystem::path cache = folder("XDG_CACHE_HOME"); cache.is_absolute())
        return cache;
    return folder("HOME").empty() ? "" : folder("HOME") / ".cache";
}

std::string stampOf(const std::filesystem::path& path)
{
    // The time of the last change of status is the one date that no program can set.
    struct stat facts {};
    if (stat(path.c_str(), &facts) != 0)
        return {};
    return fmt::format("{} {} {} {}.{} {}.{}", facts.st_dev, facts.st_ino, facts.st_size,
                       facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec, facts.st_ctim.tv_sec,
                       facts.st_ctim.tv_nsec);
}

bool inputIsTerminal()
{
    return isatty(STDIN_FILENO) != 0;
}

std::string describeSignal(int signal)
{
    switch (signal) {
    case SIGSEGV:
        return "a bad memory access (SIGSEGV)";
    case SIGBUS:
        return "a bad memory access (SIGBUS)";
    case SIGABRT:
        return "an abort (SIGABRT)";
    case SIGFPE:
        return "an arithmetic fault (SIGFPE)";
    case SIGILL:
    case SIGTRAP:
        return "an illegal instruction, which compilers put where behaviour is undefined";
    case SIGKILL:
        return "a kill from outside (SIGKILL), as when memory runs out";
    default:
        return fmt::format("signal {}", signal);
    }
}

} // namespace kernelpad
