#pragma once

#include <kernelpad/model/shape.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kernelpad {

/// What a kernel's text suggests about its use. It reads tokens and is no compiler, so its answers
/// are good for guesses only.
class KernelText {
public:
    KernelText(std::string_view source, const std::string& kernel);

    /// How many dimensions of the NDRange it asks about: 1 to 3.
    std::size_t dimensions() const;
    bool mentions(std::string_view word) const;
    /// The lengths of the first __local array that it declares, where they are plain numbers.
    Shape localArrayShape() const;

    struct Use {
        bool read = false;
        bool assigned = false;
        bool accumulated = false;         ///< with +=, ++ or an atomic function
        bool perGroup = false;            ///< indexed by the work-group alone
        std::size_t stride = 1;           ///< the 2 of a[2 * i + 1]
        std::vector<std::string> factors; ///< the n of a[i * n + j]
    };

    Use useOf(const std::string& pointer) const;
    /// The first word starting with `prefix` that is called with this argument first.
    std::string firstCall(std::string_view prefix, const std::string& argument) const;
    /// Whether it takes a remainder of, or divides by, this name: as in unflattening an index.
    bool dividesBy(const std::string& name) const;

private:
    using Tokens = std::vector<std::string>;

    const std::string& at(std::size_t index) const;
    Tokens expanded(std::size_t first, std::size_t last, int depth) const;
    void readIndex(const Tokens& index, Use& use) const;

    Tokens body_;
    std::map<std::string, std::size_t> constants_; ///< from #define NAME 16
};

} // namespace kernelpad
