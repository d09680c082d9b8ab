#pragma once

#include <kernelpad/model/basics/error.h>

#include <fmt/core.h>

// An Error of one of the common kinds, with a message that fmt fills in:
// `throw argumentError("The array has no axis {}.", axis);`

namespace kernelpad {

template <typename... Args>
Error argumentError(fmt::format_string<Args...> message, Args&&... args)
{
    return {ErrorKind::Argument, fmt::format(message, std::forward<Args>(args)...)};
}

template <typename... Args>
Error inputError(fmt::format_string<Args...> message, Args&&... args)
{
    return {ErrorKind::Input, fmt::format(message, std::forward<Args>(args)...)};
}

template <typename... Args>
Error deviceError(fmt::format_string<Args...> message, Args&&... args)
{
    return {ErrorKind::Device, fmt::format(message, std::forward<Args>(args)...)};
}

template <typename... Args>
Error usageError(fmt::format_string<Args...> message, Args&&... args)
{
    return {ErrorKind::Usage, fmt::format(message, std::forward<Args>(args)...)};
}

} // namespace kernelpad
