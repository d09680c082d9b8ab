#pragma once

#include <kernelpad/lessons/lesson.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/trace/finding.h>

namespace kernelpad {

/// Why an answer fails.
struct Fault {
    ErrorKind kind = ErrorKind::Check;
    std::string title;   ///< "Wrong result"
    std::string message; ///< plain text, which may quote the student
    std::string advice;  ///< Markdown
    SourceLine place;
    std::optional<Case> values; ///< the failing case; none if every case would fail
};

/// The verdict on one submission.
struct Grade {
    std::string name; ///< of the submission, in a folder of them
    std::string lesson;
    std::uint32_t seed = 0;             ///< gives the same inputs again
    std::optional<Fault> fault;         ///< the first: grading goes no further
    std::vector<std::string> held;      ///< a sentence for each thing that was found right
    std::vector<std::string> unchecked; ///< and for each that could not be tested

    /// False if the fault is the computer's or the lesson's, and says nothing about the answer.
    bool graded = true;

    bool passed() const { return !fault; }
};

/// "passed", "failed" or "ungraded"
std::string resultOf(const Grade& grade);
/// "Wrong result with n = 37"
std::string headlineOf(const Fault& fault);
/// The headline, the message and the advice, each on a line.
std::string describeFault(const Fault& fault);

/// A row of names, and one for each grade. No spreadsheet takes any of its fields for a formula.
std::string gradesAsCsv(const std::vector<Grade>& grades);

} // namespace kernelpad
