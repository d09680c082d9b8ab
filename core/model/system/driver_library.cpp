#include <kernelpad/model/system/driver_library.h>

#include <fmt/core.h>

#include <filesystem>

#include <dlfcn.h>

namespace kernelpad {
namespace {

/// A library of this name that came with a driver, as in a conda environment. Empty if there is
/// none.
std::filesystem::path libraryBeside(const std::filesystem::path& driver,
                                    const std::filesystem::path& name)
{
    std::error_code unreadable;
    for (const std::filesystem::path& folder :
         {driver.parent_path(), driver.parent_path().parent_path()})
        if (folder.is_absolute() && exists(folder / name, unreadable))
            return folder / name;
    return {};
}

std::string remedyFor(const std::string& library, const std::string& reason)
{
    if (const std::size_t end = reason.find(": version `"); end != std::string::npos) {
        const std::filesystem::path tooOld = reason.substr(0, end);
        const std::filesystem::path own = libraryBeside(library, tooOld.filename());
        if (!own.empty() && own != tooOld)
            return fmt::format(
                "It needs the newer library that came with it. Start Kernelpad with LD_PRELOAD={}",
                own.string());
    }
    if (reason.starts_with(library + ": cannot open"))
        return "Install the driver again, or remove the .icd file that names it.";
    if (reason.find(": cannot open") != std::string::npos)
        return "Install the library that it needs, or add its folder to LD_LIBRARY_PATH.";
    return "Install a version of the driver that was built for this system.";
}

} // namespace

std::string whyDriverWontLoad(const std::string& library)
{
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (!handle) {
        const std::string reason = dlerror();
        return fmt::format("It can't be loaded: {}. {}", reason, remedyFor(library, reason));
    }
    if (!dlsym(handle, "clGetExtensionFunctionAddress") && !dlsym(handle, "clIcdGetPlatformIDsKHR"))
        return "It loads, but it is no OpenCL driver: it lacks clGetExtensionFunctionAddress. "
               "Correct or remove the .icd file that names it.";
    return {};
}

} // namespace kernelpad
