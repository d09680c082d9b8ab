// The passes of a loop become lanes: the pairs of outer lane and loop value are packed into full
// blocks, whether there are few long ranges or many short ones.

#include <kernelpad/expr/internal/accumulator.h>
#include <kernelpad/expr/internal/block.h>
#include <kernelpad/expr/internal/tasks.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <numeric>

namespace kernelpad::expr {
namespace {

/// Passes of a loop, for one lane of the frame outside it.
struct Run {
    std::size_t lane;
    std::int64_t start;
    std::int64_t step;
    std::size_t count;

    /// Wraps around only past the end, where the value isn't used.
    std::int64_t at(std::size_t pass) const
    {
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(start) +
                                         pass * static_cast<std::uint64_t>(step));
    }

    Run part(std::size_t first, std::size_t length) const
    {
        return {lane, at(first), step, length};
    }
};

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

/// A lane for each pass of the runs, which have `size` in all.
Frame innerFrame(const Frame& outer, Slot slot, const std::vector<Run>& runs, std::size_t size)
{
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
        std::vector<Run> packed;
        std::size_t size = 0;
        const auto flush = [&] {
            expand(clause + 1, innerFrame(frame, term_.operands[clause].slot, packed, size));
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

void accumulate(const Term& term, const Frame& passes, std::span<Accumulator> totals)
{
    const Column values = evaluateBlock(term.operands[0], passes);
    forEachResult(passes, [&](std::size_t result, std::size_t first, std::size_t end) {
        totals[result].add(values, first, end);
    });
}

Frame withOwners(Frame frame)
{
    Integers owners(frame.size());
    std::iota(owners.begin(), owners.end(), 0);
    frame.add(ownerSlot, std::move(owners));
    return frame;
}

} // namespace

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
}

void Passes::visit(const std::function<void(const Frame&)>& function) const
{
    Comprehension(term_, function).expand(1, outer_);
}

Column evaluateAggregate(const Term& term, const Frame& frame)
{
    const Passes passes(term, frame);
    std::vector totals(passes.resultCount(), Accumulator(term.aggregate));
    passes.visit([&](const Frame& block) { accumulate(term, block, totals); });
    Numbers results(totals.size());
    std::ranges::transform(totals, results.begin(), &Accumulator::result);
    return gather(narrowed(std::move(results)), passes.resultOfLane());
}

Number evaluateAggregate(const Term& term)
{
    const Frame frame = withOwners(Frame(1));
    const Run whole = rangesOf(term.operands[1], frame).front();
    const auto inner = std::span(term.operands).subspan(2);
    const Tasks tasks(whole.count,
                      term.operands[0].loops || std::ranges::any_of(inner, [](const Term& clause) {
                          return clause.kind == Term::Kind::For || clause.loops;
                      }));
    std::vector parts(tasks.count(), Accumulator(term.aggregate));
    tasks.run([&](std::size_t task, std::size_t first, std::size_t count) {
        Accumulator part(term.aggregate);
        const auto body = [&](const Frame& block) { accumulate(term, block, {&part, 1}); };
        Comprehension(term, body).expandRuns(1, frame, {whole.part(first, count)});
        parts[task] = part;
    });
    Accumulator total(term.aggregate);
    for (const Accumulator& part : parts)
        total.add(part);
    return total.result();
}

} // namespace kernelpad::expr
