#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelpad {

/// A typedef, a struct tag or a field, as far as reading the source can tell.
struct Declaration {
    std::string name;                ///< a tag is "struct NAME"
    std::string base;                ///< the type that it is made of, if that has a name
    std::optional<std::size_t> body; ///< or else an index into SourceTypes::structs
    bool pointer = false;
    int rank = 0;   ///< how many [] follow the name
    int branch = 0; ///< the #if branch that holds it; 0 outside any
};

/// The types that a program declares, in live and dead #if branches alike.
struct SourceTypes {
    std::multimap<std::string, Declaration> names;
    /// The fields of each struct; none for one that can't be read without expanding macros.
    std::vector<std::vector<Declaration>> structs;
    /// The program, with `branchMacro(n)` defined in each #if branch. Code that is appended to it
    /// can then test which branches are compiled.
    std::string markedText;
};

SourceTypes readTypes(std::string_view text);

std::string branchMacro(int branch);

/// True for the words that qualify a type without changing its layout: const, __global, …
bool isQualifier(std::string_view word);

} // namespace kernelpad
