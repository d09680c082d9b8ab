#include <kernelpad/export/internal/spelling.h>
#include <kernelpad/model/source/source_scanner.h>

#include <QString>
#include <fmt/format.h>

namespace kernelpad::host {
namespace {

QString decode(std::string_view text)
{
    return QString::fromUtf8(text.data(), std::ssize(text));
}

bool isAscii(char byte)
{
    return static_cast<unsigned char>(byte) < 0x80;
}

std::string octal(char byte)
{
    return fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
}

std::string escape(std::string_view text, Language language, bool keepLines)
{
    std::string result;
    const std::u32string characters = decode(text).toStdU32String();
    for (std::size_t at = 0; at < characters.size(); ++at) {
        const char32_t character = characters[at];
        const char32_t next = at + 1 < characters.size() ? characters[at + 1] : U'"';
        const std::string bytes = QString::fromUcs4(&character, 1).toStdString();
        const bool closes = character == '"' && (!keepLines || next == '"');
        const bool trigraph =
            language == Language::Cpp && character == '?' && result.ends_with('?');
        if (closes || trigraph || character == '\\')
            result += '\\' + bytes;
        else if (QChar::isPrint(character) && (!QChar::isSpace(character) || character == ' '))
            result += bytes;
        else if (character == '\n' || character == '\t')
            result += keepLines ? bytes : character == '\n' ? "\\n" : "\\t";
        else if (language == Language::Python)
            result += fmt::format("\\U{:08x}", static_cast<std::uint32_t>(character));
        else
            for (const char byte : bytes)
                result += octal(byte);
    }
    return result;
}

/// Just past the literal that opens at `start`.
std::size_t literalEnd(std::string_view code, std::size_t start)
{
    const std::string_view mark = code.substr(start, code.substr(start, 3) == R"(""")" ? 3 : 1);
    std::size_t at = start + mark.size();
    while (at < code.size() && !code.substr(at).starts_with(mark))
        at += code[at] == '\\' ? 2 : 1;
    return std::min(at + mark.size(), code.size());
}

/// How bad it is to break at this blank; nothing if it isn't after a comma or an operator, or
/// before a clause.
std::optional<int> costOfBreak(std::string_view line, std::size_t at)
{
    const std::string_view rest = line.substr(at);
    if (line[at - 1] == ',' || rest.starts_with(" for "))
        return 0;
    if (rest.starts_with(" if ") || rest.starts_with(" else "))
        return 1;
    const std::size_t rank = std::string_view(":?|&=+-*/").find(line[at - 1]);
    return rank == std::string_view::npos ? std::nullopt
                                          : std::optional(rank < 5   ? 2
                                                          : rank < 7 ? 3
                                                                     : 4);
}

/// The blank to break at, or 0: among those that fit, the last of the outermost bracket. `depth`
/// is the number of open brackets at the line's start, and then at the break.
std::size_t breakPoint(std::string_view line, std::size_t width, int& depth)
{
    constexpr int costOfBracket = 5;
    std::size_t best = 0;
    int bestCost = 0;
    int level = depth;
    for (std::size_t at = line.find_first_not_of(' ');
         at < line.size() && (at <= width || best == 0); ++at) {
        if (line[at] == '"')
            at = literalEnd(line, at) - 1;
        else if (line[at] == '#' || line.substr(at).starts_with("; // "))
            break;
        level += line[at] == '(' || line[at] == '[' || line[at] == '{';
        level -= line[at] == ')' || line[at] == ']' || line[at] == '}';
        const std::optional<int> cost =
            line[at] == ' ' && level > 0 ? costOfBreak(line, at) : std::nullopt;
        if (cost && (best == 0 || *cost + level * costOfBracket <= bestCost)) {
            best = at;
            bestCost = *cost + level * costOfBracket;
            depth = level;
        }
    }
    return best;
}

} // namespace

std::string quote(std::string_view text, Language language)
{
    return '"' + escape(text, language, false) + '"';
}

std::string quoteLines(std::string_view text)
{
    return R"(""")" + escape(text, Language::Python, true) + R"(""")";
}

std::string plainLine(std::string_view text)
{
    std::u32string characters = decode(text).toStdU32String();
    std::ranges::replace_if(
        characters, [](char32_t character) { return !QChar::isPrint(character); }, U' ');
    // In C++ a backslash at the end of a line, or its trigraph, joins the next line to it.
    QString line = QString::fromStdU32String(characters).simplified() + ' ';
    return line.replace("\\ ", "\\. ").replace("?\?/ ", "?\?/. ").trimmed().toStdString();
}

std::string asUtf8Source(std::string_view source)
{
    std::string result;
    while (!source.empty()) {
        const auto end = std::ranges::find(source, !isAscii(source.front()), isAscii);
        const std::string_view run(source.begin(), end);
        if (QByteArrayView(run).isValidUtf8())
            result += run;
        else
            for (const char byte : run)
                result += octal(byte);
        source.remove_prefix(run.size());
    }
    return result;
}

std::vector<std::string> wrapWords(std::string_view text, std::size_t width)
{
    std::vector<std::string> lines;
    while (!text.empty()) {
        std::size_t end = text.size() <= width ? text.size() : text.rfind(' ', width);
        if (end == std::string_view::npos)
            end = std::min(text.find(' '), text.size());
        lines.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

std::vector<std::string> wrapCode(std::string line, std::size_t width)
{
    if (line.find('\n') != std::string::npos)
        return {line};
    const std::size_t margin = line.find_first_not_of(' ');
    std::vector<std::string> lines;
    int depth = 0;
    std::size_t at = 0;
    while (line.size() > width && (at = breakPoint(line, width, depth)) != 0) {
        lines.push_back(line.substr(0, at));
        line.replace(0, at + 1, margin + 4 * static_cast<std::size_t>(std::min(depth, 5)), ' ');
    }
    lines.push_back(std::move(line));
    return lines;
}

void collectNames(std::string_view code, Language language, std::set<std::string>& names)
{
    const std::string_view comment = language == Language::Cpp ? "//" : "#";
    for (std::size_t at = 0; at < code.size();) {
        const std::size_t start = at++;
        if (code.substr(start).starts_with(comment)) {
            at = std::min(code.find('\n', start), code.size());
        } else if (code[start] == '"' || code[start] == '\'') {
            at = literalEnd(code, start);
        } else if (isWordCharacter(code[start])) {
            while (at < code.size() && isWordCharacter(code[at]))
                ++at;
            const std::string_view before = code.substr(0, start);
            if (!before.ends_with('.') && !before.ends_with("::"))
                names.emplace(code.substr(start, at - start));
        }
    }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator)
{
    return fmt::format("{}", fmt::join(parts, separator));
}

} // namespace kernelpad::host
