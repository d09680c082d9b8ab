#pragma once

#include <QKeySequence>
#include <QString>

#include <vector>

namespace kernelpad::ui {

/// The ways to go from one stop of a recording to another.
enum class DebugMove {
    Into,
    Over,
    Out,
    Back,
    BackOver,
    Continue,
    ContinueBack,
    Barrier,
    Nan,
    Start,
    End,
    Return
};

/// How the menu and the debugger's bar offer a move.
struct MoveOffer {
    DebugMove move;
    QString title;
    QKeySequence key;
    QString button; ///< empty if only the menu has it
};

std::vector<MoveOffer> debugMoves();

} // namespace kernelpad::ui
