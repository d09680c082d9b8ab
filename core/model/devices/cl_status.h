#pragma once

#include <kernelpad/model/basics/error.h>

// The status codes of OpenCL calls, in words. Nothing here needs a driver.

namespace kernelpad {

/// "CL_INVALID_WORK_GROUP_SIZE"; for a code that nobody defines, "OpenCL status -123".
std::string statusName(int status);

/// The usual cause and what to try, in whole sentences.
std::string_view statusExplanation(int status);

/// The error for a failed call. `action` starts the message: "Reading the buffer" gives
/// "Reading the buffer failed with CL_OUT_OF_RESOURCES (-5). " and then the explanation.
Error statusError(int status, std::string_view action);

} // namespace kernelpad
