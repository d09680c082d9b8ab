#pragma once

#include "guards.h"

#include <kernelpad/ops/built_in/column_range.h>
#include <kernelpad/ops/kernel_style.h>

// For the tests of the built-in operations that compute.

namespace kernelpad::test {

/// The source of one run.
struct RowCase {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::size_t padding = 0; ///< elements after each row
    ColumnRange range = {};

    Shape shape() const { return {rows, columns}; }
    std::size_t end() const { return range.end.value_or(columns); }
    std::string describe() const;
};

/// Seeded shapes of up to about this size, half with padding and half with a range of columns.
std::vector<RowCase> randomRowCases(std::size_t count, std::size_t rows, std::size_t columns);

/// Runs the operation, with the inputs in arrays whose last axis has this much padding, and
/// returns `dest`. Throws if a guard or any padding changed, or if
/// the scratch memory reaches a tenth of `src` and is over `smallScratch` bytes.
HostArray runGuarded(Operation& operation, const std::map<std::string, HostArray>& inputs,
                     std::size_t padding, std::size_t smallScratch = 0);

template <ArrayElement T>
HostArray hostArrayOf(const Shape& shape, const std::vector<T>& values)
{
    HostArray array(elementTypeOf<T>(), shape);
    array.set(values);
    return array;
}

/// Both, except on rusticl. That never gets the CPU's kernels: it takes minutes to compile one, and
/// miscompiles another.
std::vector<KernelStyle> stylesToTest(const Context& context);

/// Adds a row for each of those styles to a data-driven test, and reads which one is running.
void addStyleRows();
KernelStyle fetchStyle();

/// As addStyleRows, and on an NVIDIA GPU the row "portable" too, whose tuning turns its own form
/// off.
void addFormRows();
Tuning fetchTuning();

/// Empty, tiny, prime, around powers of two, and seeded ones up to `longest`.
std::vector<std::size_t> awkwardLengths(std::size_t longest);

template <typename T>
std::vector<T> randomBits(std::size_t length)
{
    std::vector<T> values(length);
    setRandom(std::as_writable_bytes(std::span(values)), length);
    return values;
}

} // namespace kernelpad::test
