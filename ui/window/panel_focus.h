#pragma once

#include <vector>

class QWidget;

namespace kernelpad::ui {

/// Moves the keyboard's focus to the panel after or before the one that has it, going round at the
/// ends, and past those with nothing on show to take it. In a panel, the focus goes to its focus
/// proxy, or else to its topmost control.
void focusAdjacentPanel(std::vector<QWidget*> panels, bool forwards);

/// Makes Tab go through all of a panel's controls before it leaves. Qt puts those that were made
/// later than the window at the very end.
void gatherTabOrder(QWidget* panel);

} // namespace kernelpad::ui
