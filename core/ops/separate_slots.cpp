#include <kernelpad/ops/separate_slots.h>

#include <fmt/core.h>

namespace kernelpad {

void requireSeparate(const Operation& operation, std::string_view input, std::string_view output)
{
    cl_mem memory = operation.slot(input).buffer().handle();
    if (memory && memory == operation.slot(output).buffer().handle())
        throw Error(ErrorKind::Argument,
                    fmt::format("Operation '{0}' can't work in place, and '{1}' and '{2}' are the "
                                "same memory. Give '{2}' an array of its own.",
                                operation.name(), input, output));
}

} // namespace kernelpad
