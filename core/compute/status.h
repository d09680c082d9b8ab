#pragma once

#include <kernelpad/compute/opencl.h>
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

/// The answer of a clGet…Info function: `queryValue<cl_uint>(clGetKernelInfo, kernel, name)`.
template <typename T, typename Getter, typename... Keys>
T queryValue(Getter getter, Keys... keys)
{
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): many answers are handles, which are pointers
    checkStatus(getter(keys..., sizeof(T), &value, nullptr), "Asking the driver about an object");
    return value;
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
