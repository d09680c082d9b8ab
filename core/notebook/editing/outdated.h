#pragma once

#include <kernelpad/model/source/signature.h>
#include <kernelpad/notebook/notebook.h>
#include <kernelpad/notebook/python/python_code.h>

#include <set>

namespace kernelpad {

/// What has changed since a run, other than the notebook itself.
struct OutsideChanges {
    bool program = false;         ///< a source file or a header, or the device
    std::set<std::string> arrays; ///< those whose files have changed
    bool python = false;          ///< a Python file
};

/// The cells of a notebook whose results no longer follow from it.
struct Outdated {
    std::set<std::string> arrays;
    std::set<StepPath> steps;
    std::set<std::size_t> checks;
};

/// Compares the notebook that `ran` with the notebook `now`, and finds the cells of `now` that
/// depend on any difference.
Outdated findOutdated(const Notebook& ran, Notebook now,
                      const std::vector<KernelSignature>& kernels,
                      const OutsideChanges& outside = {},
                      const std::vector<PythonFunction>& functions = {});

} // namespace kernelpad
