#pragma once

#include <kernelpad/ui/work_items/trace_model.h>

#include <QString>

// What the work-item view says.

namespace kernelpad::ui {

/// "32 × 8"
QString sizesText(const Shape& sizes);
/// "6", or "(3, 1)"
QString itemName(const TraceModel& model, std::uint64_t item);
/// "reads", "writes" or "updates"
QString accessVerb(AccessKind kind);
/// "global float[512, 512]", or "local float[32, 33] of work-group (0, 0)"
QString arrayCaption(const TraceModel& model, std::size_t array, std::uint64_t item);

/// "Work-item (3, 1)", "Warp 0 of work-group 2", "src[3, 4] = src[2051]"
QString selectionTitle(const TraceModel& model, const TraceSelection& selection);
/// Where it is and what was done, given its accesses.
QString selectionSummary(const TraceModel& model, const TraceSelection& selection,
                         std::span<const Access> accesses);
/// The title, the summary, and the first few accesses, each on a line.
QString readOutText(const TraceModel& model, const TraceSelection& selection,
                    std::span<const Access> accesses);
QString phaseText(const TraceModel& model, const TraceSelection& selection);
QString faultText(const TraceModel& model, const TraceFault& fault);

struct SiteRating {
    enum class Grade { Good, Fair, Poor, Unknown };

    Grade grade = Grade::Good;
    QString text; ///< "Coalesced", "8× the traffic", "32-way bank conflict"
};

SiteRating rateSite(const TraceModel& model, const AccessSite& site);
/// "1 write per work-item"
QString siteCountText(const TraceModel& model, const LineCounts& line);
/// "neighbours: 512 elements apart"
QString neighboursText(const LineCounts& line);
/// What this one request costs and why, in a sentence or two.
QString requestText(const TraceModel& model, std::span<const Access> request);

/// Which work-groups were recorded, and how large they are.
QString coverageText(const kernelpad::Trace& trace, bool localChosen);
/// "0-3, 8"
QString groupListText(const std::vector<std::uint64_t>& groups);
/// Reads that, in ascending order. Throws an Input error that says what is wrong.
std::vector<std::uint64_t> parseGroupList(const QString& text, std::size_t most);

} // namespace kernelpad::ui
