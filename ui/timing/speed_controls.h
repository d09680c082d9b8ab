#pragma once

#include <QLabel>

namespace kernelpad::ui {

class SpeedTracker;

/// A label that says whether the latest change helped, or why that isn't known. It follows the
/// tracker.
QLabel* makeVerdictLabel(const SpeedTracker& tracker);

/// Pins the current run as the baseline, and unpins it again. It follows the tracker.
QAction* makePinAction(SpeedTracker& tracker, QObject* parent);

} // namespace kernelpad::ui
