#include <kernelpad/notebook/operations/parts.h>

#include <fmt/core.h>

namespace kernelpad {

OperationInfo describeMaskedSum()
{
    using enum OperandInfo::Use;
    const OperandInfo mask{"mask", Read, "One float32 weight for each row.",
                           [](const OperationCall& call) { return std::vector{call.rows()}; },
                           [](const OperationCall&) { return DType::Float32; }};
    const OperandInfo dest{"dest", Write, "The result: one element for each column.",
                           [](const OperationCall& call) { return std::vector{call.columns()}; },
                           [](const OperationCall& call) {
                               const bool staysComplex =
                                   isComplex(call.src.dtype) && !call.holds("amplitudes");
                               return staysComplex ? DType::Complex64 : DType::Float32;
                           }};
    const auto flops = [](const OperationLaunch& launch) {
        return !isComplex(launch.src().dtype) ? 2.0 : launch.option<bool>("amplitudes") ? 6.0 : 4.0;
    };
    const auto plainKernel = [](const OperationCall& call) {
        const char* term = !isComplex(call.src.dtype) ? "(amplitudes ? fabs(x) : (x))"
                           : isComplex(*call.dtype)   ? "(x)"
                                                      : "hypot((x).s0, (x).s1)";
        return PlainKernel{
            fmt::format("{}#define Result {}\n#define TERM(x) {}\n", defineElement(call.src.dtype),
                        openClName(*call.dtype), term),
            {call.columns()},
            {{"rows", call.rows()},
             {"amplitudes", '(' + call.option("amplitudes") + ") != 0", DType::Int32}}};
    };
    return {.name = "masked_sum",
            .title = "Masked Sum",
            .summary = "Adds up each column, with a weight for each row.",
            .args = {{"src", Read, "A float32 or complex64 matrix."}, mask, dest},
            .options = {{"amplitudes", "Amplitudes", OptionInfo::Kind::Flag, "False",
                         "Whether to add up magnitudes in place of the values."}},
            .dtypes = {DType::Float32, DType::Complex64},
            .fewestAxes = 2,
            .mostAxes = 2,
            .flops = flops,
            .plainKernel = plainKernel};
}

} // namespace kernelpad
