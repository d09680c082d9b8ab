#pragma once

#include <kernelpad/model/basics/error.h>

#include <fmt/core.h>

namespace kernelpad {

/// Throws an Input error. The arguments are those of fmt::format.
template <typename... Values>
[[noreturn]] void refuseInput(fmt::format_string<Values...> message, Values&&... values)
{
    throw Error(ErrorKind::Input, fmt::format(message, std::forward<Values>(values)...));
}

} // namespace kernelpad
