#include <kernelpad/notebook/operations/parts.h>

#include <fmt/core.h>

namespace kernelpad {

OperationInfo describeSort()
{
    using enum OperandInfo::Use;
    using enum DType;
    const OperandInfo order{"order", WriteIfWanted,
                            "Optional: for each element of the result, its index in the source.",
                            sameShape, [](const OperationCall&) { return UInt32; }};
    const auto plainKernel = [](const OperationCall& call) {
        return PlainKernel{
            fmt::format("{}#define ORDER {:d}\n", defineElement(call.src.dtype),
                        call.hasOptionalResult),
            {"64"},
            {{"size", call.size()}, {"descending", call.either("descending", "1", "0"), Int32}},
            {"64"}};
    };
    const auto guesses = [](DType, std::size_t) {
        return std::vector<OptionGuess>{{}, {{"descending", "True"}}};
    };
    return {.name = "sort",
            .title = "Sort",
            .summary = "Puts the elements in order. Equal ones keep theirs, and NaNs come last.",
            .args = {{"src", Read, "The elements, along one axis."},
                     {"dest", Write, "The same elements in order.", sameShape},
                     order},
            .options = {{"descending", "Descending", OptionInfo::Kind::Flag, "False",
                         "Whether the greatest comes first."}},
            .dtypes = {Int32, UInt32, Int64, UInt64, Float32, Float64},
            .fewestAxes = 1,
            .mostAxes = 1,
            .plainKernel = plainKernel,
            .guesses = guesses};
}

} // namespace kernelpad
