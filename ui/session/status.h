#pragma once

#include <kernelpad/ui/plots/plot_item.h>
#include <kernelpad/ui/session/notebook_state.h>

#include <QString>

// What the panels show of a NotebookState, as pure functions. Its reports may be of an earlier form
// of the notebook.

namespace kernelpad::ui {

enum class CellState { NotRun, Running, Done, Outdated, Failed };

/// What a cell shows about its latest inspection and run.
struct CellStatus {
    CellState state = CellState::NotRun;
    QString figure;     ///< a few characters for the cell's header: its time, or its value
    QString detail;     ///< a sentence for the open cell
    QString givenValue; ///< of a parameter that follows a file, in place of its own
    std::string number; ///< the value of a parameter
    std::vector<Problem> errors;
    std::vector<Problem> warnings;

    bool operator==(const CellStatus&) const = default;
};

/// `times` are the best that are known for the steps of the state's results.
CellStatus cellStatus(const Place& cell, const Notebook& notebook, const NotebookState& state,
                      const std::vector<StepResult>& times);

/// The errors and the warnings of all the cells.
std::vector<Problem> errorsOf(const Notebook& notebook, const NotebookState& state);
std::vector<Problem> warningsOf(const Notebook& notebook, const NotebookState& state);

/// The whole notebook in a few words.
struct Verdict {
    CellState state = CellState::NotRun;
    QString text;
    std::optional<Place> cause; ///< the first cell to look at
    bool warns = false;
};

Verdict verdictOn(const Notebook& notebook, const NotebookState& state);

std::vector<PlotItem> plotItems(const Notebook& notebook, const NotebookState& state);

/// Whether any array, step or check of the results is out of date.
bool resultsAreOutdated(const NotebookState& state);

/// The element of a notebook's array that a plot shows at `index`. The plot may be of a struct's
/// field, such as "p.mass".
ElementId elementOf(const std::string& plotted, std::size_t index, const NotebookState& state);

/// The line of an exception in the notebook's Python, as long as its cell has that error.
std::vector<Diagnostic> pythonMarks(const Notebook& notebook, const NotebookState& state);

} // namespace kernelpad::ui
