#pragma once

#include <kernelpad/model/source/signature.h>

#include <span>

namespace kernelpad {

/// A value of any OpenCL C type, some of whose bytes may be undefined.
struct Datum {
    std::string name; ///< "t[3]", "p.mass"
    TypeLayout type;
    std::vector<std::byte> bytes;
    std::vector<bool> isDefined; ///< for each byte; empty if all are
    std::size_t offset = 0;      ///< in the variable that it is a part of
    std::string label;           ///< stands in for its text, as "a[5]" does for a pointer

    /// The fields of a struct, the elements of an array, or the components of a vector.
    std::size_t partCount() const;
    Datum part(std::size_t index) const;

    /// Of a scalar that is defined.
    std::optional<double> number() const;
    bool hasNan() const;
    /// "0.25", "(1, 2, undefined, 4)", "(tag: 1, mass: 2.5)". Long lists are cut.
    std::string text() const;
};

/// `count` of a type, one after the other.
TypeLayout repeatedType(const TypeLayout& element, std::size_t count);

} // namespace kernelpad
