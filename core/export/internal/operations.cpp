// Built-in operations as the plain kernels of resources/export, which give the same results as the
// tuned ones of kernels/ and can be read in a minute.

#include <kernelpad/export/internal/support.h>
#include <kernelpad/export/internal/writer.h>
#include <kernelpad/model/identity.h>
#include <kernelpad/model/source.h>
#include <kernelpad/model/text.h>
#include <kernelpad/notebook/operations.h>

namespace kernelpad::host {
namespace {

const ArrayResult& operand(const Step& step, const OperandInfo& argument,
                           const std::vector<ArrayResult>& arrays)
{
    const ArrayResult* array = findNamed(arrays, arrayFor(step, argument));
    if (!array)
        throw Error(ErrorKind::Argument,
                    fmt::format("The argument '{}' needs an array.", argument.name));
    return *array;
}

std::string lengthOf(const ArrayResult& array, std::size_t axis)
{
    return fmt::format("{}.shape{}", array.name, axis);
}

/// An array of one axis is one row.
std::pair<std::string, std::string> rowsAndColumns(const ArrayResult& array)
{
    if (array.shape.size() < 2)
        return {"1", array.name + ".size"};
    return {lengthOf(array, 0), lengthOf(array, 1)};
}

std::string option(const Step& step, const std::string& name)
{
    const Setting* given = findSetting(step.options, name);
    return given && !trim(given->text).empty()
               ? given->text
               : findNamed(findOperation(step.op)->options, name)->fallback;
}

std::string reductionCode(const Step& step, DType dtype)
{
    std::string identity = option(step, "identity");
    for (const auto& [word, spelling] : {std::pair("inf", "INFINITY"),
                                         {"-inf", "-INFINITY"},
                                         {"nan", "NAN"},
                                         {"True", "1"},
                                         {"False", "0"}})
        identity = identity == word ? spelling : identity;
    const FoundIdentity start = identity.empty()
                                    ? findIdentity(option(step, "combine"), "combine_two", dtype)
                                    : FoundIdentity{{}, identity};
    ProgramSource extra{.onlyHeaders = std::vector<std::filesystem::path>()};
    extra.addText(option(step, "extra_code"));
    // A line break lets the user's text end in a comment.
    const auto body = [](const std::string& text) {
        return text.find("//") == std::string::npos ? text : text + '\n';
    };
    return fmt::format(
        "{}{}\nElement combine_two(Element a, Element b) {{ return {}; }}\n"
        "{}Element start_value(void) {{ return {}; }}\n",
        dtype == DType::Float16 ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "",
        assemble(extra).text, body(option(step, "combine")), start.helpers, body(start.expression));
}

} // namespace

std::optional<PlainKernel> plainKernel(const Step& step, const std::vector<ArrayResult>& arrays,
                                       const std::function<bool(const std::string&)>& isTrue)
{
    const std::string text = resource(step.op + ".cl");
    if (text.empty())
        return std::nullopt;
    const OperationInfo& operation = *findOperation(step.op);
    const ArrayResult& src = operand(step, operation.args.front(), arrays);
    const ArrayResult& dest = operand(step, operation.args.back(), arrays);
    const auto [rows, columns] = rowsAndColumns(src);
    const bool complex = isComplex(src.dtype);

    PlainKernel kernel{.signature = {.name = step.op}};
    for (const OperandInfo& argument : operation.args) {
        kernel.signature.args.push_back({.name = argument.name,
                                         .kind = KernelArgument::Kind::Pointer,
                                         .space = AddressSpace::Global,
                                         .writable = &argument == &operation.args.back()});
        kernel.step.args.push_back({.key = argument.name, .text = arrayFor(step, argument)});
    }
    const auto number = [&](const std::string& name, const std::string& value,
                            DType dtype = DType::UInt64, std::size_t lanes = 1) {
        kernel.signature.args.push_back(
            {.name = name,
             .type = {TypeLayout::Kind::Number, lanes * itemSize(dtype), dtype, lanes}});
        kernel.step.args.push_back({.key = name, .text = value});
    };

    // Moving halves needs no arithmetic, which many devices lack for them.
    const bool asBits = src.dtype == DType::Float16 && step.op != "hreduce";
    kernel.source =
        step.op == "hreduce"
            ? fmt::format("#define SourceElement {}\n#define Element {}\n", openClName(src.dtype),
                          openClName(dest.dtype))
            : fmt::format("#define Element {}\n", asBits ? "ushort" : openClName(src.dtype));
    if (step.op == "fill") {
        kernel.step.global = {src.name + ".size"};
        if (complex)
            number("value", '(' + option(step, "value") + ") + 0j",
                   src.dtype == DType::Complex64 ? DType::Float32 : DType::Float64, 2);
        else
            number("value", option(step, "value"),
                   src.dtype == DType::Bool ? DType::UInt8 : src.dtype);
    } else if (step.op == "transpose") {
        kernel.step.global = {columns, rows};
    } else if (step.op == "masked_sum") {
        kernel.step.global = {columns};
        number("rows", rows);
        kernel.source +=
            fmt::format("#define Result {}\n#define TERM(x) {}\n", openClName(dest.dtype),
                        !isTrue(option(step, "amplitudes")) ? "(x)"
                        : complex                           ? "hypot((x).s0, (x).s1)"
                                                            : "fabs(x)");
    } else {
        const Setting* range = findSetting(step.options, "columns");
        const bool given = range && range->items.size() == 2;
        kernel.step.global = {rows};
        number("columns", columns);
        number("first", given ? range->items[0].text : "0");
        number("end", given ? range->items[1].text : columns);
        kernel.source +=
            step.op == "hreduce"
                ? reductionCode(step, dest.dtype)
                : fmt::format("#define VALUE(x) {}\n", complex ? "hypot((x).s0, (x).s1)" : "(x)");
    }
    kernel.source += '\n' + text;
    return kernel;
}

std::vector<std::string> resultShape(const Step& step, const std::vector<ArrayResult>& arrays)
{
    const OperationInfo& operation = *findOperation(step.op);
    const ArrayResult& src = operand(step, operation.args.front(), arrays);
    const auto [rows, columns] = rowsAndColumns(src);
    if (step.op != "fft") {
        const std::map<std::string, std::vector<std::string>> shapes{{"transpose", {columns, rows}},
                                                                     {"hreduce", {rows}},
                                                                     {"masked_sum", {columns}},
                                                                     {"percentile5", {"5", rows}}};
        return shapes.contains(step.op) ? shapes.at(step.op) : std::vector<std::string>();
    }
    std::vector<std::string> shape;
    for (std::size_t axis = 0; axis < src.shape.size(); ++axis)
        shape.push_back(lengthOf(src, axis));
    if (src.shape.back() == 0)
        return shape;
    if (!isComplex(src.dtype))
        shape.back() += " // 2 + 1";
    else if (!isComplex(operand(step, operation.args.back(), arrays).dtype) && src.shape.back() > 1)
        shape.back() += " * 2 - 2";
    return shape;
}

} // namespace kernelpad::host
