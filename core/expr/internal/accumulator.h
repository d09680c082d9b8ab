#pragma once

#include <kernelpad/expr/internal/column.h>

namespace kernelpad::expr {

/// Computes an aggregate, such as a sum or a maximum, from values that arrive block by block.
class Accumulator {
public:
    explicit Accumulator(Aggregate aggregate);
    /// A sum or mean of `count` terms that were added up elsewhere.
    Accumulator(Aggregate aggregate, std::size_t count, const Number& sum);

    /// Takes in the lanes from `first` up to `end`.
    void add(const Column& column, std::size_t first, std::size_t end);
    /// Takes in the values that follow this one's.
    void add(const Accumulator& later);
    /// Throws a Fault for the minimum or maximum of nothing.
    Number result() const;

private:
    /// Keeps what each addition rounds away, so that the error doesn't grow with the count.
    struct FloatSum {
        double sum = 0;
        double lost = 0;

        void add(double value);
        double total() const;
    };

    bool sums() const { return aggregate_ == Aggregate::Sum || aggregate_ == Aggregate::Mean; }
    void include(const Number& number);

    Aggregate aggregate_;
    std::size_t count_ = 0;
    /// For a sum, that of the integers only.
    std::optional<Number> value_;
    std::optional<FloatSum> real_;
    std::optional<FloatSum> imaginary_;
};

} // namespace kernelpad::expr
