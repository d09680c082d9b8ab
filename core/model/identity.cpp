#include <kernelpad/model/identity.h>

#include <fmt/core.h>

#include <regex>

namespace kernelpad {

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
