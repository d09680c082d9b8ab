#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace kernelpad::intercept {

/// A program that needs no file but its own.
struct SavedSource {
    std::map<std::string, std::string> files; ///< `mainSource` and its headers, by relative path
    std::string options;
    std::string notes; ///< sentences on what was left out
    std::size_t digest = 0;
};

/// It reads the headers now, as a program may remove them once it is built. `headers` are those
/// that the program has handed to the compiler, by name.
std::shared_ptr<const SavedSource> saveSource(const std::string& text, const std::string& options,
                                              const std::map<std::string, std::string>& headers);

/// One program with the text of them all, in order.
std::shared_ptr<const SavedSource>
linkSources(const std::vector<std::shared_ptr<const SavedSource>>& parts);

} // namespace kernelpad::intercept
