#include <kernelpad/engine/conditions.h>
#include <kernelpad/model/source/source_defines.h>
#include <kernelpad/model/source/source_options.h>
#include <kernelpad/model/source/source_scanner.h>

#include <fmt/core.h>

#include <set>

namespace kernelpad {
namespace {

/// Offsets of the starts of lines in a program's text.
using Offsets = std::set<std::size_t>;

/// C has two more spellings of #.
bool mayBeDirective(const SourceScanner& line)
{
    return line.isDirective() || (line.token(0) == "%" && line.token(1) == ":") ||
           (line.token(0) == "?" && line.token(1) == "?");
}

/// Such as `#pragma unroll`, which is an error without its loop.
bool isPragmaOfCode(const SourceScanner& line)
{
    return line.directive() == "pragma" && !line.token(2).ends_with("_macro") &&
           line.token(3) != "EXTENSION";
}

/// The places that no false #if hides. To find out, it builds the directives alone, with an empty
/// kernel at each place. Empty if that build fails.
Offsets reachedAmong(const Offsets& places, const AssembledSource& source, OpenDevice& device)
{
    if (places.empty())
        return {};
    std::string directives;
    std::vector<std::pair<std::size_t, std::size_t>> marks; // a place, and where its kernel goes
    for (SourceScanner line(source.text); line.next();) {
        if (places.contains(line.lineStart()))
            marks.emplace_back(line.lineStart(), directives.size());
        if (mayBeDirective(line) && !isPragmaOfCode(line))
            directives.append(source.text, line.lineStart(), line.lineEnd() - line.lineStart());
    }
    // A text can't know its own hash, so no macro of the program can make such a name.
    const std::size_t hash = std::hash<std::string>()(directives + source.options);
    const auto nameOf = [hash](std::size_t mark) { return fmt::format("k{:x}_{}", hash, mark); };
    std::string text;
    std::size_t copied = 0;
    for (std::size_t i = 0; i < marks.size(); ++i) {
        text.append(directives, copied, marks[i].second - copied);
        text += fmt::format("__kernel void {}(__global char *k{:x}) {{}}\n", nameOf(i), hash);
        copied = marks[i].second;
    }
    text.append(directives, copied);

    Offsets reached;
    try {
        const Program probe =
            device.build({.text = text, .options = source.options + " -w"}, BuildReport::Quick)
                .first;
        for (std::size_t i = 0; i < marks.size(); ++i)
            if (findNamed(probe.signatures(), nameOf(i)))
                reached.insert(marks[i].first);
    } catch (const Error&) {
        return {};
    }
    return reached;
}

/// Calls `visit` with each line, and whether the compiler reads it. A directive that starts or ends
/// a branch counts as read if the text before its #if is. No line is visited if the compiler can't
/// be asked.
void visitBranches(const AssembledSource& source, OpenDevice& device,
                   const std::function<void(const SourceScanner&, bool isTaken)>& visit)
{
    const auto opens = [](const SourceScanner& line) { return line.directive().starts_with("if"); };
    const auto turns = [](const SourceScanner& line) { return line.directive().starts_with("el"); };
    Offsets branches;
    for (SourceScanner line(source.text); line.next();)
        if (opens(line) || turns(line))
            branches.insert(line.lineEnd());
    // The first line is always reached, so an empty answer means that the build failed.
    if (!branches.empty())
        branches.insert(0);
    const Offsets taken = reachedAmong(branches, source, device);
    if (taken.empty() && !branches.empty())
        return;
    std::vector<bool> open{true};
    for (SourceScanner line(source.text); line.next();) {
        if (open.size() > 1 && (turns(line) || line.directive() == "endif"))
            open.pop_back();
        visit(line, open.back());
        if (opens(line) || turns(line))
            open.push_back(taken.contains(line.lineEnd()));
    }
}

SourcePlace placeOf(std::size_t offset, const AssembledSource& source)
{
    return source.locate(static_cast<int>(std::ranges::upper_bound(source.lineStarts, offset) -
                                          source.lineStarts.begin()));
}

OverriddenDefine overriddenAt(std::size_t offset, const std::string& name, bool wasUndefined,
                              const AssembledSource& source)
{
    const SourcePlace place = placeOf(offset, source);
    Problem problem{ErrorKind::Input,
                    fmt::format("The #define {0} at {1}:{2} overrides the notebook's value of {0}. "
                                "To let the notebook's value take over, {3}",
                                name, place.file, place.line,
                                wasUndefined ? "remove it and the #undef before it."
                                             : "put it between #ifndef " + name + " and #endif."),
                    {Place::Section::Program, {}, "defines"}};
    const SourcePart& part = *findNamed(source.sources, place.file);
    if (const std::string guarded = withDefineGuarded(part.bytes, name);
        !wasUndefined && guarded != part.bytes)
        problem.fixes.push_back({.label = "Let the notebook's " + name + " take over",
                                 .source = SourceEdit{part.file.string(), guarded}});
    return {name, problem};
}

} // namespace

std::string compiledText(const AssembledSource& source, OpenDevice& device)
{
    std::string text;
    visitBranches(source, device, [&](const SourceScanner& line, bool isTaken) {
        if (isTaken && !line.isDirective())
            text.append(source.text, line.lineStart(), line.lineEnd() - line.lineStart());
    });
    return text;
}

std::vector<SourceLine> skippedLines(const AssembledSource& source, OpenDevice& device)
{
    // A header that is included twice has each of its lines twice.
    std::map<SourceLine, bool> lines;
    if (source.text.find("endif") != std::string::npos)
        visitBranches(source, device, [&](const SourceScanner& line, bool isTaken) {
            for (auto start = std::ranges::lower_bound(source.lineStarts, line.lineStart());
                 start != source.lineStarts.end() && *start < line.lineEnd(); ++start)
                if (const SourcePlace place = placeOf(*start, source); !place.file.empty())
                    lines[{place.file, place.line}] |= isTaken;
        });
    std::vector<SourceLine> skipped;
    for (const auto& [line, isTaken] : lines)
        if (!isTaken)
            skipped.push_back(line);
    return skipped;
}

std::vector<std::filesystem::path> headersRead(const AssembledSource& source, OpenDevice& device)
{
    std::map<std::size_t, std::filesystem::path> starts;
    Offsets places;
    for (const AssembledSource::Span& span : source.spans) {
        if (span.source < static_cast<int>(source.ownParts))
            continue;
        const std::filesystem::path& file =
            source.sources.at(static_cast<std::size_t>(span.source)).file;
        const std::size_t offset =
            source.lineStarts.at(static_cast<std::size_t>(span.firstLine - 1));
        if (!file.empty() && places.insert(offset).second)
            starts[offset] = file;
    }
    std::set<std::filesystem::path> read;
    for (const std::size_t offset : reachedAmong(places, source, device))
        read.insert(starts[offset]);
    return {read.begin(), read.end()};
}

std::vector<OverriddenDefine> findOverridden(const ProgramDef& program,
                                             const AssembledSource& source, OpenDevice& device)
{
    std::vector<OverriddenDefine> found;
    for (const Define& define : readOptions({.options = program.options}).defines)
        if (findNamed(program.defines, define.name))
            found.push_back(
                {define.name,
                 {ErrorKind::Input,
                  fmt::format("The option -D {0} overrides the notebook's value of {0}. To let the "
                              "notebook's value take over, remove the option.",
                              define.name),
                  {Place::Section::Program, {}, "options"}}});

    std::map<std::size_t, std::pair<std::string, bool>> candidates;
    Offsets places;
    std::set<std::string_view> undefined;
    std::string_view guard; // of an #ifndef on the line before
    for (SourceScanner line(source.text); !program.defines.empty() && line.next();) {
        const std::string_view name = line.token(2);
        if (line.directive() == "undef")
            undefined.insert(name);
        if (line.directive() == "define" && findNamed(program.defines, name) &&
            (name != guard || undefined.contains(name)) &&
            placeOf(line.lineStart(), source).line != 0) {
            places.insert(line.lineStart());
            candidates[line.lineStart()] = {std::string(name), undefined.contains(name)};
        }
        guard = line.directive() == "ifndef" ? name : "";
    }
    for (const std::size_t offset : reachedAmong(places, source, device))
        if (const auto& [name, wasUndefined] = candidates[offset]; !findNamed(found, name))
            found.push_back(overriddenAt(offset, name, wasUndefined, source));
    return found;
}

} // namespace kernelpad
