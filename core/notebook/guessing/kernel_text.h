#pragma once

#include <kernelpad/model/arrays/shape.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelpad {

/// What a kernel's text suggests about its use. It reads tokens and is no compiler, so its answers
/// are good for guesses only.
class KernelText {
public:
    using Tokens = std::vector<std::string>;

    KernelText(std::string_view source, const std::string& kernel);

    /// Whether it has an argument of this name.
    bool takes(const std::string& name) const;
    /// How many dimensions of the NDRange it asks about: 1 to 3.
    std::size_t dimensions() const;
    /// Whether these tokens stand in a row somewhere.
    bool has(const Tokens& tokens) const;
    /// The lengths of the first __local array that it declares, where they are plain numbers.
    Shape localArrayShape() const;

    /// The variables that are set to a work-item's place, each with its dimension of the NDRange.
    const std::map<std::string, std::size_t>& places() const { return places_; }
    /// The n of each `variable < n` and `variable >= n`.
    Tokens boundsOf(const std::string& variable) const;

    struct Index {
        Tokens written;  ///< without round brackets, and with a lone variable's formula put in
        Tokens expanded; ///< with variables replaced by what they are first set to
    };

    struct Use {
        bool read = false;
        bool assigned = false;
        bool accumulated = false; ///< with +=, ++ or an atomic function
        bool handedOn = false;    ///< to a function or another pointer, so `indices` aren't all
        std::vector<Index> indices;
    };

    Use useOf(const std::string& pointer) const;
    /// The functions that are called with this name as a whole argument, each with its position.
    std::vector<std::pair<std::string, std::size_t>> callsWith(const std::string& name) const;
    /// The name of the argument at this position; empty if there is none.
    std::string argumentAt(std::size_t position) const;
    /// The first word starting with `prefix` that is called with this argument first.
    std::string firstCall(std::string_view prefix, const std::string& argument) const;
    /// The value of a decimal number, or of a name that is defined as one; otherwise 0.
    std::size_t numberOf(const std::string& token) const;

private:
    const std::string& at(std::size_t index) const;
    /// The tokens [first, last) that the variable is first set to, before `limit`.
    std::optional<std::pair<std::size_t, std::size_t>> formulaOf(const std::string& variable,
                                                                 std::size_t limit) const;
    Tokens expanded(std::size_t first, std::size_t last, int depth) const;
    Index indexAt(std::size_t first, std::size_t last) const;
    void findPlaces();

    Tokens arguments_;
    Tokens body_;
    std::map<std::string, std::size_t> constants_;  ///< from #define NAME 16
    std::map<std::string, std::size_t> firstSetAt_; ///< by variable
    std::map<std::string, std::size_t> places_;
};

} // namespace kernelpad
