#pragma once

#include <kernelpad/lessons/figure.h>
#include <kernelpad/trace/trace.h>

namespace kernelpad {

/// What the first work-items of a small launch do between two barriers: the elements that they read
/// are above them, and those that they write below. Of large arrays it has only a part.
Figure diagramOf(const Trace& trace, std::size_t phase);

} // namespace kernelpad
