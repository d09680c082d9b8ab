#pragma once

#include <kernelpad/export/host_program.h>

#include <set>

namespace kernelpad::host {

/// Hands out a program's names: the user's own wherever the language, its headers and the rest of
/// the program leave them free.
class Names {
public:
    explicit Names(Language language);

    /// A name that nothing else has.
    std::string fresh(const std::string& wish);
    /// A name for a loop inside an expression. Other such loops may share it, but not `enclosing`.
    std::string local(const std::string& wish, const std::vector<std::string>& enclosing);

private:
    std::string allowed(std::string wish) const;

    Language language_;
    std::set<std::string> taken_;
    std::set<std::string> locals_;
    std::map<std::string, int> counts_;
};

} // namespace kernelpad::host
