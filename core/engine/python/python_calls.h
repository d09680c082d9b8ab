#pragma once

#include <kernelpad/engine/job.h>
#include <kernelpad/notebook/values/step_scope.h>

// The calls of a notebook's Python that its steps and checks make.

namespace kernelpad {

/// Adds the notebook's Python to the report, with the faults of the arrays that call it.
void inspectPython(Job& job);

/// Adds the step's faults to the report.
void inspectPythonStep(Job& job, const StepPath& path, const StepScope& scope);

/// The new values of the arrays that the step writes. `pass` counts the step's calls in this run.
std::vector<Array> callPythonStep(const Job& job, const PythonStep& step, const StepScope& scope,
                                  std::size_t pass);

/// What the check's function returns: an array of the checked one's shape, or of one element.
/// `earlier` is as for bindCall.
Array callPythonCheck(const Job& job, const Check& check, const StepScope& scope,
                      const std::vector<std::string>& earlier);

} // namespace kernelpad
