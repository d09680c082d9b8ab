#pragma once

#include <kernelpad/trace/trace.h>

namespace kernelpad {

/// Looks up a trace's accesses in logarithmic time. Making one sorts them.
/// Results are in the order of Trace::accesses.
class TraceIndex {
public:
    explicit TraceIndex(Trace trace);

    const Trace& trace() const { return trace_; }

    std::span<const Access> ofGroup(std::uint64_t group) const;
    std::span<const Access> ofPhase(std::uint64_t group, std::uint32_t phase) const;
    std::vector<Access> ofItem(std::uint64_t item) const;
    /// All that touch any part of the element. A local array needs the `group` whose copy is meant.
    std::vector<Access> ofElement(std::size_t array, std::int64_t element,
                                  std::optional<std::uint64_t> group = {}) const;

private:
    Trace trace_;
    std::vector<std::uint32_t> byElement_;
    std::vector<std::size_t> widest_; ///< the largest extent of an access, for each array
};

} // namespace kernelpad
