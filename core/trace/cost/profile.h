#pragma once

#include <kernelpad/trace/trace.h>

namespace kernelpad {

/// What one line does in a whole launch.
struct LineProfile {
    SourceLine place;
    double runs = 0; ///< summed over work-items
    double flops = 0;
    double bytes = 0; ///< of global and constant memory, each time that they are accessed
    double localBytes = 0;
    double lanes = 1;        ///< the mean share of a warp that is active
    double instructions = 0; ///< that warps issue for it
};

/// The counts of one launch. Where only some work-groups ran, they are scaled up to all.
struct Profile {
    std::string kernel;
    SourceLine place; ///< of the kernel's head
    LaunchRange range;
    std::vector<LineProfile> lines; ///< in order
    LaunchCounts counts;            ///< of the work-groups that ran, and not scaled
    double scale = 1;
    double memoryBytes = 0;   ///< the different bytes that it reads, plus those that it writes
    double arrayBytes = 0;    ///< of the global arrays that it touches
    double groupSegments = 0; ///< the different segments that each work-group reads, summed
    /// The share of its global atomics that fall on the busiest block of memory.
    double hotShare = 0;
    std::size_t localBytes = 0;      ///< of one work-group
    std::size_t privateBytes = 0;    ///< of one work-item's arrays and structs
    std::vector<std::string> limits; ///< sentences on what is missing
};

} // namespace kernelpad
