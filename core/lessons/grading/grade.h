#pragma once

#include <kernelpad/lessons/lesson.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/protocol/probe_messages.h>
#include <kernelpad/trace/finding.h>

namespace kernelpad {

/// The exact case in which an answer fails, and where the debugger should open in it.
struct FailingCase {
    Notebook notebook; ///< the answer, with the case's parameters and inputs
    std::optional<LaunchId> launch;
    RecordingRequest recording; ///< names a finding's work-item, or a wrong element
};

/// Why an answer fails.
struct Fault {
    ErrorKind kind = ErrorKind::Check;
    std::string title;   ///< "Wrong result"
    std::string message; ///< plain text, which may quote the student
    std::string advice;  ///< Markdown
    SourceLine place;
    std::optional<Case> values;                 ///< the failing case; none if every case would fail
    std::shared_ptr<const FailingCase> example; ///< null if there is none to step through
};

/// One thing that a lesson gives points for.
struct Criterion {
    std::string title;
    double maxPoints = 0;
    bool isMet = false;
    std::string remark; ///< the figures behind it, if there are any
};

/// The verdict on one submission.
struct Grade {
    std::string name; ///< of the submission, in a folder of them
    std::string lesson;
    std::uint32_t seed = 0;     ///< gives the same inputs again
    std::optional<Fault> fault; ///< the one that explains most
    /// Right results, a clean Check, no needless work, and each goal. The work and the goals count
    /// only if the first two are met.
    std::vector<Criterion> criteria;
    std::vector<std::string> unchecked; ///< a sentence for each thing that could not be tested
    std::optional<Effort> effort;       ///< if the answer was measured
    Case measured;                      ///< the case of that effort

    /// False if the fault is the computer's or the lesson's, and says nothing about the answer.
    bool graded = true;

    bool passed() const { return !fault; }
    double points() const;
    double maxPoints() const;
};

/// The lesson's criteria, with none met.
std::vector<Criterion> criteriaOf(const Lesson& lesson);

/// "passed", "failed" or "ungraded"
std::string resultOf(const Grade& grade);
/// "Wrong result with n = 37"
std::string headlineOf(const Fault& fault);
/// The headline, the message and the advice, each on a line.
std::string describeFault(const Fault& fault);
/// "✓ Right results (6 of 6): in all 12 cases"
std::string describeCriterion(const Criterion& criterion);

} // namespace kernelpad
