#pragma once

#include <kernelpad/notebook/notebook.h>

// The built-in operations as a step sees them. core/ops carries them out.

namespace kernelpad {

struct OperandInfo {
    std::string name;
    std::string help;
};

struct OptionInfo {
    /// Code is OpenCL C; all others are expressions, and a Range is two of them.
    enum class Kind { Value, Count, Flag, Range, Code };

    std::string name;
    Kind kind = Kind::Value;
    std::string fallback; ///< where a step leaves it out
    std::string help;
};

struct OperationInfo {
    std::string name;
    std::string title;
    std::string summary;
    std::vector<OperandInfo> args; ///< it writes the last one
    std::vector<OptionInfo> options;
};

const std::vector<OperationInfo>& builtInOperations();

/// Null if there is none of this name.
const OperationInfo* findOperation(std::string_view name);

} // namespace kernelpad
