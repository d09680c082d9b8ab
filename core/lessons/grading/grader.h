#pragma once

#include <kernelpad/lessons/grading/trial_runner.h>
#include <kernelpad/runner/observer.h>

namespace kernelpad {

struct GradeOptions {
    std::string device;     ///< a selector; with the simulator's, no real device is used
    std::uint32_t seed = 0; ///< 0 for a fresh one
    std::chrono::milliseconds limit = std::chrono::seconds(20); ///< for each case
    /// A host program is Python, which runs with the user's rights.
    bool runsHostPrograms = true;
    /// If false, grading stops at the first fault. It then looks for no smallest case, and doesn't
    /// test whether the results earn points in spite of the fault.
    bool explains = true;
    /// If there are any, only these trials run, and the answer's effort isn't measured.
    std::vector<Trial> trials;
};

std::uint32_t freshSeed();

/// A bad submission ends in a Grade with a fault, not an exception. `start` may call `onEnd`.
using GradeObserver = Observer<Grade>;

/// Grades an answer. The simulator tries it on every case, with Check, while the device runs the
/// lesson's own data. If the simulator is missing, the device runs all. It needs an event loop.
///
/// A crash or a time-out may be the computer's fault. It counts only if the lesson's solution then
/// passes the same case, and otherwise the answer is left ungraded.
class Grader {
public:
    /// `device` must outlive it.
    explicit Grader(Client& device);
    ~Grader();

    void start(const Lesson& lesson, const Submission& submission, const GradeOptions& options,
               GradeObserver observer);
    /// An empty `lesson` means the one that the file answers. The device gets a fresh worker, so
    /// that an earlier file can't affect this one.
    void startFile(const Course& course, const std::string& lesson,
                   const std::filesystem::path& file, const GradeOptions& options,
                   GradeObserver observer);
    /// The observer is not called again.
    void stop();

private:
    class Grading;

    /// A solution's effort, and the trial that it was measured in.
    struct Reference {
        Trial trial;
        Effort effort;
    };

    Client& device_;
    TrialRunner runner_;
    std::shared_ptr<Grading> current_;
    std::map<std::string, Reference> references_; ///< a cache, by the lesson's text and case
    bool hasRunAFile_ = false;
};

} // namespace kernelpad
