#pragma once

#include <kernelpad/export/host_program.h>

#include <set>

// The helpers of exported programs, from resources/export. There a line such as "#: wide" or
// "//: wide" starts a part that is kept only if one of these names is used; with no name, always.
// One blank line before it is dropped.

namespace kernelpad::host {

/// A file of resources/export; empty if there is none.
std::string resource(const std::string& name);

/// The names that the support file defines.
std::set<std::string> supportNames(Language language);

/// The support file of one program.
struct Support {
    std::string text;                ///< only the parts that the program needs
    std::set<std::string> mentioned; ///< every name in the program itself
};

Support supportFor(const Program& program);

/// Python's imports of other packages, for a program that mentions these names.
std::vector<std::string> importLines(const std::set<std::string>& mentioned);

} // namespace kernelpad::host
