#pragma once

#include <kernelpad/notebook/guessing/guess_values.h>

namespace kernelpad {

/// Works out which length goes with which dimension of a kernel's NDRange and which axis of its
/// arrays: from bounds tests and indices where they show it, and otherwise from names. A length is
/// the name of one of the kernel's arguments, or one that is made up.
class ShapeGuesser {
public:
    using Lengths = std::vector<std::string>;

    /// `dimensions` is 0 if it has to be guessed too. `kernel` and `text` must outlive this.
    ShapeGuesser(const KernelSignature& kernel, const KernelText& text, std::size_t dimensions);

    std::size_t dimensions() const { return dimensions_; }
    /// Of the array with the most axes.
    std::size_t rank() const { return sides_.size(); }
    /// One length for each dimension or, for a grid that is walked in one dimension, its sides.
    const Lengths& range() const { return range_; }
    /// Slowest axis first; empty if only the first element is used.
    Lengths shapeOf(const KernelArgument& argument) const;
    /// Whether each work-group has one element.
    bool isPerGroup(const KernelArgument& argument) const;
    /// What a length argument that no shape uses should equal.
    const std::string& sideFor(LengthRole role) const;
    /// Whether work-items beyond this dimension's length are told to do nothing.
    bool testsBounds(std::size_t dimension) const;

private:
    /// The a[row * pitch + column] of a matrix.
    struct Grid {
        std::string row;
        std::string pitch;
        std::string column;
    };

    bool isLength(const std::string& name) const;
    std::string argumentFor(std::initializer_list<LengthRole> roles) const;
    std::size_t rankOf(const KernelArgument& argument) const;
    std::optional<Grid> gridOf(const KernelArgument& argument) const;
    std::string boundOf(const std::string& variable) const;
    std::string extentOf(const std::string& variable) const;
    std::string extentOfDimension(std::size_t dimension) const;
    bool walksFlatGrid() const;
    void chooseSides(std::size_t rank);
    void chooseRange();

    const KernelSignature& kernel_;
    const KernelText& text_;
    std::size_t dimensions_;
    Lengths sides_; ///< of an array about which nothing is known, fastest axis first
    Lengths range_;
};

} // namespace kernelpad
