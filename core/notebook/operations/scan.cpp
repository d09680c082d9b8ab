#include <kernelpad/notebook/operations/parts.h>

namespace kernelpad {

OperationInfo describeScan()
{
    using enum OperandInfo::Use;
    std::vector<OptionInfo> options = combineOptions(
        "OpenCL C that joins an earlier element a and a later one b, in any grouping.",
        "OpenCL C for the value that an exclusive scan starts with.");
    options.insert(options.end() - 1, {"exclusive", "Exclusive", OptionInfo::Kind::Flag, "False",
                                       "Whether each result leaves out its own element."});
    const auto plainKernel = [](const OperationCall& call) {
        const std::string columns = call.length(call.src.shape.size() - 1);
        return PlainKernel{defineCombination(call),
                           {call.size() + " // max(" + columns + ", 1)"},
                           {{"columns", columns},
                            {"exclusive", call.either("exclusive", "1", "0"), DType::Int32}}};
    };
    const auto guesses = [](DType, std::size_t) {
        return std::vector<OptionGuess>{
            {}, {{"exclusive", "True"}}, {{"combine", "max(a, b)"}}, {{"combine", "min(a, b)"}}};
    };
    return {.name = "scan",
            .title = "Scan",
            .summary =
                "Gives the running totals along the last axis, such as sums or maxima so far.",
            .args = {{"src", Read, "The elements."},
                     {"dest", Write, "The result, of the same shape.", sameShape, combinedType}},
            .options = options,
            .fewestAxes = 1,
            .flops = flopsOfAddition,
            .plainKernel = plainKernel,
            .guesses = guesses};
}

} // namespace kernelpad
