#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelpad {

/// A preprocessor line that bears on which files are included.
struct Directive {
    enum class Kind { If, Else, EndIf, Define, Undefine, Include };

    Kind kind = Kind::If;
    std::string subject; ///< a macro's name, or what follows #include: "a.h" or <a.h> or NAME
    std::string header;  ///< a #define's value, if that is "a.h" or <a.h>
    std::size_t begin = 0;
    std::size_t end = 0;
    int line = 0; ///< of the subject, like `column`
    int column = 0;
};

/// One source file, ready to be pasted into a larger text.
struct SourceOutline {
    /// With plain line ends. `#line` and `#pragma once` are blanked, as they would misfire there.
    std::string text;
    std::vector<Directive> directives;
    /// The macro of an include guard. The first and last directives are then the guard's.
    std::string guard;
    bool pragmaOnce = false;
};

SourceOutline outlineOf(std::string_view bytes);

} // namespace kernelpad
