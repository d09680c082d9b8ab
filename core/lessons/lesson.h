#pragma once

#include <kernelpad/notebook/notebook.h>

#include <filesystem>

// A lesson, as plain values that mirror its file (docs/lessons.md). Its prose is Markdown.

namespace kernelpad {

inline constexpr int lessonFormat = 1;

/// Values for some of the notebook's parameters.
using Case = std::vector<Definition>;

/// A typical wrong result, with advice on its cause.
struct Symptom {
    Check check; ///< holds for that result
    std::string advice;
};

/// A bound on how a kernel uses memory, in each small case.
struct AccessLimit {
    enum class Count { Reads, Writes, Atomics, Accesses, Segments, BankTurns, Busiest };

    std::string kernel; ///< empty for all
    std::string array;  ///< the kernel's name for it; empty for all
    bool local = false; ///< of local memory, and not of all the rest
    Count count = Count::Accesses;
    std::string least; ///< expressions of the parameters; empty for no bound
    std::string most;
    std::string advice;
};

/// A typical wrong answer.
struct Mistake {
    std::string name;
    std::string source;
    std::string says; ///< a part of the message that it must get
};

/// The text, starter, solution and grading rules of one lesson.
struct Lesson {
    std::string id;
    std::string part; ///< the heading that it stands under in its course
    std::string summary;
    std::string text;
    std::string task;
    std::string look; ///< what is worth looking at once it works
    std::vector<std::string> hints;
    Notebook notebook;            ///< with the starter as its source
    std::filesystem::path folder; ///< where the notebook's paths start; empty if it is built in
    std::string solution;

    std::vector<Definition> inputs;     ///< by array, the `init` that grading uses
    std::vector<std::string> mayChange; ///< unchecked inputs that a kernel may write to
    std::vector<Case> cases;            ///< for the device
    std::vector<Case> smallCases;       ///< for Check
    /// By kind of fault: "result", or a findingKindName.
    std::map<std::string, std::string> advice;
    std::vector<Symptom> symptoms;
    std::vector<AccessLimit> limits;
    std::vector<Mistake> mistakes;
};

/// `name` is what errors call the text. They are of kind Input, and name the line.
Lesson parseLesson(std::string_view text, const std::string& name);

/// "width = 37, height = 101"
std::string describeCase(const Case& values);
/// Gives the notebook's parameters these values.
void applyCase(Notebook& notebook, const Case& values);

} // namespace kernelpad
