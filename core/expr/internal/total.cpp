#include <kernelpad/expr/internal/total.h>

namespace kernelpad::expr {

AggregateError AggregateError::ofRealSum(std::size_t count, double errors, double sizes,
                                         double lowest, double highest)
{
    AggregateError error;
    error.count_ = static_cast<double>(count);
    error.errors_ = errors;
    error.sizes_ = sizes;
    error.lowestSum_ = lowest;
    error.highestSum_ = highest;
    return error;
}

void AggregateError::add(Complex value, double size, double error)
{
    ++count_;
    errors_ += error;
    sizes_ += size;
    relativeErrors_ += size > 0 ? error / size : 0;
    sum_ += value;
    lowestSum_ = {std::min(lowestSum_.real(), sum_.real()),
                  std::min(lowestSum_.imag(), sum_.imag())};
    highestSum_ = {std::max(highestSum_.real(), sum_.real()),
                   std::max(highestSum_.imag(), sum_.imag())};
    for (const std::size_t end : {0, 1}) {
        const double reach = end == 0 ? value.real() - error : value.real() + error;
        least_.at(end) = std::min(least_.at(end), reach);
        greatest_.at(end) = std::max(greatest_.at(end), reach);
    }
}

double AggregateError::of(Aggregate aggregate, const Number& result,
                          const Precision& precision) const
{
    const bool isWhole = std::holds_alternative<Wide>(result);
    const double error = bound(aggregate, result, isWhole ? 0 : precision.unit);
    return std::isfinite(error) ? error : 0;
}

double AggregateError::bound(Aggregate aggregate, const Number& result, double unit) const
{
    const Complex value = std::holds_alternative<Overflowed>(result) ? 0 : toComplex(result);
    const auto spread = [&](const std::array<double, 2>& ends) {
        return std::max(value.real() - ends[0], ends[1] - value.real());
    };
    switch (aggregate) {
    case Aggregate::Sum:
        return ofSum(unit);
    case Aggregate::Mean:
        return ofSum(unit) / count_;
    case Aggregate::Product:
        return std::abs(value) * (relativeErrors_ + 4 * unit * std::sqrt(count_));
    case Aggregate::Min:
        return spread(least_);
    case Aggregate::Max:
        return spread(greatest_);
    case Aggregate::Any:
        return greatest_[0] <= 0 && errors_ >= 1 ? 1 : 0;
    case Aggregate::All:
        break;
    }
    return least_[1] > 0 && errors_ >= 1 ? 1 : 0;
}

/// The roundings of a running total fall on either side, so they grow with the square root of
/// their number. The worst case grows with the number itself, and would hide a missing term.
/// A tree of partial sums errs by less, but in proportion to the sizes of the terms.
double AggregateError::ofSum(double unit) const
{
    return errors_ + unit * (std::sqrt(count_) * std::abs(highestSum_ - lowestSum_) + 2 * sizes_);
}

} // namespace kernelpad::expr
