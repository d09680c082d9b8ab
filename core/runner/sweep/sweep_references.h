#pragma once

#include <kernelpad/runner/sweep/sweep_memory.h>

namespace kernelpad {

/// Says whether the trials of a notebook without checks are right. The first results for each task
/// become its reference, and later trials of that task must match them.
class SweepReferences {
public:
    /// Trials of equal tasks should give the same results.
    struct Task {
        ProblemSize size;
        std::vector<SweepValue> values; ///< of the axes that change the size

        bool operator==(const Task&) const = default;
    };

    /// Whether the task has a reference, and it is the one that `id` names.
    bool has(const Task& task, const ReferenceId& id) const;

    /// Throws a Check error if the run has no results, or other ones than the reference. Notes the
    /// reference and the unwritten elements in `outcome`. `key` is the trial's in the SweepMemory.
    void compare(const Task& task, const Notebook& notebook, const std::string& key,
                 const RunReport& report, KeptTrial& outcome);

    std::size_t count() const { return references_.size(); }

private:
    struct Reference {
        Task task;
        std::string label;
        std::vector<ArrayResult> arrays;
        ReferenceId id;
    };

    std::vector<Reference> references_;
};

} // namespace kernelpad
