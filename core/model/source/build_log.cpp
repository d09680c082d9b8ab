#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/source/build_log.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/model/source/source_scanner.h>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>
#include <utility>

namespace kernelpad {
namespace {

constexpr auto npos = std::string_view::npos;

/// A message as the driver placed it.
struct Entry {
    Severity severity = Severity::Error;
    std::string_view file;
    int line = 0;
    int column = 0;
    std::string message;
};

bool consume(std::string_view& text, std::string_view prefix)
{
    const bool found = text.starts_with(prefix);
    if (found)
        text.remove_prefix(prefix.size());
    return found;
}

/// 0 if the text doesn't start with a number.
int consumeNumber(std::string_view& text)
{
    int number = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return number;
}

/// Takes "error: " and its like from the front. ptxas pads the word with blanks, and the older AMD
/// compiler numbers its warnings.
std::optional<Severity> consumeSeverity(std::string_view& text)
{
    const std::size_t colon = text.find(':');
    if (colon == npos)
        return std::nullopt;
    const std::string word = toLower(trim(text.substr(0, std::min(colon, text.find('#')))));
    std::optional<Severity> severity;
    if (word == "error" || word == "fatal error" || word == "fatal" || word == "catastrophic error")
        severity = Severity::Error;
    else if (word == "warning")
        severity = Severity::Warning;
    else if (word == "note" || word == "remark")
        severity = Severity::Note;
    if (severity)
        text = trim(text.substr(colon + 1));
    return severity;
}

/// Takes "FILE:LINE:COLUMN: " from the front, with PoCL's <Spelling=…> if there is one.
bool consumePlace(std::string_view& text, Entry& entry)
{
    for (std::size_t colon = text.find(':'); colon != npos; colon = text.find(':', colon + 1)) {
        std::string_view rest = text.substr(colon + 1);
        const int line = consumeNumber(rest);
        const int column = consume(rest, ":") ? consumeNumber(rest) : 0;
        if (line <= 0 || column <= 0)
            continue;
        if (rest.starts_with(" <Spelling=") && rest.find(">: ") != npos)
            rest.remove_prefix(rest.find(">: ") + 1);
        if (!consume(rest, ":"))
            continue;
        entry.file = text.substr(0, colon);
        entry.line = line;
        entry.column = column;
        text = trim(rest);
        return true;
    }
    return false;
}

/// Takes `"FILE", line LINE: ` from the front.
bool consumeQuotedPlace(std::string_view& text, Entry& entry)
{
    constexpr std::string_view middle = "\", line ";
    const std::size_t at = text.find(middle);
    if (!text.starts_with('"') || at == npos || at == 0)
        return false;
    entry.file = text.substr(1, at - 1);
    text.remove_prefix(at + middle.size());
    entry.line = consumeNumber(text);
    return consume(text, ":");
}

std::optional<Entry> parseLine(std::string_view text)
{
    Entry entry;
    // The linkers of PoCL, Intel and rusticl name a function that is defined nowhere, and no place.
    for (const char* start : {"Cannot find symbol", "Symbols not found", "Unresolved external"})
        if (const std::size_t at = text.find(start); at != npos && text.find('"') >= at) {
            entry.message = trim(text.substr(at));
            return entry;
        }
    // A line number from ptxas is one of the PTX, which means nothing to the user.
    if (consume(text, "ptxas ") && text.find("; ") < text.find(':'))
        text.remove_prefix(text.find("; ") + 2);
    consume(text, "(): ");

    auto severity = consumeSeverity(text);
    if (severity)
        consumePlace(text, entry);
    else if (consumeQuotedPlace(text, entry) || consumePlace(text, entry))
        severity = consumeSeverity(text);
    if (!severity)
        return std::nullopt;
    entry.severity = *severity;
    entry.message = text;
    return entry;
}

bool isCaretLine(std::string_view line)
{
    return line.find('^') != npos && line.find_first_not_of(" \t~^") == npos;
}

std::vector<Entry> parseEntries(std::string_view log)
{
    std::vector<std::string_view> lines;
    for (std::size_t start = 0; start < log.size(); start += lines.back().size() + 1)
        lines.push_back(log.substr(start, log.find('\n', start) - start));

    std::vector<Entry> entries;
    bool wraps = false; // the older AMD compiler wraps its messages and gives only a caret
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (i + 1 < lines.size() && isCaretLine(lines[i + 1])) {
            constexpr int indent = 2;
            if (std::exchange(wraps, false))
                entries.back().column = static_cast<int>(lines[i + 1].find('^')) - indent + 1;
            ++i;
        } else if (auto entry = parseLine(lines[i])) {
            wraps = entry->line > 0 && entry->column == 0;
            entries.push_back(std::move(*entry));
        } else if (wraps && lines[i].starts_with("    ")) {
            entries.back().message += " " + std::string(trim(lines[i]));
        } else {
            wraps = false;
        }
    }
    return entries;
}

/// The program includes nothing, so any header in the log is the driver's own.
bool isDriversFile(std::string_view file)
{
    return file.ends_with(".h") || file == "<built-in>" || file == "<command line>" ||
           file == "<scratch space>";
}

bool isNoise(const Entry& entry)
{
    // Intel's optimiser remarks on every function, at no place.
    return entry.message.empty() ||
           (entry.severity == Severity::Note && entry.message.starts_with("<unknown>:0:0:")) ||
           entry.message.find("overriding noinline attribute") != npos ||
           (entry.severity == Severity::Warning && // see kernels/wide_vectors.h
            entry.message.ends_with("enabled changes the ABI")) ||
           entry.message.starts_with("too many errors emitted") ||
           entry.message.starts_with("Ptx assembly aborted") ||
           (entry.severity == Severity::Note && isDriversFile(entry.file));
}

/// The text between `before` and the next of the characters in `ends`.
std::string between(std::string_view text, std::string_view before, std::string_view ends)
{
    const std::size_t at = text.find(before);
    if (at == npos)
        return {};
    text.remove_prefix(at + before.size());
    return std::string(text.substr(0, text.find_first_of(ends)));
}

std::string unlinkedFunction(std::string_view message)
{
    return between(message, "Cannot find symbol ", " ") +
           between(message, "Unresolved extern function '", "'") +
           between(message, "Symbols not found: [ ", " ,") +
           between(message, "Unresolved external reference to \"", "\"");
}

SourcePlace firstMention(const std::string& name, const AssembledSource& source)
{
    for (SourceScanner line(source.text); line.next();) {
        const auto token = std::ranges::find(line.tokens(), name);
        if (token == line.tokens().end())
            continue;
        const std::size_t offset = line.offsetOf(*token);
        const auto next = std::ranges::upper_bound(source.lineStarts, offset);
        return source.locate(static_cast<int>(next - source.lineStarts.begin()),
                             static_cast<int>(offset - *std::prev(next)) + 1);
    }
    return {};
}

Diagnostic place(Entry entry, const AssembledSource& source)
{
    // PoCL renames the built-in functions.
    for (std::size_t at = 0; (at = entry.message.find("'_cl_", at)) != npos;)
        entry.message.erase(++at, 4);

    SourcePlace where;
    if (const std::string function = unlinkedFunction(entry.message); !function.empty())
        where = firstMention(function, source);
    else if (!isDriversFile(entry.file))
        where = source.locate(entry.line, entry.column);
    return {entry.severity, where.file, where.line, where.column, std::move(entry.message)};
}

/// The number that comes before the first `unit` in the text.
std::optional<std::size_t> numberBefore(std::string_view text, std::string_view unit)
{
    const std::size_t end = text.find(unit);
    if (end == npos)
        return std::nullopt;
    text = text.substr(0, end);
    text.remove_prefix(text.find_last_not_of("0123456789") + 1);
    return consumeNumber(text);
}

std::vector<Diagnostic> withAnError(std::vector<Diagnostic> diagnostics, std::string_view log)
{
    constexpr std::size_t longestQuote = 500;
    if (std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) == 0)
        diagnostics.push_back({.message = trim(log).empty()
                                              ? "the driver gives no reason"
                                              : std::string(trim(log).substr(0, longestQuote))});
    return diagnostics;
}

std::string summarise(const std::vector<Diagnostic>& diagnostics)
{
    constexpr std::size_t mostListed = 5;
    std::string text = "The program doesn't build.";
    std::size_t errors = 0;
    for (const Diagnostic& diagnostic : diagnostics)
        if (diagnostic.severity == Severity::Error && ++errors <= mostListed)
            text += "\n" + formatDiagnostic(diagnostic);
    if (errors > mostListed)
        text += "\nThe log has " + formatCount(errors - mostListed, "more error") + ".";
    return text;
}

} // namespace

std::vector<Diagnostic> parseBuildLog(std::string_view log, const AssembledSource& source)
{
    std::vector<Diagnostic> diagnostics;
    std::set<std::string> seen;
    for (Entry& entry : parseEntries(log)) {
        if (isNoise(entry))
            continue;
        Diagnostic diagnostic = place(std::move(entry), source);
        if (!seen.insert(formatDiagnostic(diagnostic)).second)
            continue;
        diagnostics.push_back(std::move(diagnostic));
        // Whatever follows a missing header is its consequence.
        if (!missingInclude(diagnostics.back()).empty())
            break;
    }
    return diagnostics;
}

void readResourceUsage(std::string_view log, KernelSignature& kernel)
{
    constexpr std::string_view heading = "Compiling entry function '";
    const std::size_t start = log.find(std::string(heading) + kernel.name + "'");
    if (start == npos)
        return;
    log.remove_prefix(start + heading.size());
    log = log.substr(0, log.find(heading));
    kernel.registers = numberBefore(log, " registers");
    kernel.spillBytes = numberBefore(log, " bytes spill stores");
}

std::string_view severityName(Severity severity)
{
    constexpr std::array names{"note", "warning", "error"};
    return names.at(static_cast<std::size_t>(severity));
}

std::string formatDiagnostic(const Diagnostic& diagnostic)
{
    std::string where = diagnostic.file;
    if (diagnostic.line > 0)
        where += ":" + std::to_string(diagnostic.line);
    if (diagnostic.line > 0 && diagnostic.column > 0)
        where += ":" + std::to_string(diagnostic.column);
    return fmt::format("{}{}{}: {}", where, where.empty() ? "" : ": ",
                       severityName(diagnostic.severity), diagnostic.message);
}

std::string undeclaredName(const Diagnostic& diagnostic)
{
    const std::string& message = diagnostic.message;
    for (const char* before : {"undeclared identifier '", "unknown type name '",
                               "implicit declaration of function '", "undeclared function '"})
        if (std::string name = between(message, before, "'"); !name.empty())
            return name;
    if (message.ends_with("\" is undefined"))
        return between(message, "identifier \"", "\"");
    return unlinkedFunction(message);
}

std::string missingInclude(const Diagnostic& diagnostic)
{
    const std::size_t first = diagnostic.message.find('\'');
    const std::size_t last = diagnostic.message.rfind("' file not found");
    if (last == npos || first >= last)
        return {};
    return diagnostic.message.substr(first + 1, last - first - 1);
}

BuildError::BuildError(std::vector<Diagnostic> diagnostics, std::string log, int clCode)
    : BuildError(std::make_shared<const Details>(
                     Details{withAnError(std::move(diagnostics), log), std::move(log)}),
                 clCode)
{
}

BuildError::BuildError(std::shared_ptr<const Details> details, int clCode)
    : Error(ErrorKind::Build, summarise(details->diagnostics), clCode), details_(std::move(details))
{
}

} // namespace kernelpad
