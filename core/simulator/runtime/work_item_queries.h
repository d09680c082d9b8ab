#pragma once

#include <kernelpad/simulator/kernel_code.h>

namespace kernelpad::simulator {

/// Keeps the results of get_global_id and the other work-item functions up to date in
/// Registers::answers, where compiled code reads them.
class WorkItemQueries {
public:
    /// Sets the results that are the same for the whole launch.
    WorkItemQueries(Registers& registers, const LaunchRange& range);

    /// Returns the number of work-items in the group.
    std::size_t enterGroup(std::uint64_t group);
    /// `index` is the work-item's linear id within the group.
    void enterItem(std::uint32_t index);

private:
    std::array<std::uint64_t, 4>& answer(Query query)
    {
        return registers_.answers[static_cast<std::size_t>(query)];
    }

    Registers& registers_;
    std::array<std::uint64_t, 3> corner_{}; ///< the group's first global id, without the offset
    std::vector<std::array<std::uint16_t, 3>> localIds_; ///< by linear id
};

} // namespace kernelpad::simulator
