#include <kernelpad/model/error.h>
#include <kernelpad/model/source_options.h>
#include <kernelpad/model/source_scanner.h>
#include <kernelpad/model/text.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

/// Splits at blanks outside quotes. A backslash escapes only a quote, so Windows paths survive.
std::vector<std::string> splitWords(std::string_view options)
{
    const auto isQuote = [](char c) { return c == '"' || c == '\''; };
    std::vector<std::string> words(1);
    char openQuote = '\0';
    for (std::size_t i = 0; i < options.size(); ++i) {
        const char c = options[i];
        if (c == '\\' && i + 1 < options.size() && isQuote(options[i + 1]))
            words.back() += options[++i];
        else if (isQuote(c) && (openQuote == '\0' || openQuote == c))
            openQuote = openQuote == c ? '\0' : c;
        else if (openQuote == '\0' && static_cast<unsigned char>(c) <= ' ')
            words.emplace_back();
        else
            words.back() += c;
    }
    if (openQuote != '\0')
        throw Error(ErrorKind::Input,
                    fmt::format("The compiler options open a quote ({}) and never close it: {}",
                                openQuote, options));
    std::erase(words, "");
    return words;
}

Define parseDefine(const std::string& text)
{
    const std::size_t equals = text.find('=');
    return {text.substr(0, equals), equals == std::string::npos ? "1" : text.substr(equals + 1)};
}

void checkName(std::string_view name)
{
    const std::size_t bracket = name.find('(');
    const bool closed = bracket == std::string_view::npos ||
                        (name.ends_with(')') && name.find_first_of("\r\n") == std::string::npos);
    if (!closed || !isIdentifier(name.substr(0, bracket)))
        throw Error(
            ErrorKind::Input,
            fmt::format("'{}' can't be the name of a define. A name starts with a letter or "
                        "an underscore, and holds only letters, digits and underscores.",
                        name));
}

bool isSafeAsOption(const Define& define)
{
    return isIdentifier(define.name) && std::ranges::all_of(define.value, [](char c) {
               return isWordCharacter(c) || c == '.' || c == '+' || c == '-';
           });
}

std::string directiveFor(const Define& define)
{
    std::string directive = "#define " + define.name + " ";
    for (const char c : normaliseLines(define.value)) {
        if (c == '\n')
            directive += " \\";
        directive += c;
    }
    return directive + '\n';
}

} // namespace

SourceOptions readOptions(const ProgramSource& source)
{
    SourceOptions options{.defines = source.defines, .includePaths = source.includePaths};
    const auto passOn = [&](const std::string& word) {
        options.forDriver += (options.forDriver.empty() ? "" : " ") + word;
    };

    const std::vector<std::string> words = splitWords(source.options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string flag = words[i].substr(0, 2);
        if (flag != "-D" && flag != "-I") {
            passOn(words[i]);
            continue;
        }
        if (words[i] == flag && i + 1 == words.size())
            throw Error(ErrorKind::Input,
                        fmt::format("The compiler options end with {}, which needs {} after it.",
                                    flag, flag == "-D" ? "a name" : "a folder"));
        const std::string value = words[i] == flag ? words[++i] : words[i].substr(2);
        if (flag == "-D")
            options.defines.push_back(parseDefine(value));
        else
            options.includePaths.push_back(source.parts.empty() ? std::filesystem::path(value)
                                                                : source.parts[0].folder / value);
    }

    // An option is preferred because it keeps __LINE__ and the driver's own line numbers right.
    for (const Define& define : options.defines) {
        checkName(define.name);
        if (isSafeAsOption(define))
            passOn("-D" + define.name + "=" + define.value);
        else
            options.preamble += directiveFor(define);
    }
    return options;
}

} // namespace kernelpad
