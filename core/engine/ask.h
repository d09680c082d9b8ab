#pragma once

#include <kernelpad/protocol/array_files.h>
#include <kernelpad/protocol/ask_messages.h>

namespace kernelpad {

/// The names in a question mean what they do in a check.
AskReport answerQuestions(const AskRequest& request, ArrayFiles& files);

} // namespace kernelpad
