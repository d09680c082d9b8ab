#include <kernelpad/intercept/drivers.h>
#include <kernelpad/intercept/hooks.h>
#include <kernelpad/intercept/registry.h>
#include <kernelpad/model/system/processes.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <sstream>

namespace kernelpad::intercept {
namespace {

using Finder = void* (*)(const char*);

/// A driver's table of functions, and a copy of it from before the hooks were added.
struct Table {
    const cl_icd_dispatch* address;
    cl_icd_dispatch real;
};

struct Drivers {
    std::vector<Finder> finders;
    std::vector<cl_platform_id> platforms;
};

/// The list is complete before the program has any OpenCL object, and so needs no lock.
std::deque<Table>& tables()
{
    static auto& all = *new std::deque<Table>(); // a program may call OpenCL while it exits
    return all;
}

cl_icd_dispatch* tableOf(const void* object)
{
    return *static_cast<cl_icd_dispatch* const*>(object);
}

/// The table of an older driver ends early.
std::size_t tableBytes(cl_platform_id platform)
{
    std::array<char, 1024> text{};
    tableOf(platform)->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, text.size() - 1,
                                         text.data(), nullptr);
    const std::string_view version = text.data();
    return version < "OpenCL 2"     ? offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties)
           : version < "OpenCL 2.1" ? offsetof(cl_icd_dispatch, clCloneKernel)
           : version < "OpenCL 3"   ? offsetof(cl_icd_dispatch, clCreateBufferWithProperties)
                                    : sizeof(cl_icd_dispatch);
}

cl_int CL_API_CALL listPlatforms(cl_uint room, cl_platform_id* platforms, cl_uint* count);

void takeOver(cl_platform_id platform)
{
    cl_icd_dispatch* table = tableOf(platform);
    const std::size_t bytes = tableBytes(platform);
    if (std::ranges::count(tables(), table, &Table::address) > 0 ||
        !makeWritable({reinterpret_cast<std::byte*>(table), bytes}))
        return;
    cl_icd_dispatch& real = tables().emplace_back(Table{table, {}}).real;
    std::memcpy(&real, table, bytes);
    cl_icd_dispatch hooked = real;
    addHooks(hooked);
    // A newer driver marks these two, to have the loader keep a table of its own in place of this.
    hooked.clGetPlatformIDs = listPlatforms;
    hooked.clUnloadCompiler = []() -> cl_int { return CL_SUCCESS; };
    std::memcpy(table, &hooked, bytes);
}

Drivers loadDrivers()
{
    Drivers drivers;
    registry(); // makes the counters' files, which show that the program has used OpenCL
    std::istringstream libraries(setting(driversVariable));
    for (std::string library; std::getline(libraries, library);) {
        const auto find = reinterpret_cast<Finder>(
            functionOfLibrary(library.c_str(), "clGetExtensionFunctionAddress"));
        const auto list =
            find ? reinterpret_cast<decltype(&listPlatforms)>(find("clIcdGetPlatformIDsKHR"))
                 : nullptr;
        cl_uint count = 0;
        if (!list || std::ranges::count(drivers.finders, find) > 0 ||
            list(0, nullptr, &count) != CL_SUCCESS)
            continue;
        std::vector<cl_platform_id> platforms(count);
        if (list(count, platforms.data(), nullptr) != CL_SUCCESS)
            continue;
        drivers.finders.push_back(find);
        std::ranges::for_each(platforms, takeOver);
        drivers.platforms.insert(drivers.platforms.end(), platforms.begin(), platforms.end());
    }
    return drivers;
}

const Drivers& drivers()
{
    static const Drivers& all = *new Drivers(loadDrivers());
    return all;
}

cl_int CL_API_CALL listPlatforms(cl_uint room, cl_platform_id* platforms, cl_uint* count)
{
    const std::vector<cl_platform_id>& all = drivers().platforms;
    if (platforms)
        std::copy_n(all.begin(), std::min<std::size_t>(room, all.size()), platforms);
    if (count)
        *count = static_cast<cl_uint>(all.size());
    return all.empty() ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

cl_int CL_API_CALL describePlatform(cl_platform_id platform, cl_platform_info name,
                                    std::size_t room, void* value, std::size_t* size)
{
    return realOf(platform).clGetPlatformInfo(platform, name, room, value, size);
}

} // namespace

void* findDriverFunction(const char* name)
{
    const std::string_view wanted = name;
    if (wanted == "clIcdGetPlatformIDsKHR")
        return reinterpret_cast<void*>(listPlatforms);
    if (wanted == "clGetPlatformInfo")
        return reinterpret_cast<void*>(describePlatform);
    if (wanted.starts_with("clIcd"))
        return nullptr;
    for (const Finder find : drivers().finders)
        if (void* function = find(name))
            return function;
    return nullptr;
}

const cl_icd_dispatch& realOf(const void* object)
{
    const cl_icd_dispatch* address = tableOf(object);
    for (const Table& table : tables())
        if (table.address == address)
            return table.real;
    return *address;
}

} // namespace kernelpad::intercept
