#include <kernelpad/model/basics/error.h>

#include <array>

namespace kernelpad {

std::string_view errorKindName(ErrorKind kind)
{
    constexpr std::array names{"build",  "argument",  "launch",  "check", "overrun",
                               "crash",  "timeout",   "finding", "usage", "input",
                               "device", "cancelled", "python"};
    return names.at(static_cast<std::size_t>(kind));
}

} // namespace kernelpad
