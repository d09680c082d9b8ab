#pragma once

#include <kernelpad/model/arrays/array.h>
#include <kernelpad/ui/plots/reduction/slice.h>
#include <kernelpad/ui/plots/reduction/work_meter.h>

#include <functional>

namespace kernelpad::ui {

/// The real number that stands for a complex element.
enum class Part { Magnitude, Phase, Real, Imaginary };

/// One channel of a slice as real numbers, whatever the dtype. It copies no elements.
struct Plane {
    Array array;
    std::optional<Array> subtracted; ///< of the same dtype and shape
    Slice slice;
    std::size_t channel = 0;
    Part part = Part::Magnitude;
    /// Bool arrays of the same shape. The elements where `unwritten` is true, and those where
    /// `only` is false, have no value (see unwrittenBits).
    std::optional<Array> unwritten;
    std::optional<Array> only;

    std::size_t size() const { return slice.rows * slice.columns; }

    /// Fills `values` from one row, starting at `column`.
    void read(std::size_t row, std::size_t column, std::span<double> values) const;
    double at(std::size_t row, std::size_t column) const;
    /// Hands every element to `consume`, a piece at a time.
    void scan(WorkMeter& progress,
              const std::function<void(std::span<const double>)>& consume) const;

    /// All that it keeps in memory.
    std::vector<Array> arrays() const;

    /// True if both read the same memory in the same way.
    bool operator==(const Plane& other) const;
};

/// True if both are the same memory under the same dtype and shape.
bool sharesElements(const Array& first, const Array& second);

/// The smallest finite magnitude above zero; infinity if there is none.
double smallestMagnitude(const Plane& plane, WorkMeter& progress);

/// One element of `after` minus `before`; exact for integers of any width.
std::string formatDifference(const Array& after, const Array& before, std::size_t index);

} // namespace kernelpad::ui
