#pragma once

#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/source/signature.h>
#include <kernelpad/notebook/problem.h>

// A first, runnable set-up for a kernel that comes with no host code.

namespace kernelpad {

/// Adds a step for the kernel, and the parameters and arrays that it needs and the notebook lacks,
/// going by the types and names of its arguments and by `source`, the program's text. `global`, if
/// given, is the global size that the arrays should suit.
void addGuessedStep(Notebook& notebook, const KernelSignature& kernel, std::string_view source,
                    const Shape& global = {});

/// Gives one argument of an existing step a new array or a value.
Fix guessBinding(const Notebook& notebook, const Step& step, const KernelArgument& argument);

/// A guess is marked by the comment "# guess" beside its key, until someone edits it.
bool isGuess(const Comments& comments, const std::string& key);
void markGuess(Comments& comments, const std::string& key);
void clearGuess(Comments& comments, const std::string& key);

/// Whether the step's sizes, its arguments or any parameter are still guesses.
bool restsOnGuesses(const Step& step, const Notebook& notebook);

} // namespace kernelpad
