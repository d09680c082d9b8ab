#include <kernelpad/ui/debugger/moves.h>

#include <QObject>

namespace kernelpad::ui {

std::vector<MoveOffer> debugMoves()
{
    using enum DebugMove;
    const auto tr = [](const char* text) { return QObject::tr(text); };
    return {{Start, tr("Go to &Start"), Qt::ALT | Qt::Key_Home, tr("Start")},
            {ContinueBack, tr("&Previous Breakpoint"), Qt::SHIFT | Qt::Key_F12, {}},
            {BackOver, tr("Step Bac&k Over"), Qt::CTRL | Qt::Key_F10, {}},
            {Back, tr("Step B&ack"), Qt::CTRL | Qt::Key_F11, tr("◀ Back")},
            {Into, tr("Step &Into"), Qt::Key_F11, tr("Into ▶")},
            {Over, tr("Step &Over"), Qt::Key_F10, tr("Over")},
            {Out, tr("Step O&ut"), Qt::SHIFT | Qt::Key_F11, tr("Out")},
            {Continue, tr("&Next Breakpoint"), Qt::Key_F12, tr("Breakpoint")},
            {Barrier, tr("Next Ba&rrier"), Qt::CTRL | Qt::Key_F12, tr("Barrier")},
            {Nan, tr("&First NaN"), Qt::CTRL | Qt::SHIFT | Qt::Key_F12, tr("NaN")},
            {End, tr("Go to &End"), Qt::ALT | Qt::Key_End, tr("End")},
            {Return, tr("Return fro&m an Origin"), Qt::ALT | Qt::Key_Up, tr("↩ Return")}};
}

} // namespace kernelpad::ui
