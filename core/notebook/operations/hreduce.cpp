#include <kernelpad/notebook/operations/parts.h>

namespace kernelpad {

OperationInfo describeHReduce()
{
    using enum OperandInfo::Use;
    std::vector<OptionInfo> options =
        combineOptions("OpenCL C that joins the elements a and b, in any order and grouping.",
                       "OpenCL C for the value that changes nothing when it is combined.");
    options.insert(options.end() - 1, columnsOption());
    const auto shape = [](const OperationCall& call) { return std::vector{call.rows()}; };
    const auto plainKernel = [](const OperationCall& call) {
        return kernelOverRows(call, defineCombination(call));
    };
    const auto guesses = [](DType, std::size_t) {
        return std::vector<OptionGuess>{{}, {{"combine", "max(a, b)"}}, {{"combine", "min(a, b)"}}};
    };
    return {.name = "hreduce",
            .title = "Row Reduction",
            .summary = "Combines the elements of each row into one, such as their sum or maximum.",
            .args = {{"src", Read, "A matrix, or one row."},
                     {"dest", Write, "The result: one element for each row.", shape, combinedType}},
            .options = options,
            .fewestAxes = 1,
            .mostAxes = 2,
            .flops = flopsOfAddition,
            .plainKernel = plainKernel,
            .guesses = guesses};
}

} // namespace kernelpad
