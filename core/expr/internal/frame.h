#pragma once

#include <kernelpad/expr/internal/column.h>
#include <kernelpad/expr/internal/term.h>

namespace kernelpad::expr {

/// The lanes of a block, with the value of each variable in each.
class Frame {
public:
    struct Variable {
        Slot slot;
        Integers values;
    };

    explicit Frame(std::size_t size) : size_(size) {}

    /// Consecutive elements of an array, with their flat index and the axes among `uses`.
    static Frame ofElements(const Shape& shape, std::size_t first, std::size_t count, Slots uses);

    std::size_t size() const { return size_; }
    /// Whether its flat indices follow each other without a gap.
    bool isRun() const { return isRun_; }
    const std::vector<Variable>& variables() const { return variables_; }
    /// The slot must have been added.
    const Integers& operator[](Slot slot) const;
    void add(Slot slot, Integers values) { variables_.push_back({slot, std::move(values)}); }

    /// Some of the lanes, with the variables among `keep`.
    Frame select(const Lanes& lanes, Slots keep = ~Slots{0}) const;

private:
    std::size_t size_;
    bool isRun_ = false;
    std::vector<Variable> variables_;
};

} // namespace kernelpad::expr
