#pragma once

#include <string>
#include <string_view>
#include <vector>

// A source's own #defines, and the edits that let a value from outside take their place.

namespace kernelpad {

/// The #define of a macro without parameters, or an #undef.
struct SourceDefine {
    std::string name;
    std::string value; ///< its tokens, without blanks or outer brackets
    int line = 0;
    bool undefines = false;
    bool isGuarded = false; ///< it is under a condition that its name isn't defined yet
    /// The bytes of its whole lines.
    std::size_t begin = 0;
    std::size_t end = 0;

    /// Whether the value is a whole decimal number.
    bool isNumber() const;
};

/// All of them, whichever branches a compiler would take.
std::vector<SourceDefine> definesIn(std::string_view bytes);

/// The source with `#ifndef name` and `#endif` around each #define of the name that has no such
/// guard. It keeps its own line ends.
std::string withDefineGuarded(std::string bytes, std::string_view name);

/// The source with those #defines overwritten by spaces, so that line numbers stay the same.
std::string withDefineBlanked(std::string bytes, std::string_view name);

} // namespace kernelpad
