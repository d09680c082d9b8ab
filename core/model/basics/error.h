#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace kernelpad {

enum class ErrorKind {
    Build,     ///< the program doesn't compile
    Argument,  ///< a value doesn't fit the parameter, slot or array that it is given to
    Launch,    ///< the device can't run the kernel with these sizes
    Check,     ///< a result is wrong
    Overrun,   ///< a kernel wrote outside a buffer
    Crash,     ///< a kernel or its driver died
    Timeout,   ///< the time limit passed
    Finding,   ///< a race or a bad access was found
    Usage,     ///< a command or call is malformed
    Input,     ///< a file or expression can't be read
    Device,    ///< there is no usable device, or it lacks the memory or a feature
    Cancelled, ///< the user stopped it
    Python,    ///< a notebook's Python raised an exception, or can't be run
};

/// The spelling that JSON output uses: "build", "argument", ...
std::string_view errorKindName(ErrorKind kind);

/// Kernelpad's one error type. `what()` is written for a person: what happened, why, what to try.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& message, int clCode = 0)
        : std::runtime_error(message), kind_(kind), clCode_(clCode)
    {
    }

    ErrorKind kind() const { return kind_; }
    /// The OpenCL status behind the error, or 0.
    int clCode() const { return clCode_; }

private:
    ErrorKind kind_;
    int clCode_;
};

} // namespace kernelpad
