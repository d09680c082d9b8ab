#include <kernelpad/model/source/identity.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/notebook/operations/parts.h>
#include <kernelpad/notebook/problem.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

void verifyIdentity(const OperationLaunch& launch)
{
    const std::string fault =
        faultOfIdentity(launch.option<std::string>("identity"), launch.src().dtype);
    if (!fault.empty())
        refuseArgument(fmt::format("It doesn't fit '{}': {}", launch.arrays.front(), fault));
}

/// A line break lets the user's text end in a comment.
std::string functionReturning(std::string_view heading, const std::string& text)
{
    return fmt::format("{} {{ return {}{}; }}\n", heading, text,
                       text.find("//") == std::string::npos ? "" : "\n");
}

} // namespace

OptionInfo columnsOption()
{
    return {"columns", "Columns", OptionInfo::Kind::Columns, "",
            "The first column to use, and the one after the last."};
}

PlainKernel kernelOverRows(const OperationCall& call, std::string prelude)
{
    const Setting* range = findSetting(call.step.as<OperationStep>()->options, "columns");
    const bool given = range && range->items.size() == 2;
    return {std::move(prelude),
            {call.rows()},
            {{"columns", call.columns()},
             {"first", given ? range->items[0].text : "0"},
             {"end", given ? range->items[1].text : call.columns()}}};
}

std::string defineElement(DType dtype)
{
    return fmt::format("#define Element {}\n",
                       dtype == DType::Float16 ? "ushort" : openClName(dtype));
}

OptionInfo extraCodeOption()
{
    return {"extra_code", "Extra code", OptionInfo::Kind::Functions, "",
            "OpenCL C functions for the other options to call."};
}

std::vector<OptionInfo> combineOptions(std::string combineHelp, std::string identityHelp)
{
    const OptionInfo combine{
        .name = "combine",
        .label = "Combine",
        .kind = OptionInfo::Kind::Code,
        .fallback = "a + b",
        .help = std::move(combineHelp),
        .suggestions = {"a + b", "a * b", "max(a, b)", "min(a, b)", "hypot(a, b)"},
        .advice = " It is an expression of the {} values a and b, such as a + b."};
    const OptionInfo identity{
        .name = "identity",
        .label = "Identity",
        .kind = OptionInfo::Kind::Code,
        .help = std::move(identityHelp) + " Left empty, the usual ones are tried.",
        .suggestions = {"0", "1", "-INFINITY", "INFINITY", "INT_MIN", "INT_MAX"},
        .verify = verifyIdentity};
    return {combine, identity, extraCodeOption()};
}

DType combinedType(const OperationCall& call)
{
    const DType own = call.src.dtype;
    const bool suits =
        call.dtype == own || (call.dtype && isInteger(own) && isInteger(*call.dtype) &&
                              itemSize(*call.dtype) > itemSize(own));
    return suits ? *call.dtype : reductionType(call.option("combine"), own);
}

std::string defineFunction(const OperationCall& call, std::string_view heading,
                           const std::string& option)
{
    ProgramSource extra{.onlyHeaders = std::vector<std::filesystem::path>()};
    extra.addText(call.option("extra_code"));
    return fmt::format(
        "{}{}\n{}",
        call.src.dtype == DType::Float16 ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "",
        assemble(extra).text, functionReturning(heading, call.option(option)));
}

std::string defineCombination(const OperationCall& call)
{
    const DType dtype = call.dtype.value_or(call.src.dtype);
    const std::string identity = call.option("identity");
    const FoundIdentity start = identity.empty()
                                    ? findIdentity(call.option("combine"), "combine_two", dtype)
                                    : FoundIdentity{{}, identity};
    return fmt::format("#define SourceElement {}\n#define Element {}\n{}{}{}",
                       openClName(call.src.dtype), openClName(dtype),
                       defineFunction(call, "Element combine_two(Element a, Element b)", "combine"),
                       start.helpers,
                       functionReturning("Element start_value(void)", start.expression));
}

std::vector<std::string> sameShape(const OperationCall& call)
{
    return call.lengths();
}

double flopsOfAddition(const OperationLaunch& launch)
{
    return isInteger(launch.src().dtype) ? 0 : isComplex(launch.src().dtype) ? 2 : 1;
}

} // namespace kernelpad
