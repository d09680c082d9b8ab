#include <kernelpad/model/source/source_defines.h>
#include <kernelpad/model/source/source_scanner.h>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace kernelpad {
namespace {

/// The offset of each line, and last the size. A line ends with LF, CR or both.
std::vector<std::size_t> startsOfLines(std::string_view bytes)
{
    std::vector<std::size_t> starts{bytes.starts_with(byteOrderMark) ? byteOrderMark.size() : 0};
    for (std::size_t i = 0; i < bytes.size(); ++i)
        if (bytes[i] == '\n' || (bytes[i] == '\r' && !bytes.substr(i).starts_with("\r\n")))
            starts.push_back(i + 1);
    starts.push_back(bytes.size());
    return starts;
}

/// The macros that are certainly undefined in a branch of an #if, and in the branches after it.
struct KnownUndefined {
    std::string_view here;
    std::string_view later;
};

KnownUndefined undefinedUnder(const SourceScanner& line)
{
    std::vector<std::string_view> words(line.tokens().begin() + 2, line.tokens().end());
    std::erase_if(words, [](std::string_view word) { return word == "(" || word == ")"; });
    if (line.directive() == "ifndef" ||
        (words.size() == 3 && words[0] == "!" && words[1] == "defined"))
        return {.here = words.empty() ? "" : words.back()};
    if (line.directive() == "ifdef" || (words.size() == 2 && words[0] == "defined"))
        return {.later = words.empty() ? "" : words.back()};
    return {};
}

void followCondition(const SourceScanner& line, std::vector<KnownUndefined>& open)
{
    if (line.directive().starts_with("if"))
        open.push_back(undefinedUnder(line));
    else if (line.directive().starts_with("el") && !open.empty())
        open.back().here = open.back().later;
    else if (line.directive() == "endif" && !open.empty())
        open.pop_back();
}

std::string valueDefinedBy(const SourceScanner& line)
{
    const bool isBracketed = line.token(3) == "(" && line.tokens().back() == ")";
    std::string value;
    for (std::size_t i = isBracketed ? 4 : 3; i + (isBracketed ? 1 : 0) < line.tokens().size(); ++i)
        value += line.token(i);
    return value;
}

/// The last comes first, so that an edit leaves the places of the others as they are.
std::vector<SourceDefine> unguardedDefines(std::string_view bytes, std::string_view name)
{
    std::vector<SourceDefine> defines = definesIn(bytes);
    std::erase_if(defines, [&](const SourceDefine& define) {
        return define.name != name || define.undefines || define.isGuarded;
    });
    std::ranges::reverse(defines);
    return defines;
}

} // namespace

bool SourceDefine::isNumber() const
{
    const std::string_view digits = std::string_view(value).substr(value.starts_with('-') ? 1 : 0);
    // Nine digits fit an int, and a leading zero would make it octal.
    return !digits.empty() && digits.size() <= 9 && (digits[0] != '0' || value == "0") &&
           digits.find_first_not_of("0123456789") == std::string_view::npos;
}

std::vector<SourceDefine> definesIn(std::string_view bytes)
{
    const std::vector<std::size_t> starts = startsOfLines(bytes);
    const std::string text = normaliseLines(bytes);
    std::vector<SourceDefine> defines;
    std::vector<KnownUndefined> open;
    std::size_t passed = 0; // lines
    for (SourceScanner line(text); line.next();) {
        const auto lines = static_cast<std::size_t>(
            std::count(text.data() + line.lineStart(), text.data() + line.lineEnd(), '\n'));
        const std::size_t first = std::exchange(passed, passed + lines);
        followCondition(line, open);
        const std::string_view name = line.token(2);
        if ((line.directive() != "define" && line.directive() != "undef") || name.empty() ||
            text[line.offsetOf(name) + name.size()] == '(')
            continue;
        defines.push_back({.name = std::string(name),
                           .value = valueDefinedBy(line),
                           .line = static_cast<int>(first) + 1,
                           .undefines = line.directive() == "undef",
                           .isGuarded = std::ranges::count(open, name, &KnownUndefined::here) > 0,
                           .begin = starts.at(first),
                           .end = starts.at(passed)});
    }
    return defines;
}

std::string withDefineGuarded(std::string bytes, std::string_view name)
{
    const char* newline = bytes.find("\r\n") == std::string::npos ? "\n" : "\r\n";
    for (const SourceDefine& define : unguardedDefines(bytes, name)) {
        const bool isEnded = bytes[define.end - 1] == '\n' || bytes[define.end - 1] == '\r';
        bytes.insert(define.end, fmt::format("{}#endif{}", isEnded ? "" : newline, newline));
        bytes.insert(define.begin, fmt::format("#ifndef {}{}", name, newline));
    }
    return bytes;
}

std::string withDefineBlanked(std::string bytes, std::string_view name)
{
    for (const SourceDefine& define : unguardedDefines(bytes, name))
        std::replace_if(
            bytes.data() + define.begin, bytes.data() + define.end,
            [](char byte) { return byte != '\n' && byte != '\r'; }, ' ');
    return bytes;
}

} // namespace kernelpad
