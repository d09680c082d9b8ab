#pragma once

#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/source/diagnostic.h>
#include <kernelpad/notebook/notebook.h>

namespace kernelpad {

/// A cell of a notebook, or one of its fields.
struct Place {
    enum class Section { Notebook, Params, Arrays, Program, Steps, Checks, Python };

    Section section = Section::Notebook;
    std::vector<std::size_t> path; ///< the cell's index in its section; for a step, its StepPath
    std::string field;             ///< the file's key; an argument is "args.NAME"

    bool sameCell(const Place& other) const
    {
        return section == other.section && path == other.path;
    }
    bool operator==(const Place&) const = default;
};

inline Place stepPlace(const StepPath& path, std::string field = {})
{
    return {Place::Section::Steps, path, std::move(field)};
}

/// New text for a source file or, if `file` is empty, for the program's own `source`.
struct SourceEdit {
    std::string file;
    std::string bytes;

    bool operator==(const SourceEdit&) const = default;
};

/// An edit that removes a problem. It replaces an array, the step or check at fault, or a source.
struct Fix {
    std::string label;
    std::optional<ArrayDef> array;
    std::optional<Step> step;
    std::optional<Check> check;
    std::optional<SourceEdit> source;

    bool operator==(const Fix&) const = default;
};

/// An error or a warning, and the cell that it is about.
struct Problem {
    ErrorKind kind = ErrorKind::Input;
    std::string message;
    Place place;
    std::vector<Fix> fixes;
    std::optional<Diagnostic> raisedAt; ///< for an exception, its line of the notebook's Python

    bool operator==(const Problem&) const = default;
};

/// An Error that carries a whole Problem, with its place and fixes.
class ProblemError : public Error {
public:
    explicit ProblemError(Problem problem)
        : Error(problem.kind, problem.message), problem_(std::move(problem))
    {
    }

    const Problem& problem() const { return problem_; }

private:
    Problem problem_;
};

/// The error at its own place if it has one, and otherwise at `place`.
Problem problemFrom(const Error& error, const Place& place);

/// Runs `action`, and gives any error that has no place yet this one.
template <typename Action>
decltype(auto) atPlace(const Place& place, Action&& action)
{
    try {
        return action();
    } catch (const Error& error) {
        throw ProblemError(problemFrom(error, place));
    }
}

/// Adds the problem unless it is listed already, as when many cells use one faulty parameter.
void addProblem(std::vector<Problem>& problems, Problem problem);

/// The message, which for a fault in a guessed launch says that the guess may be to blame.
std::string messageOf(const Problem& problem, const Notebook& notebook);

/// The message after its place: "Step 1 (twice), local: Local size 64 does not divide ...".
std::string describe(const Problem& problem, const Notebook& notebook);

/// Throws a ProblemError for an argument that doesn't suit its kernel or operation.
[[noreturn]] void refuseArgument(std::string message, std::vector<Fix> fixes = {});

/// Makes the edit, unless it is to a source file. The caller must write such a file itself.
void applyFix(Notebook& notebook, const Place& place, const Fix& fix);

} // namespace kernelpad
