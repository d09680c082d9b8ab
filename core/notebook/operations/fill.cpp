#include <kernelpad/notebook/operations/parts.h>

namespace kernelpad {

OperationInfo describeFill()
{
    using enum OperandInfo::Use;
    const auto plainKernel = [](const OperationCall& call) {
        const DType dtype = call.src.dtype;
        const std::string value = call.option("value");
        return PlainKernel{defineElement(dtype),
                           {call.size()},
                           {{"value", isComplex(dtype) ? '(' + value + ") + 0j" : value, dtype}}};
    };
    return {.name = "fill",
            .title = "Fill",
            .summary = "Sets every element of an array to one value.",
            .args = {{"data", Write, "The array to fill."}},
            .options = {{"value", "Value", OptionInfo::Kind::Element, "0",
                         "What every element becomes."}},
            .plainKernel = plainKernel};
}

} // namespace kernelpad
