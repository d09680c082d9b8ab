#pragma once

#include <kernelpad/notebook/notebook.h>

namespace kernelpad {

/// The notebook with the variant's parts in place of its own, and no variants. An empty name is the
/// notebook itself. Throws a Usage error that lists the variants if there is none of this name.
Notebook withVariant(Notebook notebook, const std::string& name);

} // namespace kernelpad
