#pragma once

#include <string>

namespace kernelpad {

enum class Severity { Note, Warning, Error };

/// One message of a compiler, placed in the user's own source.
struct Diagnostic {
    Severity severity = Severity::Error;
    std::string file; ///< the name that the source was given; empty if the message has no place
    int line = 0;     ///< from 1; 0 if unknown
    int column = 0;   ///< from 1, in characters; 0 if unknown
    std::string message;

    bool operator==(const Diagnostic&) const = default;
};

} // namespace kernelpad
