#include <kernelpad/expr/internal/accumulator.h>
#include <kernelpad/expr/internal/arithmetic.h>

#include <numeric>

namespace kernelpad::expr {
namespace {

constexpr Operation addition{"+", Op::Add};
constexpr Operation division{"/", Op::Divide};

/// What takes one more value into an aggregate. `any` and `all` work on 0 and 1.
const Operation& stepOf(Aggregate aggregate)
{
    static constexpr Operation steps[] = {
        addition, // Sum
        {"prod", Op::Multiply},
        addition, // Mean
        {"min", Op::Min},
        {"max", Op::Max},
        {"any", Op::BitOr},
        {"all", Op::BitAnd},
    };
    return steps[static_cast<std::size_t>(aggregate)];
}

} // namespace

void Accumulator::FloatSum::add(double value)
{
    // Knuth's two-sum.
    const double next = sum + value;
    const double added = next - sum;
    lost += (sum - (next - added)) + (value - added);
    sum = next;
}

double Accumulator::FloatSum::total() const
{
    return std::isfinite(lost) ? sum + lost : sum;
}

Accumulator::Accumulator(Aggregate aggregate) : aggregate_(aggregate)
{
    if (aggregate != Aggregate::Min && aggregate != Aggregate::Max)
        value_ = Wide{aggregate == Aggregate::Product || aggregate == Aggregate::All ? 1 : 0};
}

Accumulator::Accumulator(Aggregate aggregate, std::size_t count, const Number& sum)
    : aggregate_(aggregate), count_(count), value_(sum)
{
}

void Accumulator::include(const Number& number)
{
    const bool complex = std::holds_alternative<Complex>(number);
    if (sums() && (complex || std::holds_alternative<double>(number))) {
        const Complex value = toComplex(number);
        (real_ ? *real_ : real_.emplace(FloatSum{})).add(value.real());
        if (complex)
            (imaginary_ ? *imaginary_ : imaginary_.emplace(FloatSum{})).add(value.imag());
        return;
    }
    const bool logical = aggregate_ == Aggregate::Any || aggregate_ == Aggregate::All;
    value_ = compute(stepOf(aggregate_), value_.value_or(number),
                     logical ? Number(Wide{isNonZero(number) ? 1 : 0}) : number);
}

void Accumulator::add(const Column& column, std::size_t first, std::size_t end)
{
    count_ += end - first;
    const bool extreme = aggregate_ == Aggregate::Min || aggregate_ == Aggregate::Max;
    const bool lowest = aggregate_ == Aggregate::Min;
    if (const auto* reals = std::get_if<Reals>(&column); reals && (sums() || extreme)) {
        const auto run = std::span(*reals).subspan(first, end - first);
        if (extreme) {
            const bool hasNan = std::ranges::any_of(run, [](double x) { return std::isnan(x); });
            include(hasNan ? std::nan("")
                           : (lowest ? std::ranges::min(run) : std::ranges::max(run)));
            return;
        }
        FloatSum sum = real_.value_or(FloatSum{});
        for (const double value : run)
            sum.add(value);
        real_ = sum;
    } else if (const auto* integers = std::get_if<Integers>(&column);
               integers && (sums() || extreme)) {
        const auto run = std::span(*integers).subspan(first, end - first);
        include(extreme ? Wide{lowest ? std::ranges::min(run) : std::ranges::max(run)}
                        : std::accumulate(run.begin(), run.end(), Wide{0}));
    } else {
        for (std::size_t lane = first; lane < end; ++lane)
            include(laneOf(column, lane));
    }
}

void Accumulator::add(const Accumulator& later)
{
    count_ += later.count_;
    if (later.value_)
        include(*later.value_);
    const auto join = [](std::optional<FloatSum>& own, const std::optional<FloatSum>& other) {
        if (!other)
            return;
        (own ? *own : own.emplace(FloatSum{})).add(other->sum);
        own->lost += other->lost;
    };
    join(real_, later.real_);
    join(imaginary_, later.imaginary_);
}

Number Accumulator::result() const
{
    if (!value_)
        throw Fault(std::string(stepOf(aggregate_).name) + "() has no values to choose from.");
    Number total = *value_;
    if (real_)
        total = compute(addition, total,
                        imaginary_ ? Number(Complex(real_->total(), imaginary_->total()))
                                   : Number(real_->total()));
    return aggregate_ == Aggregate::Mean ? compute(division, total, Number(Wide{count_})) : total;
}

} // namespace kernelpad::expr
