#pragma once

#include <kernelpad/engine/job.h>

// Which branches of its #if conditions the device's compiler takes in a program. It is asked by
// building the program's directives alone, with an empty kernel at each place in question.

namespace kernelpad {

/// The program's code without its directives, and without the branches that aren't taken.
std::string compiledText(const AssembledSource& source, OpenDevice& device);

/// The user's lines that are in no branch that is taken. None if the directives have an error.
std::vector<SourceLine> skippedLines(const AssembledSource& source, OpenDevice& device);

/// The files of the headers that the compiler reads.
std::vector<std::filesystem::path> headersRead(const AssembledSource& source, OpenDevice& device);

/// The defines of the notebook that its source or its options define again.
std::vector<OverriddenDefine> findOverridden(const ProgramDef& program,
                                             const AssembledSource& source, OpenDevice& device);

} // namespace kernelpad
