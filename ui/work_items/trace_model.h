#pragma once

#include <kernelpad/trace/trace_index.h>
#include <kernelpad/ui/work_items/touches.h>

#include <map>

namespace kernelpad::ui {

/// What the user has selected: some work-items, one request, or one element.
struct TraceSelection {
    /// A request is what one warp does at one site, one time that it gets there.
    enum class Kind { Item, Warp, Group, Request, Element };

    Kind kind = Kind::Warp;
    std::uint64_t item = 0; ///< also chooses the warp, the group and its local arrays
    std::size_t array = 0;
    std::int64_t element = 0;
    std::size_t site = 0;
    std::size_t turn = 0;               ///< which of the warp's requests at the site
    std::optional<std::uint32_t> phase; ///< none for all

    bool operator==(const TraceSelection&) const = default;
};

/// What one line of source does to one array in one way.
struct AccessSite {
    LineCounts line;
    std::string source;
    std::vector<Access> sample; ///< one request that is typical of the counts
    unsigned faults = 0;        ///< touch::race and touch::outside
};

/// The elements of one array that are raced for, or that lie outside it.
struct TraceFault {
    unsigned kind = 0; ///< touch::race or touch::outside
    std::size_t elements = 0;
    Access first;
};

/// Holds a trace, and finds the accesses and the cells that belong to a selection.
class TraceModel {
public:
    /// `sources` has each file's text by its name.
    TraceModel(kernelpad::Trace trace, const std::map<std::string, std::string>& sources);

    const kernelpad::Trace& trace() const { return index_.trace(); }
    const LaunchRange& range() const { return trace().range; }
    const std::vector<AccessSite>& sites() const { return sites_; }
    const std::vector<TraceFault>& faults() const { return faults_; }
    /// Null unless the work-item's group was recorded.
    const TracedGroup* recordedGroupOf(std::uint64_t item) const;

    /// The first fault if there is one, and else the first warp that touches memory.
    TraceSelection firstSelection() const;
    static TraceSelection selectionOf(const Access& element);
    /// Selects a request at the site. It keeps the warp and the phase if they reach the site.
    TraceSelection withSite(TraceSelection selection, std::size_t site) const;

    std::vector<std::vector<Access>> requestsOf(const TraceSelection& selection) const;
    std::vector<Access> accessesOf(const TraceSelection& selection) const;
    unsigned touchesOf(const Access& access) const;

    /// These point into `accesses`.
    TouchedCells elementsIn(std::span<const Access> accesses, std::size_t array) const;
    TouchedCells itemsIn(std::span<const Access> accesses, const TraceSelection& selection) const;

    /// All that was touched of an array; of a local one, by the work-group of `item`.
    TouchedCells knownElements(std::size_t array, std::uint64_t item) const;
    /// Every recorded work-item, idle ones too.
    TouchedCells knownItems() const;

private:
    std::vector<std::uint64_t> selectedItems(const TraceSelection& selection) const;
    void findSites(const std::map<std::string, std::string>& sources);
    void findFaults();

    TraceIndex index_;
    std::vector<AccessSite> sites_;
    std::vector<TraceFault> faults_;
};

} // namespace kernelpad::ui
