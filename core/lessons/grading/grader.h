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
    /// False ends at the first fault as it is found, without a smallest case and without points.
    bool explains = true;
    /// In place of the lesson's own. Nothing else is then judged.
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
    /// that no other file has a bearing on it.
    void startFile(const Course& course, const std::string& lesson,
                   const std::filesystem::path& file, const GradeOptions& options,
                   GradeObserver observer);
    /// The observer is not called again.
    void stop();

private:
    class Sitting;

    /// A solution's effort, and the trial that it was measured in.
    struct Reference {
        Trial trial;
        Effort effort;
    };

    Client& device_;
    TrialRunner runner_;
    std::shared_ptr<Sitting> current_;
    std::map<std::string, Reference> references_; ///< by all that they depend on
    bool hasRunAFile_ = false;
};

} // namespace kernelpad
