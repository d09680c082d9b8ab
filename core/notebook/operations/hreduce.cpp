#include <kernelpad/model/source/identity.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/notebook/problem.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

/// A declared dtype may be the source's own, or any wider integer.
DType reducedType(const OperationCall& call)
{
    const DType own = call.src.dtype;
    const bool suits =
        call.dtype == own || (call.dtype && isInteger(own) && isInteger(*call.dtype) &&
                              itemSize(*call.dtype) > itemSize(own));
    return suits ? *call.dtype : reductionType(call.option("combine"), own);
}

void verifyIdentity(const OperationLaunch& launch)
{
    const std::string fault =
        faultOfIdentity(launch.option<std::string>("identity"), launch.src().dtype);
    if (!fault.empty())
        refuseArgument(fmt::format("It doesn't fit '{}': {}", launch.arrays.front(), fault));
}

PlainKernel plainReduction(const OperationCall& call)
{
    const DType dtype = *call.dtype;
    const std::string identity = call.option("identity");
    const FoundIdentity start = identity.empty()
                                    ? findIdentity(call.option("combine"), "combine_two", dtype)
                                    : FoundIdentity{{}, identity};
    ProgramSource extra{.onlyHeaders = std::vector<std::filesystem::path>()};
    extra.addText(call.option("extra_code"));
    // A line break lets the user's text end in a comment.
    const auto body = [](const std::string& text) {
        return text.find("//") == std::string::npos ? text : text + '\n';
    };
    return kernelOverRows(
        call, fmt::format(
                  "#define SourceElement {}\n#define Element {}\n"
                  "{}{}\nElement combine_two(Element a, Element b) {{ return {}; }}\n"
                  "{}Element start_value(void) {{ return {}; }}\n",
                  openClName(call.src.dtype), openClName(dtype),
                  dtype == DType::Float16 ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "",
                  assemble(extra).text, body(call.option("combine")), start.helpers,
                  body(start.expression)));
}

} // namespace

OperationInfo describeHReduce()
{
    const auto shape = [](const OperationCall& call) { return std::vector{call.rows()}; };
    const auto flops = [](const OperationLaunch& launch) {
        return isInteger(launch.src().dtype) ? 0.0 : isComplex(launch.src().dtype) ? 2.0 : 1.0;
    };
    const OptionInfo combine{
        .name = "combine",
        .label = "Combine",
        .kind = OptionInfo::Kind::Code,
        .fallback = "a + b",
        .help = "OpenCL C that joins the elements a and b, in any order and grouping.",
        .suggestions = {"a + b", "a * b", "max(a, b)", "min(a, b)", "hypot(a, b)"},
        .advice = " It is an expression of the {} values a and b, such as a + b."};
    const OptionInfo identity{
        .name = "identity",
        .label = "Identity",
        .kind = OptionInfo::Kind::Code,
        .help = "OpenCL C for the value that changes nothing when it is combined. Left empty, the "
                "usual ones are tried.",
        .suggestions = {"0", "1", "-INFINITY", "INFINITY", "INT_MIN", "INT_MAX"},
        .verify = verifyIdentity};
    const OptionInfo extraCode{"extra_code", "Extra code", OptionInfo::Kind::Functions, "",
                               "OpenCL C functions for the other two to call."};
    return {.name = "hreduce",
            .title = "Row Reduction",
            .summary = "Combines the elements of each row into one, such as their sum or maximum.",
            .args = {{"src", "A matrix, or one row."},
                     {"dest", "The result: one element for each row.", shape, reducedType}},
            .options = {combine, identity, columnsOption(), extraCode},
            .fewestAxes = 1,
            .mostAxes = 2,
            .flops = flops,
            .plainKernel = plainReduction};
}

} // namespace kernelpad
