#pragma once

#include <kernelpad/notebook/notebook.h>

#include <set>

namespace kernelpad {

/// A notebook in which some guesses are replaced by others.
struct Revision {
    Notebook notebook;
    bool enlarges = false; ///< it makes arrays larger, and changes no parameter
};

/// Other values for what is still guessed in the notebook's last step, the likeliest first.
/// `overrun` are the kernel's names for the arrays that were too short.
std::vector<Revision> revisionsOf(const Notebook& notebook, const std::set<std::string>& overrun);

} // namespace kernelpad
