// The passes of a loop become lanes: the pairs of outer lane and loop value are packed into full
// blocks, whether there are few long ranges or many short ones.

#include <kernelpad/expr/internal/block.h>
#include <kernelpad/expr/internal/loop_plan.h>
#include <kernelpad/expr/internal/passes.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <numeric>

namespace kernelpad::expr {
namespace {

/// A shorter range takes less time than the search for a shortcut.
constexpr std::size_t longRange = 16;

std::size_t rangeLength(std::int64_t start, std::int64_t stop, std::int64_t step)
{
    if (step == 0)
        throw Fault("The step of a range is 0, so it would never end.");
    if (step > 0 ? start >= stop : start <= stop)
        return 0;
    const auto distance =
        static_cast<std::size_t>(step > 0 ? Wide{stop} - start : Wide{start} - stop);
    const std::size_t length =
        step == 1 ? distance
                  : divUp(distance, static_cast<std::size_t>(step > 0 ? step : -Wide{step}));
    if (length > maxRangeLength)
        throw Fault(fmt::format("A loop has {} passes, and the limit is {}.", formatCount(length),
                                formatCount(maxRangeLength)));
    return length;
}

/// Expands the `for` and `if` clauses of an Aggregate into blocks of passes, and calls the body.
class Comprehension {
public:
    Comprehension(const Term& term, std::function<void(const Frame&)> body)
        : term_(term), body_(std::move(body))
    {
    }

    /// Goes through the clauses from this operand on.
    void expand(std::size_t clause, const Frame& frame)
    {
        if (frame.size() == 0)
            return;
        if (clause == term_.operands.size()) {
            body_(frame);
        } else if (const Term& next = term_.operands[clause]; next.kind == Term::Kind::For) {
            expandRuns(clause, frame, rangesOf(next, frame));
        } else {
            expand(clause + 1,
                   frame.select(splitByTruth(evaluateBlock(next.operands[0], frame)).first));
        }
    }

    void expandRuns(std::size_t clause, const Frame& frame, const std::vector<Run>& runs)
    {
        term_.plan->budget->spend(passCount(runs));
        std::vector<Run> packed;
        std::size_t size = 0;
        const auto flush = [&] {
            expand(clause + 1, innerFrame(frame, term_.operands[clause].slot, packed));
            packed.clear();
            size = 0;
        };
        for (const Run& run : runs) {
            for (std::size_t done = 0; done < run.count;) {
                const std::size_t length = std::min(run.count - done, blockSize - size);
                packed.push_back(run.part(done, length));
                done += length;
                size += length;
                if (size == blockSize)
                    flush();
            }
        }
        flush();
    }

private:
    const Term& term_;
    std::function<void(const Frame&)> body_;
};

} // namespace

std::vector<Run> rangesOf(const Term& clause, const Frame& frame)
{
    const auto limit = [&](std::size_t operand, std::string_view what) {
        return toIntegers(evaluateBlock(clause.operands[operand], frame), what);
    };
    const Integers starts = limit(0, "The start of a range");
    const Integers stops = limit(1, "The end of a range");
    const Integers steps = limit(2, "The step of a range");
    std::vector<Run> runs(frame.size());
    for (std::size_t lane = 0; lane < runs.size(); ++lane)
        runs[lane] = {lane, starts[lane], steps[lane],
                      rangeLength(starts[lane], stops[lane], steps[lane])};
    return runs;
}

std::size_t passCount(const std::vector<Run>& runs)
{
    std::size_t count = 0;
    for (const Run& run : runs)
        count += run.count;
    return count;
}

Frame innerFrame(const Frame& outer, Slot slot, const std::vector<Run>& runs)
{
    const std::size_t size = passCount(runs);
    Frame inner(size);
    for (const Frame::Variable& variable : outer.variables()) {
        Integers values;
        values.reserve(size);
        for (const Run& run : runs)
            values.insert(values.end(), run.count, variable.values[run.lane]);
        inner.add(variable.slot, std::move(values));
    }
    Integers counter(size);
    std::size_t lane = 0;
    for (const Run run : runs) {
        auto value = static_cast<std::uint64_t>(run.start);
        for (const std::size_t end = lane + run.count; lane < end; ++lane) {
            counter[lane] = static_cast<std::int64_t>(value);
            value += static_cast<std::uint64_t>(run.step);
        }
    }
    inner.add(slot, std::move(counter));
    return inner;
}

Frame withOwners(Frame frame)
{
    Integers owners(frame.size());
    std::iota(owners.begin(), owners.end(), 0);
    frame.add(ownerSlot, std::move(owners));
    return frame;
}

void visitPasses(const Term& term, const Frame& outer, const std::vector<Run>& runs,
                 const std::function<void(const Frame&)>& body)
{
    Comprehension(term, body).expandRuns(1, outer, runs);
}

Passes::Passes(const Term& term, const Frame& frame) : term_(term), resultOfLane_(frame.size())
{
    Lanes distinct;
    for (std::uint32_t lane = 0; lane < frame.size(); ++lane) {
        const auto differs = [&](const Frame::Variable& variable) {
            return (term.uses & bitOf(variable.slot)) != 0 &&
                   variable.values[lane] != variable.values[lane - 1];
        };
        if (lane == 0 || std::ranges::any_of(frame.variables(), differs))
            distinct.push_back(lane);
        resultOfLane_[lane] = static_cast<std::uint32_t>(distinct.size() - 1);
    }
    outer_ = withOwners(frame.select(distinct, term.uses));
    ranges_ = rangesOf(term.operands[1], outer_);
    if (term.uses != 0 && std::ranges::max(ranges_, {}, &Run::count).count >= longRange)
        findKeys();
}

void Passes::findKeys()
{
    std::vector<Integers> keys(2);
    for (const Run& range : ranges_) {
        keys[0].push_back(range.start);
        keys[1].push_back(range.step);
    }
    try {
        for (const Term& input : term_.plan->inputs)
            keys.push_back(toIntegers(evaluateBlock(input, outer_), "A key"));
    } catch (const Fault&) {
        return; // it is an error only if a pass gets there
    }
    keys_ = std::move(keys);
}

Integers Passes::keyOf(std::size_t result) const
{
    Integers key;
    for (const Integers& part : keys_)
        key.push_back(part[result]);
    return key;
}

bool Passes::continues(std::size_t result) const
{
    const auto isSame = [&](const Integers& part) { return part[result] == part[result - 1]; };
    return hasKeys() && result > 0 && ranges_[result].count >= ranges_[result - 1].count &&
           std::ranges::all_of(keys_, isSame);
}

std::vector<Run> Passes::newPasses() const
{
    std::vector<Run> runs = ranges_;
    for (std::size_t result = 1; result < runs.size(); ++result)
        if (continues(result))
            runs[result] = runs[result].after(ranges_[result - 1].count);
    return runs;
}

bool Passes::suitsProduct() const
{
    if (!term_.plan->product || !hasKeys())
        return false;
    // A lone result whose range varies may continue one of an earlier block.
    if (ranges_.size() == 1)
        return term_.operands[1].uses == 0;
    return 2 * passCount(newPasses()) > passCount(ranges_) + ranges_.front().count;
}

} // namespace kernelpad::expr
