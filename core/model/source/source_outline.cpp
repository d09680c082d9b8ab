#include <kernelpad/model/source/source_outline.h>
#include <kernelpad/model/source/source_scanner.h>

#include <algorithm>
#include <optional>

namespace kernelpad {
namespace {

using Kind = Directive::Kind;

std::optional<Kind> kindOf(std::string_view name)
{
    if (name == "if" || name == "ifdef" || name == "ifndef")
        return Kind::If;
    if (name == "else" || name.starts_with("elif"))
        return Kind::Else;
    if (name == "endif")
        return Kind::EndIf;
    if (name == "define")
        return Kind::Define;
    if (name == "undef")
        return Kind::Undefine;
    if (name == "include")
        return Kind::Include;
    return std::nullopt;
}

/// The "name" or <name> that starts at this token, or nothing.
std::string headerAt(const SourceScanner& line, std::size_t index)
{
    const std::string_view first = line.token(index);
    if (first.size() > 2 && first.starts_with('"') && first.ends_with('"'))
        return std::string(first);
    if (first == "<" && line.tokens().back() == ">")
        return {first.data(), line.tokens().back().data() + 1};
    return {};
}

/// X in `#ifndef X`, `#if !defined(X)` and `#if !defined X`.
std::string_view macroTestedAsAbsent(const SourceScanner& line)
{
    if (line.directive() == "ifndef")
        return line.token(2);
    if (line.token(2) != "!" || line.token(3) != "defined")
        return {};
    if (line.tokens().size() == 7 && line.token(4) == "(")
        return line.token(5);
    return line.tokens().size() == 5 ? line.token(4) : std::string_view();
}

Directive readDirective(Kind kind, const SourceScanner& line)
{
    Directive directive{.kind = kind, .begin = line.lineStart(), .end = line.lineEnd()};
    if (kind == Kind::Include)
        directive.subject = headerAt(line, 2);
    if (kind == Kind::Define)
        directive.header = headerAt(line, 3);
    if (directive.subject.empty())
        directive.subject = kind == Kind::If ? macroTestedAsAbsent(line) : line.token(2);
    return directive;
}

/// True if the first directive is an #if that defines its own macro and ends with the last one.
bool formGuard(const std::vector<Directive>& directives)
{
    if (directives.size() < 3 || directives[0].kind != Kind::If ||
        directives[1].kind != Kind::Define || directives[0].subject != directives[1].subject)
        return false;
    int depth = 0;
    for (const Directive& directive : directives) {
        if (directive.kind == Kind::If)
            ++depth;
        if (directive.kind == Kind::EndIf)
            --depth;
        if ((directive.kind == Kind::Else && depth == 1) ||
            (directive.kind == Kind::EndIf && depth == 0))
            return directive.kind == Kind::EndIf && &directive == &directives.back();
    }
    return false;
}

/// A host program in C++ may #include its kernels as raw strings: R"(…)". If the text is nothing
/// but those, their quotes are blanked.
std::string withoutRawQuotes(const std::string& text)
{
    constexpr std::size_t longestDelimiter = 16;
    std::string plain = text;
    std::size_t done = 0;
    for (SourceScanner line(text); line.next();) {
        if (line.tokens().empty())
            continue;
        const std::size_t start = done + line.offsetOf(line.token(0));
        const std::size_t bracket = text.find('(', start);
        if (text.compare(start, 2, "R\"") != 0 || bracket - start > longestDelimiter + 2)
            return text;
        const std::string close = ')' + text.substr(start + 2, bracket - start - 2) + '"';
        const std::size_t end = text.find(close, bracket);
        if (end == std::string::npos)
            return text;
        done = end + close.size();
        done += text[done] == ';' ? 1 : 0;
        std::fill(&plain[start], &plain[bracket + 1], ' ');
        std::fill(&plain[end], &plain[done], ' ');
        line = SourceScanner(std::string_view(text).substr(done));
    }
    return plain;
}

} // namespace

SourceOutline outlineOf(std::string_view bytes)
{
    SourceOutline outline{.text = withoutRawQuotes(normaliseLines(bytes))};
    const std::string_view text = outline.text;
    std::size_t contentBegin = text.size();
    std::size_t contentEnd = 0;
    std::size_t counted = 0;
    int lineNumber = 1;

    for (SourceScanner line(text); line.next();) {
        const bool once = line.directive() == "pragma" && line.token(2) == "once";
        const bool marker = line.directive().find_first_of("0123456789") == 0;
        if (once || marker || line.directive() == "line") {
            outline.pragmaOnce = outline.pragmaOnce || once;
            std::replace_if(
                outline.text.data() + line.lineStart(), outline.text.data() + line.lineEnd(),
                [](char c) { return c != '\n'; }, ' ');
            continue;
        }
        if (line.tokens().empty())
            continue;
        contentBegin = std::min(contentBegin, line.lineStart());
        contentEnd = line.lineEnd();

        if (const auto kind = kindOf(line.directive())) {
            Directive directive = readDirective(*kind, line);
            const std::size_t subject = line.offsetOf(line.token(line.tokens().size() > 2 ? 2 : 1));
            lineNumber += static_cast<int>(std::count(&text[counted], &text[subject], '\n'));
            counted = subject;
            const std::size_t start = text.rfind('\n', subject) + 1;
            directive.line = lineNumber;
            directive.column =
                static_cast<int>(countCharacters(text.substr(start, subject - start))) + 1;
            outline.directives.push_back(std::move(directive));
        }
    }

    if (formGuard(outline.directives) && outline.directives.front().begin == contentBegin &&
        outline.directives.back().end == contentEnd)
        outline.guard = outline.directives.front().subject;
    return outline;
}

} // namespace kernelpad
