#pragma once

#include <kernelpad/compute/handle.h>
#include <kernelpad/model/devices/cl_status.h>

#include <string>
#include <vector>

namespace kernelpad {

/// Throws `statusError(status, action)` unless the call succeeded.
inline void checkStatus(cl_int status, std::string_view action)
{
    if (status != CL_SUCCESS) [[unlikely]]
        throw statusError(status, action);
}

namespace detail {

/// Calls a clCreate… function with these arguments and a place for its status, and checks that.
template <typename Create, typename... Args>
auto createHandle(std::string_view action, Create create, Args... args)
{
    cl_int status = CL_SUCCESS;
    auto* raw = create(args..., &status);
    checkStatus(status, action);
    return Handle<decltype(raw)>::adopt(raw);
}

/// The answer of a clGet…Info function: `queryValue<cl_uint>(clGetKernelInfo, kernel, name)`.
template <typename T, typename Getter, typename... Keys>
T queryValue(Getter getter, Keys... keys)
{
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): many answers are handles, which are pointers
    checkStatus(getter(keys..., sizeof(T), &value, nullptr), "Asking the driver about an object");
    return value;
}

/// As `queryValue`, but zero if the driver refuses.
template <typename T, typename Getter, typename... Keys>
T queryOrZero(Getter getter, Keys... keys)
{
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    return getter(keys..., sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

template <typename T, typename Getter, typename... Keys>
std::vector<T> queryList(Getter getter, Keys... keys)
{
    std::size_t size = 0;
    checkStatus(getter(keys..., 0, nullptr, &size), "Asking the driver about an object");
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    std::vector<T> values(size / sizeof(T));
    if (!values.empty())
        checkStatus(getter(keys..., size, values.data(), nullptr),
                    "Asking the driver about an object");
    return values;
}

/// Without the terminating null.
template <typename Getter, typename... Keys>
std::string queryText(Getter getter, Keys... keys)
{
    std::vector<char> text = queryList<char>(getter, keys...);
    text.push_back('\0');
    return text.data();
}

} // namespace detail
} // namespace kernelpad
