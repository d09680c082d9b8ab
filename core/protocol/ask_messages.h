#pragma once

#include <kernelpad/protocol/report.h>

namespace kernelpad {

/// Evaluates expressions over the arrays of a run. It needs no driver.
struct AskRequest {
    /// Each is an expression, or two with `vs` between them.
    std::vector<std::string> questions;
    std::vector<ArrayResult> arrays;
    std::vector<ParamResult> params;
    std::vector<Definition> defines;
    DeviceInfo device;
};

/// What one question comes to: a value, an array, an array against another, or an error.
struct AskResult {
    std::string question;
    std::string value;
    std::optional<ArrayValues> array;
    std::optional<Array> against; ///< as many real numbers as `array` has
    std::string name;             ///< the expression of `array`, and that of `against`
    std::string againstName;
    std::string warning;
    std::string error;
};

struct AskReport {
    std::vector<AskResult> results; ///< in the order of the questions
};

} // namespace kernelpad
