#pragma once

#include <kernelpad/ui/plots/plot_item.h>
#include <kernelpad/ui/session/findings.h>

#include <QString>

// What the panels show of the findings, as pure functions. The findings may be of an earlier form
// of the notebook.

namespace kernelpad::ui {

enum class CellState { NotRun, Running, Done, Outdated, Failed };

struct CellStatus {
    CellState state = CellState::NotRun;
    QString figure;     ///< a few characters for the cell's header: its time, or its value
    QString detail;     ///< a sentence for the open cell
    QString givenValue; ///< of a parameter that follows a file, in place of its own
    std::vector<Problem> errors;
    std::vector<Problem> warnings;

    bool operator==(const CellStatus&) const = default;
};

CellStatus cellStatus(const Place& cell, const Notebook& notebook, const Findings& findings);

/// The whole notebook in a few words.
struct Verdict {
    CellState state = CellState::NotRun;
    QString text;
    std::optional<Place> cause; ///< the first cell to look at
    bool warns = false;
};

Verdict verdictOn(const Notebook& notebook, const Findings& findings);

std::vector<PlotItem> plotItems(const Notebook& notebook, const Findings& findings);

/// Whether anything in the results no longer follows from the notebook.
bool resultsAreOutdated(const Findings& findings);

} // namespace kernelpad::ui
