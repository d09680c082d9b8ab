#pragma once

#include <kernelpad/model/source/source.h>

namespace kernelpad {

/// Something that a program declares or uses by name.
struct SourceSymbol {
    enum class Kind { Kernel, Function, Type, Macro, Constant, Field, Local };

    Kind kind = Kind::Local;
    std::string name;
    std::string declaration; ///< "__global const real *a"
    std::string plainType;   ///< its type without typedefs, if it has any: "__global const float *"
    std::string comment;     ///< that stands above its declaration, or beside it
    SourcePlace place;       ///< of its definition. It has no file if the user didn't write it
    int lastLine = 0;        ///< of the definition
};

struct SymbolUse {
    SourcePlace place;
    std::size_t symbol = 0;
};

/// What the names in a program's source mean, as far as a compiler could read it.
struct SourceIndex {
    std::vector<SourceSymbol> symbols;
    std::vector<SymbolUse> uses; ///< definitions among them

    /// What the word that starts at this place means; null if that is unknown. Where the compiler
    /// hasn't looked, as in a macro's body, it is the program's own symbol of that name.
    const SourceSymbol* symbolAt(const SourcePlace& place, std::string_view word) const;
    /// The kernels, functions, types, macros and constants, file by file and line by line.
    std::vector<const SourceSymbol*> outline() const;
    /// The kernel or function that holds this line; null if there is none.
    const SourceSymbol* functionAt(const std::string& file, int line) const;
};

} // namespace kernelpad
