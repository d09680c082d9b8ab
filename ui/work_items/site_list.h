#pragma once

#include <kernelpad/ui/work_items/trace_model.h>

class QListWidget;

namespace kernelpad::ui {

/// A row for each of the model's sites, under its line of source: how often, how neighbours lie and
/// what that costs. `model` must outlive it.
QListWidget* makeSiteList(const TraceModel& model);

} // namespace kernelpad::ui
