#pragma once

#include <kernelpad/trace/trace.h>

// Which work-groups to run when there is no time for all, and what they say of the rest.

namespace kernelpad {

/// A local size such as a GPU's driver would choose. It is not 1, which would hide every missing
/// barrier.
Shape chooseLocalSize(const Shape& global, std::size_t maxGroupSize);

/// The work-groups in which faults are likeliest, in that order: the first, the last and the
/// middle one, their neighbours, and the other corners.
std::vector<std::uint64_t> groupsToCheckFirst(const LaunchRange& range);
std::uint64_t middleGroup(const LaunchRange& range);

/// Gives each of a launch's work-groups once: the `chosen` ones, and then the others.
class GroupOrder {
public:
    /// The others come in order, or else `spread` evenly over the launch.
    GroupOrder(std::uint64_t count, std::vector<std::uint64_t> chosen, bool spread);

    std::uint64_t next();
    /// Whether the last one was one of the others.
    bool isPastChosen() const { return given_ > chosen_.size(); }

private:
    std::uint64_t count_;
    std::vector<std::uint64_t> chosen_;
    std::uint64_t stride_ = 1;
    std::uint64_t given_ = 0;
    std::uint64_t position_ = 0;
};

/// Estimates totals of a whole launch, such as the different bytes that it reads of each array.
///
/// Work-groups that share data add less and less to such a total. So each group that was left out
/// is taken to add what the latest typical ones did.
class Extrapolation {
public:
    /// `totals` are those after one more work-group.
    void addGroup(std::span<const std::uint64_t> totals, bool isTypical);
    double estimate(std::size_t total, std::uint64_t groupsLeftOut) const;

private:
    struct Sample {
        std::uint64_t groups = 0;
        std::vector<std::uint64_t> added;
    };

    std::vector<std::uint64_t> totals_;
    std::uint64_t groups_ = 0;
    Sample older_;
    Sample newer_;
};

/// "0–3, 64, 4095" for ascending numbers.
std::string formatRuns(const std::vector<std::uint64_t>& numbers);

} // namespace kernelpad
