#include <kernelpad/notebook/operations/parts.h>

namespace kernelpad {

OperationInfo describeTranspose()
{
    using enum OperandInfo::Use;
    const auto shape = [](const OperationCall& call) {
        return std::vector{call.columns(), call.rows()};
    };
    const auto plainKernel = [](const OperationCall& call) {
        return PlainKernel{defineElement(call.src.dtype), {call.columns(), call.rows()}};
    };
    return {.name = "transpose",
            .title = "Transpose",
            .summary = "Turns the rows of a matrix into columns.",
            .args = {{"src", Read, "A matrix of shape (rows, columns)."},
                     {"dest", Write, "The result, of shape (columns, rows).", shape}},
            .fewestAxes = 2,
            .mostAxes = 2,
            .plainKernel = plainKernel};
}

} // namespace kernelpad
