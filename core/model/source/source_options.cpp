#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/build_log.h>
#include <kernelpad/model/source/source_options.h>
#include <kernelpad/model/source/source_scanner.h>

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
        throw inputError("The compiler options open a quote ({}) and never close it: {}", openQuote,
                         options);
    std::erase(words, "");
    return words;
}

/// A compiler has options that write files or load plug-ins, so only known ones are let through.
/// A * stands for letters, digits and the signs . _ - and +.
constexpr std::string_view knownOptions[] = {
    // OpenCL's own
    "-w", "-Werror", "-g", "-cl-std=*", "-cl-kernel-arg-info", "-cl-opt-disable",
    "-cl-single-precision-constant", "-cl-denorms-are-zero",
    "-cl-fp32-correctly-rounded-divide-sqrt", "-cl-strict-aliasing", "-cl-uniform-work-group-size",
    "-cl-no-subgroup-ifp", "-cl-mad-enable", "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only", "-cl-fast-relaxed-math",
    // Clang's, which several drivers pass on
    "-O0", "-O1", "-O2", "-O3", "-Os", "-W*", "-Werror=*", "-U*", "-gline-tables-only",
    "-ffp-contract=*", "-fno-unroll-loops", "-funroll-loops",
    // NVIDIA
    "-cl-nv-verbose", "-cl-nv-maxrregcount=*", "-cl-nv-opt-level=*", "-cl-nv-cstd=*",
    "-nv-line-info",
    // AMD
    "-O4", "-O5", "-legacy", "-fno-bin-*", "-fuse-native", "-fuse-native=*", "-mcumode",
    "-mno-cumode", "-mwavefrontsize64", "-mno-wavefrontsize64", "-munsafe-fp-atomics",
    // Intel
    "-cl-intel-128-GRF-per-thread", "-cl-intel-256-GRF-per-thread",
    "-cl-intel-enable-auto-large-GRF-mode", "-cl-intel-greater-than-4GB-buffer-required",
    "-cl-intel-no-prera-scheduling",
    // Arm and Qualcomm
    "-cl-arm-non-uniform-work-group-size", "-qcom-accelerate-16-bit"};

bool isPlainValue(std::string_view text)
{
    return std::ranges::all_of(
        text, [](char c) { return isWordCharacter(c) || c == '.' || c == '+' || c == '-'; });
}

bool isKnownOption(std::string_view word)
{
    return std::ranges::any_of(knownOptions, [word](std::string_view option) {
        const std::string_view stem = option.substr(0, option.find('*'));
        return stem == option ? word == option
                              : word.starts_with(stem) && word != stem &&
                                    isPlainValue(word.substr(stem.size()));
    });
}

/// What splitWords reads back as this word.
std::string asOneWord(const std::string& word)
{
    std::string text;
    for (const char c : word)
        text += c == '"' || c == '\'' ? std::string{'\\', c} : std::string{c};
    const bool hasBlank = std::ranges::any_of(word, [](unsigned char c) { return c <= ' '; });
    return hasBlank ? '"' + text + '"' : text;
}

void requireKnownOption(const std::string& word)
{
    if (isKnownOption(word))
        return;
    std::vector<std::string> names;
    for (const std::string_view option : knownOptions)
        if (const std::string_view stem = option.substr(0, option.find('*')); stem.size() > 4)
            names.emplace_back(stem);
    throw BuildError({{.message = fmt::format("the compiler option '{}' is refused: it is not one "
                                              "of OpenCL's, nor a known one of a vendor.{}",
                                              word, didYouMean(word, names))}},
                     {});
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
        throw inputError("'{}' can't be the name of a define. A name starts with a letter or an "
                         "underscore, and holds only letters, digits and underscores.",
                         name);
}

bool isSafeAsOption(const Define& define)
{
    return isIdentifier(define.name) && isPlainValue(define.value);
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

SortedOptions sortOptions(std::string_view options)
{
    SortedOptions sorted;
    const std::vector<std::string> words = splitWords(options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::string word = words[i];
        if ((word == "-D" || word == "-I" || word == "-U") && i + 1 < words.size())
            word += words[++i];
        if (word.starts_with("-I"))
            sorted.includePaths.emplace_back(word.substr(2));
        else if (word.starts_with("-D") || isKnownOption(word))
            sorted.known += (sorted.known.empty() ? "" : " ") + asOneWord(word);
        else
            sorted.unknown.push_back(word);
    }
    return sorted;
}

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
            requireKnownOption(words[i]);
            passOn(words[i]);
            continue;
        }
        if (words[i] == flag && i + 1 == words.size())
            throw inputError("The compiler options end with {}, which needs {} after it.", flag,
                             flag == "-D" ? "a name" : "a folder");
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
