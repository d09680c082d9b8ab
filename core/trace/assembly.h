#pragma once

#include <kernelpad/model/source/source.h>
#include <kernelpad/trace/finding.h>

namespace kernelpad {

/// A program as a GPU's compiler leaves it.
struct Assembly {
    std::string text;
    std::vector<SourceLine> lines; ///< where each line of `text` comes from
    /// For each kernel, if the compiler says: "mm: 24 vector registers, 16 scalar registers".
    std::vector<std::string> resources;
};

/// Takes PTX or AMD's assembly, and leaves out the directives that say nothing of the code.
Assembly readAssembly(std::string_view raw, const AssembledSource& source);

} // namespace kernelpad
