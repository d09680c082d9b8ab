#pragma once

#include <kernelpad/notebook/mentions.h>
#include <kernelpad/runner/sweep/sweep_plan.h>

#include <set>

// Which names a notebook uses, and so which axes of a sweep make a difference to it.

namespace kernelpad {

using NameSet = std::set<std::string>;

/// Adds the words of each text to `words`. It also works on an expression that doesn't parse.
TextVisitor wordCollector(NameSet& words);

/// The names, and all those that the parameters among them are computed from.
NameSet withIngredients(NameSet names, std::vector<Definition> params);

/// Every word of the steps and defines, and the arguments that are bound by their names.
NameSet namesInSteps(Notebook notebook, const std::vector<KernelSignature>& kernels);

/// All the names that can make a difference to a run.
NameSet namesInUse(const Contender& contender);

/// The first axis of the notebook's sweep that gives this define its value, or null.
const SweepAxis* axisBehind(const Notebook& notebook, const std::string& define);

} // namespace kernelpad
