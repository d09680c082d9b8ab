#pragma once

#include <kernelpad/trace/trace.h>

namespace kernelpad::ui {

/// The accesses, as indices in ascending order, that share bytes with those of another work-item
/// with no barrier between them, where the order matters. Work-items that only read, only use
/// atomics, or only write one value don't race. No barrier orders two work-groups.
std::vector<std::uint32_t> findRaces(const kernelpad::Trace& trace);

} // namespace kernelpad::ui
