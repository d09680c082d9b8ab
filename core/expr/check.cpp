// A check makes two passes. The first computes only the expected values, and most elements of a
// right result pass on their relative error. The second, which is several times slower, works out
// what rounding can explain for the elements that are left.

#include <kernelpad/expr/check.h>
#include <kernelpad/expr/internal/allowance.h>
#include <kernelpad/expr/internal/distance.h>
#include <kernelpad/expr/internal/elementwise.h>
#include <kernelpad/expr/internal/random.h>
#include <kernelpad/expr/internal/storage.h>
#include <kernelpad/expr/internal/tasks.h>
#include <kernelpad/expr/internal/typical_size.h>
#include <kernelpad/expr/internal/unwritten_reads.h>
#include <kernelpad/model/basics/error.h>

#include <atomic>
#include <cmath>
#include <utility>

namespace kernelpad::expr {
namespace {

/// About this many expected values stand for the whole array's typical size.
constexpr std::size_t sampleSize = 16'384;

/// The results that a check is of: an array, or one value.
struct Results {
    DType dtype = DType::Float32;
    std::optional<Array> array;
    std::optional<Array> unwritten;
    Number value;

    std::optional<Shape> shape() const
    {
        return array ? std::optional(array->shape()) : std::nullopt;
    }
    std::size_t size() const { return array ? array->size() : 1; }

    bool isUnwritten(std::size_t index) const
    {
        return unwritten && unwritten->values<Bool8>()[index];
    }

    /// A correctly rounded result has no error. A value is no element, and isn't rounded.
    Distances distancesTo(Column want, const Integers& indices) const
    {
        return array ? measure(load(*array, indices), roundedTo(dtype, std::move(want)))
                     : measure(repeated(value, 1), std::move(want));
    }
};

/// A copy of a result, in which threads replace elements with their expected values.
class ExpectedArray {
public:
    explicit ExpectedArray(const Array& got) : dtype_(got.dtype()), builder_(dtype_, got.shape())
    {
        std::ranges::copy(got.bytes(), builder_.bytes().begin());
    }

    void set(const Integers& indices, Column want)
    {
        const std::size_t size = itemSize(dtype_);
        std::vector<std::byte> values(indices.size() * size);
        if (store(roundedTo(dtype_, std::move(want)), dtype_, values.data()))
            fits_ = false;
        for (std::size_t lane = 0; lane < indices.size(); ++lane)
            std::copy_n(&values[lane * size], size,
                        &builder_.bytes()[static_cast<std::size_t>(indices[lane]) * size]);
    }

    /// Nothing if the dtype couldn't hold a value.
    std::optional<Array> finish() &&
    {
        return fits_ ? std::optional(std::move(builder_).finish()) : std::nullopt;
    }

private:
    DType dtype_;
    ArrayBuilder builder_;
    std::atomic<bool> fits_ = true;
};

/// The elements of one block that the first pass couldn't pass.
struct Suspects {
    std::size_t first = 0;
    Lanes offsets; ///< from `first`
    double typical = 0;
};

/// What the passes find in one task's elements.
struct Tally {
    std::vector<Suspects> suspects;
    Reals sample;            ///< of the magnitudes
    long double squares = 0; ///< wide enough for those of any doubles
    double worstExcess = 0;
    CheckOutcome outcome;

    /// `later` is of elements that follow this one's.
    void add(const Tally& later)
    {
        const CheckOutcome& more = later.outcome;
        squares += later.squares;
        outcome.compared += more.compared;
        outcome.mismatches += more.mismatches;
        outcome.unwritten += more.unwritten;
        outcome.matchingNans += more.matchingNans;
        outcome.differing += more.differing;
        outcome.undecided += more.undecided;
        outcome.roundings = std::max(outcome.roundings, more.roundings);
        if (!outcome.first)
            outcome.first = more.first;
        if (more.worst && (!outcome.worst || later.worstExcess > worstExcess)) {
            outcome.worst = more.worst;
            worstExcess = later.worstExcess;
        }
    }
};

class Comparison {
public:
    Comparison(Results got, const Expression& equals, const std::optional<Expression>& where,
               const Tolerance& tolerance, const Scope& scope, UnwrittenReads& reads)
        : got_(std::move(got)), shape_(got_.shape().value_or(Shape())),
          allowance_(got_.dtype, tolerance), expression_(equals), scope_(scope),
          equals_(equals, scope, got_.shape(), {.reads = &reads}),
          where_(where ? std::optional(Elementwise(*where, scope, shape_, {.reads = &reads}))
                       : std::nullopt),
          tasks_(got_.size(), equals_.loops() || (where_ && where_->loops())),
          tallies_(tasks_.count())
    {
    }

    CheckOutcome run() &&
    {
        if (where_)
            where_->requireAffordable();
        equals_.requireAffordable(where_ ? &*where_ : nullptr);
        if (got_.array && equals_.loops())
            expected_.emplace(*got_.array);
        forEachSelected(
            [this](std::size_t task, const Frame& frame) { screen(frame, tallies_[task]); });
        std::optional<Array> failed;
        if (std::ranges::any_of(tallies_, [](const Tally& each) { return !each.suspects.empty(); }))
            failed = judgeSuspects();
        return conclude(failed);
    }

private:
    /// Calls `visit` with each block's elements that `where` selects, on several threads.
    void forEachSelected(const std::function<void(std::size_t task, const Frame&)>& visit) const
    {
        const Slots uses = equals_.uses() | (where_ ? where_->uses() : 0);
        tasks_.run([&](std::size_t task, std::size_t first, std::size_t count) {
            forEachBlock(shape_, first, count, uses, [&](std::size_t, const Frame& frame) {
                if (!where_)
                    visit(task, frame);
                else if (const Frame part =
                             frame.select(splitByTruth(where_->evaluate(frame)).first);
                         part.size() > 0)
                    visit(task, part);
            });
        });
    }

    void screen(const Frame& frame, Tally& tally)
    {
        const Integers& indices = frame[flatIndexSlot];
        Column want = equals_.evaluate(frame);
        if (expected_)
            expected_->set(indices, want);
        if (got_.array && !got_.unwritten && frame.isRun() && !allowance_.usesTypicalSize() &&
            isStoredAt(want, *got_.array, static_cast<std::size_t>(indices.front()))) {
            tally.outcome.compared += indices.size();
            return;
        }
        const auto [differences, magnitudes] = got_.distancesTo(std::move(want), indices);
        Suspects block{.first = static_cast<std::size_t>(indices.front())};
        long double squares = 0;
        for (std::size_t lane = 0; lane < indices.size(); ++lane) {
            const auto index = static_cast<std::size_t>(indices[lane]);
            const bool unwritten = got_.isUnwritten(index);
            const double difference = unwritten ? HUGE_VAL : differences[lane];
            if (difference == 0) {
                tally.outcome.matchingNans += std::isnan(magnitudes[lane]) ? 1 : 0;
                continue;
            }
            squares += static_cast<long double>(difference) * difference;
            if (difference > allowance_.of({magnitudes[lane]}))
                block.offsets.push_back(static_cast<std::uint32_t>(index - block.first));
        }
        tally.outcome.compared += indices.size();
        tally.squares += squares;

        if (allowance_.usesTypicalSize()) {
            const std::size_t stride = std::clamp<std::size_t>(
                got_.size() / sampleSize * indices.size() / blockSize, 1, indices.size());
            for (std::size_t lane = splitMix(0, block.first) % stride; lane < indices.size();
                 lane += stride)
                tally.sample.push_back(magnitudes[lane]);
            if (!block.offsets.empty())
                block.typical = typicalSize(magnitudes, 8, 1);
        }
        if (!block.offsets.empty())
            tally.suspects.push_back(std::move(block));
    }

    /// Returns which elements fail.
    Array judgeSuspects()
    {
        // A slow curve is small throughout the block in which it crosses zero.
        Reals sample;
        for (const Tally& tally : tallies_)
            sample.insert(sample.end(), tally.sample.begin(), tally.sample.end());
        const double typicalOfAll = typicalSize(std::move(sample), 32, 0);

        const Elementwise rounded(expression_, scope_, got_.shape(),
                                  {.precision = Precision::of(got_.dtype)});
        ArrayBuilder failed(DType::Bool, shape_);
        const std::span<Bool8> flags = failed.values<Bool8>();
        tasks_.run([&](std::size_t task, std::size_t first, std::size_t count) {
            std::ranges::fill(flags.subspan(first, count), Bool8{});
            for (const Suspects& block : std::exchange(tallies_[task].suspects, {})) {
                const Frame frame =
                    Frame::ofElements(shape_, block.first, block.offsets.back() + 1, rounded.uses())
                        .select(block.offsets);
                judge(frame[flatIndexSlot], rounded.evaluateRounded(frame),
                      std::max(block.typical, typicalOfAll), flags, tallies_[task]);
            }
        });
        return std::move(failed).finish();
    }

    void judge(const Integers& indices, Rounded want, double typical, std::span<Bool8> failed,
               Tally& tally) const
    {
        const auto [differences, magnitudes] = got_.distancesTo(std::move(want.values), indices);
        CheckOutcome& outcome = tally.outcome;
        for (std::size_t lane = 0; lane < indices.size(); ++lane) {
            const auto index = static_cast<std::size_t>(indices[lane]);
            const Expected expected{magnitudes[lane], typical, want.errors[lane]};
            const bool unwritten = got_.isUnwritten(index);
            const bool differs = differences[lane] > allowance_.of(expected);
            if (!differs && !unwritten) {
                const double half = expected.magnitude / 2;
                outcome.undecided +=
                    half > 0 && std::min(differences[lane], expected.rounding) > half;
                continue;
            }
            failed[index] = {1};
            outcome.unwritten += unwritten ? 1 : 0;
            outcome.differing += differs ? 1 : 0;
            const double difference = unwritten ? HUGE_VAL : differences[lane];
            outcome.roundings =
                std::max(outcome.roundings, difference / allowance_.ofRoundingAlone(expected));
            if (outcome.mismatches++ == 0)
                outcome.first = outcome.worst = Mismatch{index};
            if (const double excess = difference - allowance_.of(expected);
                excess > tally.worstExcess) {
                tally.worstExcess = excess;
                outcome.worst->index = index;
            }
        }
    }

    CheckOutcome conclude(const std::optional<Array>& failed)
    {
        Tally all;
        for (const Tally& tally : tallies_)
            all.add(tally);
        CheckOutcome& outcome = all.outcome;
        outcome.dtype = got_.dtype;
        outcome.errorNorm = static_cast<double>(std::sqrt(all.squares));
        outcome.passed = outcome.mismatches == 0 && (outcome.compared > 0 || got_.size() == 0);
        if (outcome.mismatches > 0) {
            outcome.failed = got_.array ? failed : std::nullopt;
            outcome.expected = got_.array ? expectedValues() : std::nullopt;
            spell(*outcome.first);
            spell(*outcome.worst);
        }
        return outcome;
    }

    /// Expected values without loops are cheap, so they are worked out again after a failure. A
    /// check that passes then needs no memory for them.
    std::optional<Array> expectedValues()
    {
        if (!expected_) {
            expected_.emplace(*got_.array);
            forEachSelected([&](std::size_t, const Frame& frame) {
                expected_->set(frame[flatIndexSlot], equals_.evaluate(frame));
            });
        }
        return std::move(*expected_).finish();
    }

    void spell(Mismatch& mismatch) const
    {
        Column want =
            equals_.evaluate(Frame::ofElements(shape_, mismatch.index, 1, equals_.uses()));
        if (!got_.array) {
            mismatch.got = formatNumber(got_.value);
            mismatch.want = formatNumber(laneOf(want, 0));
            return;
        }
        if (!got_.isUnwritten(mismatch.index))
            mismatch.got = formatElement(*got_.array, mismatch.index);
        want = roundedTo(got_.dtype, std::move(want));
        ArrayBuilder element(got_.dtype, {});
        mismatch.want = isInteger(got_.dtype) || store(want, got_.dtype, element.bytes().data())
                            ? formatNumber(laneOf(want, 0))
                            : formatElement(std::move(element).finish(), 0);
    }

    Results got_;
    Shape shape_;
    Allowance allowance_;
    const Expression& expression_;
    const Scope& scope_;
    Elementwise equals_;
    std::optional<Elementwise> where_;
    Tasks tasks_;
    std::vector<Tally> tallies_;
    std::optional<ExpectedArray> expected_;
};

/// An expression that has read an unwritten element fails the check, whatever came of it.
CheckOutcome watchingReads(const std::function<CheckOutcome(UnwrittenReads&)>& check)
{
    UnwrittenReads reads;
    CheckOutcome outcome;
    try {
        outcome = check(reads);
    } catch (const Error&) {
        if (reads.first().empty())
            throw;
    }
    outcome.unwrittenRead = reads.first();
    outcome.passed = outcome.passed && outcome.unwrittenRead.empty();
    return outcome;
}

std::vector<DType> typesRead(const Expression& expression, const Scope& scope)
{
    std::vector<DType> types;
    for (const bool before : {false, true})
        for (const std::string& name :
             before ? expression.names().before : expression.names().plain)
            if (!scope.number(name) && scope.shape(name))
                types.push_back(scope.array(name, before).dtype());
    return types;
}

} // namespace

DType precisionOfValue(const std::vector<DType>& inValue, const std::vector<DType>& inEquals)
{
    for (const std::vector<DType>* types : {&inValue, &inEquals})
        if (!std::ranges::all_of(*types, isInteger))
            return std::ranges::max(*types, {}, usualRtol);
    // A kernel rounds no integer, so only the host's doubles are rounded.
    return inValue.empty() && inEquals.empty() ? DType::Float32 : DType::Float64;
}

CheckOutcome checkArray(const std::string& array, const Expression& equals,
                        const std::optional<Expression>& where, const Tolerance& tolerance,
                        const Scope& scope)
{
    const Array got = scope.array(array, false);
    return watchingReads([&](UnwrittenReads& reads) {
        return Comparison({got.dtype(), got, scope.unwritten(array)}, equals, where, tolerance,
                          scope, reads)
            .run();
    });
}

CheckOutcome checkValue(const Expression& value, const Expression& equals,
                        const Tolerance& tolerance, const Scope& scope)
{
    return watchingReads([&](UnwrittenReads& reads) {
        const auto numberOf = [&](const Expression& expression) {
            return laneOf(Elementwise(expression, scope, std::nullopt, {.reads = &reads})
                              .evaluate(Frame::ofElements({}, 0, 1, 0)),
                          0);
        };
        Results got{.value = numberOf(value)};
        const bool counts = std::holds_alternative<Wide>(got.value) && wholeValue(numberOf(equals));
        got.dtype = counts ? DType::Int64
                           : precisionOfValue(typesRead(value, scope), typesRead(equals, scope));
        return Comparison(got, equals, std::nullopt, tolerance, scope, reads).run();
    });
}

} // namespace kernelpad::expr
