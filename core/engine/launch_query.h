#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/protocol/probe_messages.h>

namespace kernelpad {

/// Runs the query's notebook on the device, without its checks. Faults are in the answer.
LaunchAnswer answerQuery(const LaunchQuery& query, OpenDevice& device, Channel& channel);

/// Where an element is in its array's memory.
struct ElementPlace {
    std::size_t offset = 0; ///< in bytes, like the two sizes
    std::size_t itemBytes = 0;
    std::size_t arrayBytes = 0;
    std::string name; ///< "c[3, 5]"
};

/// Throws a Usage error if there is no such element.
ElementPlace placeOf(const ElementId& element, const Workspace& workspace);

} // namespace kernelpad
