#pragma once

#include <kernelpad/lessons/course.h>
#include <kernelpad/lessons/grade.h>
#include <kernelpad/lessons/submission.h>
#include <kernelpad/runner/observer.h>
#include <kernelpad/runner/simulation.h>

namespace kernelpad {

struct GradeOptions {
    std::string device;                                         ///< a selector
    std::uint32_t seed = 0;                                     ///< 0 for a fresh one
    std::chrono::milliseconds limit = std::chrono::seconds(20); ///< for each case
};

/// A bad submission ends in a Grade with a fault, not an exception. `start` may call `onEnd`.
using GradeObserver = Observer<Grade>;

/// Runs an answer on a lesson's cases until one fails. The small cases come first, on Check's
/// simulator, as its findings explain most. The others run on the device, as all do if the
/// simulator is missing. It needs an event loop.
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
    /// On a fresh worker, so that no other file has a bearing on it. An empty `lesson` means the
    /// one that the file names.
    void startFile(const Course& course, const std::string& lesson,
                   const std::filesystem::path& file, const GradeOptions& options,
                   GradeObserver observer);
    /// The observer is not called again.
    void stop();

private:
    struct Sitting;
    struct Outcome;

    void proceed(const std::shared_ptr<Sitting>& sitting);
    void take(const std::shared_ptr<Sitting>& sitting, const Outcome& outcome);
    void put(const std::shared_ptr<Sitting>& sitting, const ProgramDef& program,
             std::function<void(const Outcome&)> then);
    void findCulprit(const std::shared_ptr<Sitting>& sitting, const Outcome& outcome);
    void finish(const std::shared_ptr<Sitting>& sitting, std::optional<Fault> fault);

    Client& device_;
    SimulatorClient simulator_;
    std::shared_ptr<Sitting> current_;
    bool hasRunAFile_ = false;
};

/// An answer from the lesson's own file. Grading these tests the lesson itself.
struct Specimen {
    enum class Kind { Starter, Solution, Mistake };

    Kind kind = Kind::Starter;
    std::string name;
    std::string source;
    std::string says;

    /// How its grade differs from what the lesson promises; empty if it doesn't.
    std::string objectionTo(const Grade& grade) const;
};

std::vector<Specimen> specimensOf(const Lesson& lesson);

} // namespace kernelpad
