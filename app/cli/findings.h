#pragma once

#include <kernelpad/protocol/simulation_messages.h>

#include <QJsonObject>

// What `check` and `run` both say of a check.

namespace kernelpad::cli {

/// Its `findings`, `notes` and `not_checked`.
QJsonObject findingsJson(const SimulationReport& report);
/// Each in the form of a compiler's message, with its advice.
std::string describeFindings(const std::vector<Finding>& findings, bool areNotes);

} // namespace kernelpad::cli
