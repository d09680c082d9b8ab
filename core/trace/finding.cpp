#include <kernelpad/model/source/source.h>
#include <kernelpad/trace/finding.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace kernelpad {

SourceLine sourceLineOf(const AssembledSource& source, int line)
{
    const SourcePlace place = source.locate(line);
    return {place.file, place.line};
}

std::string_view findingKindName(FindingKind kind)
{
    return std::array{"race", "bounds", "barrier", "uninitialised", "arithmetic"}.at(
        static_cast<std::size_t>(kind));
}

std::string_view findingTitle(FindingKind kind)
{
    return std::array{"Data race", "Out of bounds", "Divergent barrier", "Uninitialised read",
                      "Arithmetic"}
        .at(static_cast<std::size_t>(kind));
}

void addFinding(std::vector<Finding>& findings, Finding finding)
{
    const auto key = [](const Finding& f) {
        return std::tie(f.place, f.kind, f.other, f.array, f.kernel, f.cause);
    };
    const auto at = std::ranges::lower_bound(findings, key(finding), {}, key);
    if (at != findings.end() && key(*at) == key(finding))
        at->count += finding.count;
    else
        findings.insert(at, std::move(finding));
}

std::vector<Diagnostic> diagnosticsOf(const std::vector<Finding>& findings, Severity severity)
{
    std::vector<Diagnostic> marks;
    for (const Finding& finding : findings) {
        marks.push_back({severity, finding.place.file, finding.place.line, 0, finding.message});
        if (finding.other.line != 0 && finding.other != finding.place)
            marks.push_back({std::min(severity, Severity::Warning), finding.other.file,
                             finding.other.line, 0, finding.message});
    }
    return marks;
}

} // namespace kernelpad
