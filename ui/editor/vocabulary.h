#pragma once

#include <string>
#include <string_view>
#include <vector>

// The words of OpenCL C 1.2.

namespace kernelpad::ui {

enum class WordKind { Keyword, Type, Qualifier, Constant, Function };

struct Word {
    std::string name;
    WordKind kind = WordKind::Keyword;
    std::string signature;   ///< of a function: "T clamp(T x, T low, T high)"
    std::string explanation; ///< of a function: one line
};

/// Sorted by name.
const std::vector<Word>& vocabulary();

/// Null if the language has no such word.
const Word* findWord(std::string_view name);
/// Null unless it is a built-in function.
const Word* findFunction(std::string_view name);

/// The words of the language and the program's own `names` that start with `prefix`, sorted.
std::vector<std::string> completions(std::string_view prefix,
                                     const std::vector<std::string>& names);

/// One function on each line, which an indented line continues: its signature, " : " and its
/// explanation. $N stands for each vector size, $T for each type, $R for each rounding suffix or
/// none, and $S for _sat or nothing.
std::string_view functionTable();

} // namespace kernelpad::ui
