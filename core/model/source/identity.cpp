#include <kernelpad/model/source/identity.h>

#include <fmt/core.h>

#include <regex>
#include <vector>

namespace kernelpad {
namespace {

/// Whether the text is `a` and `b` with one of these operators between them.
bool joinsWith(std::string_view combineText, std::string_view operators)
{
    std::string text(combineText);
    std::erase_if(text, [](char c) { return c <= ' ' || c == '(' || c == ')'; });
    return text.size() == 3 && operators.find(text[1]) != std::string_view::npos &&
           ((text[0] == 'a' && text[2] == 'b') || (text[0] == 'b' && text[2] == 'a'));
}

std::vector<std::string> usualIdentities(DType dtype)
{
    if (isComplex(dtype))
        return {"0", "1", "1, 0", "INFINITY", "-INFINITY"};
    if (!isInteger(dtype))
        return {"0", "1", "INFINITY", "-INFINITY"};
    const auto highest = fmt::format("{:#x}UL", UINT64_MAX >> (65 - 8 * itemSize(dtype)));
    return {"0", "1", "-1", highest, '~' + highest};
}

} // namespace

FoundIdentity findIdentity(std::string_view combineText, std::string_view combineFunction,
                           DType dtype, bool isVector)
{
    if (joinsWith(combineText, "+"))
        return {{}, "0"};
    // Each value is one that the function has made, as it may give only some, such as 0 and 1.
    std::string agree = isInteger(dtype) ? "y == z" : "fabs(y - z) <= fabs(y) / 1024";
    if (isVector || isComplex(dtype))
        agree = "all(" + agree + ')';
    FoundIdentity found{fmt::format(
        R"(
// No identity was given, so the usual ones are tried.
bool leaves_alone(Element e, Element a, Element b)
{{
    const Element y = {0}(a, b), z = {0}(e, y);
    return {1};
}}

bool is_identity(Element e)
{{
    return leaves_alone(e, (Element)(3), (Element)(7)) && leaves_alone(e, (Element)(96), (Element)(100)) &&
           leaves_alone(e, (Element)(-5), (Element)(-7)) && leaves_alone(e, (Element)(0), (Element)(0)){2};
}}
)",
        combineFunction, agree,
        isInteger(dtype) ? " &&\n           leaves_alone(e, (Element)(-1), (Element)(-1))" : "")};
    for (const std::string& value : usualIdentities(dtype))
        found.expression += fmt::format("is_identity((Element)({0})) ? (Element)({0}) : ", value);
    found.expression += isInteger(dtype) ? "(Element)(0)" : "(Element)(NAN)";
    found.fits = "is_identity(" + found.expression + ')';
    return found;
}

DType reductionType(std::string_view combineText, DType dtype)
{
    if (!isInteger(dtype) || !joinsWith(combineText, "+*"))
        return dtype;
    return dtypeName(dtype).starts_with('u') ? DType::UInt64 : DType::Int64;
}

std::string faultOfIdentity(std::string_view code, DType dtype)
{
    static const std::regex tooLarge(R"(\b(INFINITY|NAN|HUGE_VALF?|MAXFLOAT|FLT_MAX|DBL_MAX)\b)");
    std::match_results<std::string_view::iterator> word;
    if (!isInteger(dtype) || !std::regex_search(code.begin(), code.end(), word, tooLarge))
        return {};
    return fmt::format("{} has no {}. Use the type's own limit, such as INT_MIN or INT_MAX for "
                       "int32, or 0 or UCHAR_MAX for uint8.",
                       dtypeName(dtype), word.str());
}

} // namespace kernelpad
