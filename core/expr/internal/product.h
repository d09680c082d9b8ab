#pragma once

#include <kernelpad/expr/internal/passes.h>
#include <kernelpad/expr/internal/total.h>

#include <mutex>

namespace kernelpad::expr {

/// The fast path for a sum or mean of `x[...] * y[...]` over one range, where each index moves in
/// even steps. It finds where each sum's elements lie, and leaves the rest to dotProducts.
class Product {
public:
    /// Null if the Aggregate has another form, or reads complex or partly unwritten arrays.
    static std::unique_ptr<Product> recognise(const Term& aggregate);

    /// Calls `conclude` with each result in order; with a precision, they have their errors.
    /// Returns false without any if the block needs the general path, as for an index that is out
    /// of range. Any thread may call it.
    bool sum(const Term& aggregate, const Passes& passes, const Precision* precision,
             const std::function<void(const Total&)>& conclude);

private:
    void convert(const Array& left, const Array& right);

    std::once_flag converted_;
    /// The two arrays, in one float type.
    std::vector<Array> factors_;
    /// If both are of integers, a bound on the magnitude of a product.
    std::optional<double> largestInteger_;
};

} // namespace kernelpad::expr
