#pragma once

#include <kernelpad/expr/internal/accumulator.h>
#include <kernelpad/expr/internal/precision.h>

#include <cmath>

namespace kernelpad::expr {

/// Collects, term by term, what is needed to bound the rounding error of one aggregate.
class AggregateError {
public:
    /// For a sum of real terms. `lowest` and `highest` are the extremes of its running total.
    static AggregateError ofRealSum(std::size_t count, double errors, double sizes, double lowest,
                                    double highest);

    void add(Complex value, double size, double error);
    /// The bound on the error of `result`. It is 0 where no finite bound is known.
    double of(Aggregate aggregate, const Number& result, const Precision& precision) const;

private:
    double bound(Aggregate aggregate, const Number& result, double unit) const;
    double ofSum(double unit) const;

    double count_ = 0;
    double errors_ = 0;
    double relativeErrors_ = 0;
    double sizes_ = 0;
    Complex sum_;
    Complex lowestSum_;
    Complex highestSum_;
    /// The least and the greatest term, if all are moved down by their errors, and if up.
    std::array<double, 2> least_{HUGE_VAL, HUGE_VAL};
    std::array<double, 2> greatest_{-HUGE_VAL, -HUGE_VAL};
};

/// An aggregate of the terms so far. Only evaluateRounded fills in more than the value.
struct Total {
    Accumulator value;
    AggregateError error;
    bool inexact = false; ///< as for Rounded::inexact
};

} // namespace kernelpad::expr
