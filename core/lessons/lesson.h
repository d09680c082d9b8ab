#pragma once

#include <kernelpad/notebook/notebook.h>

#include <filesystem>

// A lesson, as plain values that mirror its file (docs/lesson-format.md). Its prose is Markdown.

namespace kernelpad {

inline constexpr int lessonFormat = 2;

/// Values for some of the notebook's parameters.
using Case = std::vector<Definition>;

/// A typical wrong result, with advice on its cause.
struct Symptom {
    Check check; ///< holds for that result
    std::string advice;
};

/// A bound on what an answer does in each small case.
struct Limit {
    enum class Count {
        Reads,
        Writes,
        Atomics,
        Accesses,
        Segments,
        BankTurns,
        Busiest,
        WorkItems,
        WorkGroups,
        Barriers,
        SubGroupCalls,
        Calls,
    };

    std::string kernel; ///< empty for all
    std::string array;  ///< the kernel's name for it; empty for all
    bool local = false; ///< of local memory, and not of all the rest
    Count count = Count::Accesses;
    std::string call;  ///< for Calls: one of intercept::callNames
    std::string least; ///< expressions of the parameters; empty for no bound
    std::string most;
    std::string advice;
};

/// A speed to reach on the modelled GPU.
struct Goal {
    std::string title;
    double within = 1; ///< times the solution's modelled time
    double points = 2;
    std::string advice;
};

/// What an answer costs in the lesson's measured case.
struct Effort {
    std::map<std::string, double> spans;   ///< in instructions, by the step's title
    std::map<std::string, double> traffic; ///< in segments, by the notebook's array
    double seconds = 0;                    ///< on the modelled GPU, if the lesson has goals
};

/// The parts of an answer that a lesson's file holds.
struct AnswerText {
    std::string source; ///< OpenCL C, or in a host lesson Python
    std::string cells;  ///< the steps and arrays as TOML, if the student makes those
};

/// A typical wrong answer.
struct Mistake {
    std::string name;
    AnswerText answer;
    std::string says; ///< a part of the message that it must get
};

/// The text, starter, solution and grading rules of one lesson.
struct Lesson {
    int format = lessonFormat;
    std::string id;
    std::string part; ///< the heading that it stands under in its course
    std::string summary;
    std::string text;
    std::string task;
    std::string look;      ///< what is worth looking at once it works
    std::string alongside; ///< a host lesson's program in C++
    std::vector<std::string> hints;
    /// The panels that it needs beside the editor and the plot; unset for all.
    std::optional<std::vector<std::string>> panels;
    std::optional<Case> diagram; ///< the tiny case that the live diagram shows
    std::string diagramStep;     ///< the title of the step that it starts with; empty for the first

    Notebook notebook;            ///< with the starter as its source
    std::filesystem::path folder; ///< where the notebook's paths start; empty if it is built in
    std::filesystem::path file;
    AnswerText solution; ///< empty in a students' edition

    bool isHost = false;    ///< the answer is the notebook's Python, a host program
    bool ownSteps = false;  ///< the answer brings its steps
    bool ownArrays = false; ///< it also brings all arrays but the inputs
    /// The titles of steps that are there to be compared with. Grading leaves them out.
    std::vector<std::string> comparisons;

    /// By array, the `init`s that grading uses in turn.
    std::map<std::string, std::vector<std::string>> inputs;
    std::vector<std::string> mayChange; ///< unchecked inputs that a kernel may write to
    std::vector<Case> cases;
    std::vector<Case> smallCases;
    /// All the values that some parameters may have. The notebook's sweep is among them.
    std::vector<SweepAxis> allowed;
    std::string condition; ///< that the parameters of any case meet; empty if there is none
    /// By kind of fault: "result", "span", "traffic", "cells", or a findingKindName.
    std::map<std::string, std::string> advice;
    std::vector<Symptom> symptoms;
    std::vector<Limit> limits;
    std::string kernelTime; ///< the array in which a host program returns its launch's seconds
    std::vector<Mistake> mistakes;

    std::optional<Case> measured; ///< where an answer's effort is compared with the solution's
    /// An answer's span and traffic may be this many times the solution's; 0 for no limit.
    double spanFactor = 4;
    double trafficFactor = 3;
    std::vector<Goal> goals;
    std::optional<Effort> reference; ///< the solution's, in a students' edition

    double resultPoints = 6;
    double checkPoints = 2;
    double workPoints = 2;

    bool hasSolution() const { return !solution.source.empty(); }
    bool needs(std::string_view panel) const;
    /// Whether the step is among the `comparisons`.
    bool isComparison(const Step& step) const;
    double maxPoints() const;
};

/// `name` is what errors call the text. They are of kind Input, and name the line.
Lesson parseLesson(std::string_view text, const std::string& name);
/// The text of a lesson's file without its solution, its mistakes, its `cases` and its comments.
/// `reference` is the solution's effort in `measured`.
std::string studentsEdition(std::string_view text, const Case& measured, const Effort& reference);

/// The lesson's notebook with this answer in it. Throws an Input error if its cells can't be read.
Notebook notebookWith(const Lesson& lesson, const AnswerText& answer);

/// "width = 37, height = 101"
std::string describeCase(const Case& values);
/// Gives the notebook's parameters these values.
void applyCase(Notebook& notebook, const Case& values);

} // namespace kernelpad
