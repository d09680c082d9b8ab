#include <kernelpad/expr/internal/block.h>
#include <kernelpad/expr/internal/dot_products.h>
#include <kernelpad/expr/internal/loop_plan.h>
#include <kernelpad/expr/internal/product.h>
#include <kernelpad/expr/internal/rounding.h>
#include <kernelpad/expr/internal/storage.h>

#include <numeric>

namespace kernelpad::expr {
namespace {

/// A larger array isn't copied to convert it, and so takes the general path.
constexpr std::size_t maxConvertedSize = std::size_t{1} << 26;

/// Whether the term has the form a + b * k, for the loop variable k in `slot`.
bool isLinear(const Term& term, Slot slot)
{
    const auto isFixed = [slot](const Term& part) { return (part.uses & bitOf(slot)) == 0; };
    if (isFixed(term) || term.kind == Term::Kind::Variable)
        return true;
    if (term.kind != Term::Kind::Operation)
        return false;
    const Op op = term.operation->op;
    return (op == Op::Add || op == Op::Subtract || op == Op::Negate ||
            (op == Op::Multiply && std::ranges::any_of(term.operands, isFixed))) &&
           std::ranges::all_of(term.operands,
                               [slot](const Term& part) { return isLinear(part, slot); });
}

/// The narrower of float32 and float64 that holds the values as the general path takes them.
DType commonFloat(DType left, DType right)
{
    const auto isShort = [](DType dtype) {
        return dtype == DType::Float32 || itemSize(dtype) <= 2;
    };
    return isShort(left) && isShort(right) ? DType::Float32 : DType::Float64;
}

/// Also raises `largest` to the greatest magnitude, unless the array has that dtype already.
Array convertedTo(DType dtype, const Array& array, double& largest)
{
    if (array.dtype() == dtype)
        return array;
    ArrayBuilder builder(dtype, array.shape());
    for (std::size_t first = 0; first < array.size(); first += blockSize) {
        Integers indices(std::min(blockSize, array.size() - first));
        std::iota(indices.begin(), indices.end(), static_cast<std::int64_t>(first));
        Reals values = toReals(load(array, indices));
        for (const double value : values)
            largest = std::max(largest, std::abs(value));
        store(std::move(values), dtype, &builder.bytes()[first * itemSize(dtype)]);
    }
    return std::move(builder).finish();
}

/// The flat indices that a Load reads. Nothing unless all are integers, in range and free of error.
std::optional<Integers> plainIndices(const Term& load, const Frame& frame,
                                     const Precision* precision)
{
    const Array& array = load.array->array;
    Integers flat(frame.size());
    for (std::size_t axis = 0; axis < load.operands.size(); ++axis) {
        const Term& index = load.operands[axis];
        const Rounded found = precision ? evaluateRounded(index, frame, *precision)
                                        : Rounded{evaluateBlock(index, frame)};
        const auto* indices = std::get_if<Integers>(&found.values);
        const auto length = static_cast<std::int64_t>(
            load.operands.size() == 1 ? array.size() : array.shape()[axis]);
        if (!indices || std::ranges::any_of(found.errors, [](double error) { return error > 0; }))
            return std::nullopt;
        for (std::size_t lane = 0; lane < flat.size(); ++lane) {
            if ((*indices)[lane] < 0 || (*indices)[lane] >= length)
                return std::nullopt;
            flat[lane] = flat[lane] * length + (*indices)[lane];
        }
    }
    return flat;
}

/// One for each range that isn't empty. An index that is linear and in range in the first and the
/// last pass is in range in all.
std::optional<std::vector<DotProduct>> locate(const Term& aggregate, const Passes& passes,
                                              const Precision* precision)
{
    std::vector<DotProduct> products;
    std::vector<Run> ends;
    for (const Run& range : passes.ranges()) {
        if (range.count == 0)
            continue;
        products.push_back({range.count});
        ends.push_back(range.part(0, 1));
        ends.push_back(range.after(range.count - 1));
    }
    const Frame frame = innerFrame(passes.outer(), aggregate.operands[1].slot, ends);
    for (const std::size_t side : {0U, 1U}) {
        std::optional<Integers> indices;
        try {
            indices = plainIndices(aggregate.operands[0].operands[side], frame, precision);
        } catch (const std::exception&) {
            return std::nullopt; // the general path says which pass fails first
        }
        if (!indices)
            return std::nullopt;
        for (std::size_t at = 0; at < products.size(); ++at) {
            const std::int64_t first = (*indices)[2 * at];
            const auto steps = static_cast<std::int64_t>(products[at].count - 1);
            (side == 0 ? products[at].left : products[at].right) =
                Strided{first, steps == 0 ? 0 : ((*indices)[2 * at + 1] - first) / steps};
        }
    }
    return products;
}

} // namespace

std::unique_ptr<Product> Product::recognise(const Term& aggregate)
{
    const Term& body = aggregate.operands[0];
    if ((aggregate.aggregate != Aggregate::Sum && aggregate.aggregate != Aggregate::Mean) ||
        aggregate.operands.size() != 2 || body.loops || body.kind != Term::Kind::Operation ||
        body.operation->op != Op::Multiply ||
        std::ranges::count(body.operands, Term::Kind::Load, &Term::kind) != 2)
        return nullptr;
    const DType common =
        commonFloat(body.operands[0].array->array.dtype(), body.operands[1].array->array.dtype());
    const auto suits = [&](const Term& factor) {
        const Array& array = factor.array->array;
        return !factor.array->unwritten && !isComplex(array.dtype()) &&
               (array.dtype() == common || array.size() <= maxConvertedSize) &&
               std::ranges::all_of(factor.operands, [&](const Term& index) {
                   return isLinear(index, aggregate.operands[1].slot);
               });
    };
    return std::ranges::all_of(body.operands, suits) ? std::make_unique<Product>() : nullptr;
}

void Product::convert(const Array& left, const Array& right)
{
    const DType common = commonFloat(left.dtype(), right.dtype());
    double largestLeft = 0;
    double largestRight = 0;
    factors_ = {convertedTo(common, left, largestLeft), convertedTo(common, right, largestRight)};
    if (isInteger(left.dtype()) && isInteger(right.dtype()))
        largestInteger_ = largestLeft * largestRight;
}

bool Product::sum(const Term& aggregate, const Passes& passes, const Precision* precision,
                  const std::function<void(const Total&)>& conclude)
{
    const std::vector<Term>& loads = aggregate.operands[0].operands;
    std::call_once(converted_, [&] { convert(loads[0].array->array, loads[1].array->array); });
    // Doubles add integers exactly only below 2**53.
    const std::size_t longest = std::ranges::max(passes.ranges(), {}, &Run::count).count;
    if (largestInteger_.value_or(0) * static_cast<double>(longest) >= 0x1p53)
        return false;
    const std::optional products = locate(aggregate, passes, precision);
    if (!products)
        return false;

    aggregate.plan->budget->spend(passCount(passes.ranges()) / productsPerPass);
    const std::vector<DotResult> results =
        dotProducts(factors_[0], factors_[1], *products, precision != nullptr);
    auto next = results.begin();
    for (const Run& range : passes.ranges()) {
        if (range.count == 0) {
            conclude({Accumulator(aggregate.aggregate)});
            continue;
        }
        const DotResult& dot = *next++;
        Total total{
            {aggregate.aggregate, range.count,
             largestInteger_ ? Number(Wide{static_cast<std::int64_t>(dot.sum)}) : Number(dot.sum)}};
        if (precision)
            total.error = AggregateError::ofRealSum(
                range.count,
                largestInteger_ ? 0 : errorOfProducts(range.count, dot.sizes, *precision),
                dot.sizes, dot.lowest, dot.highest);
        conclude(total);
    }
    return true;
}

} // namespace kernelpad::expr
