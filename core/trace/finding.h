#pragma once

#include <kernelpad/model/source/diagnostic.h>

#include <compare>
#include <cstdint>
#include <string_view>
#include <vector>

namespace kernelpad {

/// A line of the user's own source, with its file named as in a Diagnostic.
struct SourceLine {
    std::string file;
    int line = 0; ///< from 1; 0 if unknown

    auto operator<=>(const SourceLine&) const = default;
};

struct AssembledSource;

/// Where a line of the assembled program comes from. Empty for line 0, and for generated text.
SourceLine sourceLineOf(const AssembledSource& source, int line);

enum class FindingKind { Race, Bounds, Barrier, Uninitialised, Arithmetic };

/// The spelling that JSON output uses: "race", "bounds", ...
std::string_view findingKindName(FindingKind kind);
/// "Data race"
std::string_view findingTitle(FindingKind kind);

/// One fault of a kernel: all that went wrong in one way, with one array, on the same lines.
struct Finding {
    FindingKind kind = FindingKind::Race;
    SourceLine place; ///< for a race, the write
    /// The other access of a race, another barrier, or where an uninitialised value was used. Its
    /// line is 0 if there is none.
    SourceLine other;
    std::string kernel;
    std::string array; ///< the kernel's name for it, if one is involved
    /// The first time that it happened: "Work-item 1 writes t[1] on line 5 while work-item 6 reads
    /// it on line 6, with no barrier between."
    std::string message;
    std::string advice; ///< what to try
    std::uint64_t count = 1;
    int cause = 0; ///< tells apart faults that agree in all else, such as the two ends of an array
    /// The global id of the work-item that it names, and the step and the launch in which it ran.
    std::vector<std::size_t> item;
    std::vector<std::size_t> step;
    std::size_t pass = 0;

    bool operator==(const Finding&) const = default;
};

/// Adds the finding's count to that of the same fault, or else inserts it in the order of the
/// lines.
void addFinding(std::vector<Finding>& findings, Finding finding);

/// Marks for an editor, on both lines of each finding.
std::vector<Diagnostic> diagnosticsOf(const std::vector<Finding>& findings, Severity severity);

} // namespace kernelpad
