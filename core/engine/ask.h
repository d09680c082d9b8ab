#pragma once

#include <kernelpad/protocol/array_files.h>
#include <kernelpad/protocol/ask_messages.h>

namespace kernelpad {

/// Evaluates each question over a run's arrays. Its names mean the same as in a check.
AskReport answerQuestions(const AskRequest& request, ArrayFiles& files);

} // namespace kernelpad
