#pragma once

#include <kernelpad/export/host_program.h>
#include <kernelpad/expr/functions.h>

#include <fmt/core.h>

namespace kernelpad::host {

/// All that differs between the languages of exported programs. The writer decides what a program
/// does, and asks the dialect how to say it. The phrases are in resources/export/LANGUAGE.phrases.
struct Dialect {
    static const Dialect& of(Language language);

    Language language;
    /// Numbers have types of a fixed width, as in C++, so casts are needed where Python has none.
    bool isTyped;
    /// An expression can stand for all elements at once, as with NumPy. Otherwise they take a loop.
    bool hasWholeArrays;
    std::string_view expr::Operation::*spellingOf;
    std::map<std::string, std::string, std::less<>> phrases; ///< as formats for fmt

    /// The phrase with these values in the places of its parameters. It may have several lines, or
    /// be empty where the language has nothing to say.
    template <typename... Values>
    std::string say(const char* phrase, const Values&... values) const
    {
        return fmt::format(fmt::runtime(phrases.at(phrase)), values...);
    }

    /// The type of an array's element.
    std::string typeName(DType dtype) const;
    /// A shape or a range: Python's tuple, or the arguments of a C++ constructor.
    std::string list(const std::vector<std::string>& items) const;
};

} // namespace kernelpad::host
