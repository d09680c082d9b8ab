#include <kernelpad/notebook/operations/parts.h>

#include <fmt/core.h>

namespace kernelpad {

OperationInfo describeSelect()
{
    using enum OperandInfo::Use;
    const OperandInfo count{"count", Write, "How many were kept: one uint64.",
                            [](const OperationCall&) { return std::vector<std::string>{"1"}; },
                            [](const OperationCall&) { return DType::UInt64; }};
    const OptionInfo keep{
        .name = "keep",
        .label = "Keep",
        .kind = OptionInfo::Kind::Code,
        .fallback = "x != 0",
        .help = "OpenCL C that is true for each element x to keep.",
        .suggestions = {"x != 0", "x > 0", "x % 2 == 0", "!isnan(x)"},
        .advice = " It is a test of the {} value x, such as x > 0.",
        .starter = [](DType src) -> std::string { return isComplex(src) ? "any(x != 0)" : ""; }};
    const auto plainKernel = [](const OperationCall& call) {
        return PlainKernel{fmt::format("#define Element {}\n{}", openClName(call.src.dtype),
                                       defineFunction(call, "bool is_kept(Element x)", "keep")),
                           {"1"},
                           {{"size", call.size()}},
                           {},
                           "select_kept"};
    };
    const auto guesses = [](DType src, std::size_t) {
        std::vector<OptionGuess> all;
        for (const char* test : {"x != 0", "x > 0", "x < 0", isInteger(src) ? "x & 1" : "x > 0.5f",
                                 isInteger(src) ? "!(x & 1)" : "x < 0.5f"})
            all.push_back({{"keep", test}});
        return all;
    };
    return {.name = "select",
            .title = "Select",
            .summary = "Keeps the elements that pass a test, in their order and with no gaps.",
            .args = {{"src", Read, "The elements, along one axis."},
                     {"dest", WriteStart, "As long as the source, with the kept elements first.",
                      sameShape},
                     count},
            .options = {keep, extraCodeOption()},
            .fewestAxes = 1,
            .mostAxes = 1,
            .plainKernel = plainKernel,
            .guesses = guesses};
}

} // namespace kernelpad
