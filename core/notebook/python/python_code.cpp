#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/python/python_code.h>

namespace kernelpad {
namespace {

using Tokens = std::vector<std::string_view>;

/// Just past the string that starts at `start`.
std::size_t stringEnd(std::string_view text, std::size_t start)
{
    const std::string triple(3, text[start]);
    const std::string quote = text.substr(start).starts_with(triple) ? triple : triple.substr(2);
    std::size_t at = start + quote.size();
    while (at < text.size() && !text.substr(at).starts_with(quote) &&
           (text[at] != '\n' || quote == triple))
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at + (at < text.size() && text[at] != '\n' ? quote.size() : 0), text.size());
}

std::size_t tokenEnd(std::string_view text, std::size_t start)
{
    const auto isLetter = [](char c) { return isWordCharacter(c) || (c & 0x80) != 0; };
    if (text[start] == '"' || text[start] == '\'')
        return stringEnd(text, start);
    if (text[start] == '#')
        return std::min(text.find('\n', start), text.size());
    std::size_t end = start + (text.substr(start).starts_with("\\\n") ? 2 : 1);
    while (isLetter(text[start]) && end < text.size() && isLetter(text[end]))
        ++end;
    return end;
}

/// The statements that aren't indented. Each bracket but the outermost is left out with all that it
/// holds, and so are comments.
std::vector<Tokens> topStatements(std::string_view text)
{
    std::vector<Tokens> statements;
    bool isKept = false;
    int depth = 0;
    for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
        end = tokenEnd(text, at);
        const std::string_view token = text.substr(at, end - at);
        const bool isBlank = trim(token).empty() || token[0] == '#' || token[0] == '\\';
        if (depth == 0 && (at == 0 || text[at - 1] == '\n') && (at < 2 || text[at - 2] != '\\')) {
            isKept = !isBlank;
            if (isKept)
                statements.emplace_back();
        }
        depth += token == "(" || token == "[" || token == "{" ? 1 : 0;
        if (isKept && !isBlank && depth <= 1)
            statements.back().push_back(token);
        depth -= depth > 0 && (token == ")" || token == "]" || token == "}") ? 1 : 0;
    }
    return statements;
}

/// `tokens` start at the first argument, and `close` follows the last.
std::vector<PythonArgument> argumentsIn(std::span<const std::string_view> tokens,
                                        std::string_view close)
{
    std::vector<PythonArgument> args;
    const auto end = std::ranges::find(tokens, close);
    for (auto first = tokens.begin(); first < end;) {
        const std::span entry(first, std::find(first, end, ","));
        first = std::min(entry.end(), end - 1) + 1;
        if (entry.empty() || entry.front() == "*")
            continue;
        if (entry.front() != "/")
            args.push_back({std::string(entry.front()), std::ranges::count(entry, "=") > 0});
        else
            for (PythonArgument& earlier : args)
                earlier.isPositional = true;
    }
    return args;
}

void putFunction(std::vector<PythonFunction>& functions, PythonFunction function)
{
    std::erase_if(functions, [&](const PythonFunction& old) { return old.name == function.name; });
    functions.push_back(std::move(function));
}

} // namespace

const PythonFunction& PythonCode::function(const std::string& name) const
{
    if (const PythonFunction* found = findNamed(functions, name))
        return *found;
    if (name.empty())
        throw Error(ErrorKind::Python, "Name a function of the notebook's Python.");
    const std::vector<std::string> known = namesOf(functions);
    throw Error(ErrorKind::Python,
                fmt::format("The notebook's Python has no 'def {}'.{} It has {}.", name,
                            didYouMean(name, known),
                            known.empty() ? "no function" : joinWords(known)));
}

PythonCode readPython(const PythonDef& python, const std::filesystem::path& folder,
                      const std::map<std::filesystem::path, std::string>& overlays)
{
    ProgramSource source{.overlays = overlays};
    for (const std::string& file : python.files)
        source.addFile(folder / file, file);
    if (!python.source.empty())
        source.addText(python.source, inlinePythonName);
    PythonCode code{std::move(source.parts)};
    for (const SourcePart& part : code.parts)
        for (PythonFunction& function : findFunctions(normaliseLines(part.bytes)))
            putFunction(code.functions, std::move(function));
    return code;
}

std::vector<PythonFunction> findFunctions(std::string_view text)
{
    std::vector<PythonFunction> functions;
    for (const Tokens& tokens : topStatements(text)) {
        if (tokens.size() < 4)
            continue;
        const std::span rest = std::span(tokens).subspan(3);
        if (tokens[0] == "def" && tokens[2] == "(")
            putFunction(functions, {std::string(tokens[1]), argumentsIn(rest, ")")});
        else if (tokens[1] == "=" && tokens[2] == "lambda")
            putFunction(functions, {std::string(tokens[0]), argumentsIn(rest, ":")});
    }
    return functions;
}

CheckOperand checkOperandOf(const std::string& argument,
                            const std::function<bool(const std::string&)>& isKnown)
{
    const std::string stem = argument.substr(0, argument.rfind('_'));
    const bool before = argument == stem + "_before";
    if (isKnown(argument) || !isKnown(stem) || (!before && argument != stem + "_after"))
        return {argument};
    return {stem, before, !before};
}

} // namespace kernelpad
