#include <kernelpad/notebook/operations/parts.h>
#include <kernelpad/notebook/problem.h>

#include <fmt/core.h>

namespace kernelpad {

OperationInfo describePercentile5()
{
    using enum OperandInfo::Use;
    const OperandInfo dest{"dest", Write, "The result, of shape (5, rows).",
                           [](const OperationCall& call) {
                               return std::vector<std::string>{"5", call.rows()};
                           },
                           [](const OperationCall&) { return DType::Float32; }};
    OptionInfo columns = columnsOption();
    columns.verify = [](const OperationLaunch& launch) {
        const auto [first, end] = launch.option<ColumnSpan>("columns");
        if (const Shape& shape = launch.src().shape;
            first == end && (shape.size() == 1 || shape[0] > 0))
            refuseArgument(fmt::format(
                "'percentile5' needs at least one column, and there is none from {} up to {}.",
                first, end));
    };
    const auto plainKernel = [](const OperationCall& call) {
        const DType dtype = call.src.dtype;
        return kernelOverRows(call,
                              fmt::format("{}#define VALUE(x) {}\n", defineElement(dtype),
                                          isComplex(dtype) ? "hypot((x).s0, (x).s1)" : "(x)"));
    };
    return {.name = "percentile5",
            .title = "Five Percentiles",
            .summary = "Finds each row's minimum, maximum, lower and upper quartile, and median.",
            .args = {{"src", Read, "A float32 or complex64 matrix, or one row."}, dest},
            .options = {columns},
            .dtypes = {DType::Float32, DType::Complex64},
            .fewestAxes = 1,
            .mostAxes = 2,
            .plainKernel = plainKernel};
}

} // namespace kernelpad
