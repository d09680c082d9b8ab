// Evaluates aggregates, with or without the errors of rounding.

#include <kernelpad/expr/internal/block.h>
#include <kernelpad/expr/internal/distance.h>
#include <kernelpad/expr/internal/loop_plan.h>
#include <kernelpad/expr/internal/passes.h>
#include <kernelpad/expr/internal/rounding.h>
#include <kernelpad/expr/internal/tasks.h>

namespace kernelpad::expr {
namespace {

/// An Aggregate's results for one frame. Without a precision it works out no errors.
class Aggregation {
public:
    Aggregation(const Term& term, const Frame& frame, const Precision* precision)
        : term_(term), precision_(precision),
          passes_(term, frame), running_{Accumulator(term.aggregate)}
    {
    }

    Rounded run() &&
    {
        values_.reserve(passes_.ranges().size());
        if (!passes_.suitsProduct() ||
            !term_.plan->product->sum(term_, passes_, precision_,
                                      [this](const Total& total) { conclude(total); }))
            addAllPasses();
        const Lanes& lanes = passes_.resultOfLane();
        return {gather(narrowed(std::move(values_)), lanes),
                precision_ ? gather(errors_, lanes) : Reals(), inexact_};
    }

private:
    void addAllPasses()
    {
        Checkpoints& checkpoints = precision_ ? term_.plan->roundedTotals : term_.plan->totals;
        std::vector<Run> runs = passes_.newPasses();
        if (passes_.hasKeys())
            runs[0] = runs[0].after(checkpoints.resume(passes_.keyOf(0), runs[0].count, running_));
        visitPasses(term_, passes_.outer(), runs,
                    [this](const Frame& block) { precision_ ? addRounded(block) : add(block); });
        const std::size_t last = runs.size() - 1;
        moveTo(last);
        conclude(running_);
        if (passes_.hasKeys())
            checkpoints.save(passes_.keyOf(last), passes_.ranges()[last].count, running_);
    }

    void add(const Frame& block)
    {
        const Column terms = evaluateBlock(term_.operands[0], block);
        forEachResult(block, [&](std::size_t result, std::size_t first, std::size_t end) {
            moveTo(result);
            running_.value.add(terms, first, end);
        });
    }

    void addRounded(const Frame& block)
    {
        const Rounded terms = evaluateRounded(term_.operands[0], block, *precision_);
        const Reals sizes = magnitudesOf(terms.values);
        const bool overflows = !std::ranges::all_of(sizes, [](double x) { return x < HUGE_VAL; });
        const Complexes values = overflows && std::holds_alternative<Numbers>(terms.values)
                                     ? Complexes(sizes.size())
                                     : toComplexes(terms.values);
        forEachResult(block, [&](std::size_t result, std::size_t first, std::size_t end) {
            moveTo(result);
            running_.value.add(terms.values, first, end);
            running_.inexact |= terms.inexact;
            for (std::size_t lane = first; lane < end; ++lane)
                running_.error.add(values[lane], sizes[lane], terms.errors[lane]);
        });
    }

    /// Concludes the results before this one. Their passes come in order, so one total serves all.
    void moveTo(std::size_t result)
    {
        while (values_.size() < result) {
            conclude(running_);
            if (!passes_.continues(values_.size()))
                running_ = {Accumulator(term_.aggregate)};
        }
    }

    void conclude(const Total& total)
    {
        values_.push_back(total.value.result());
        if (precision_)
            errors_.push_back(total.error.of(term_.aggregate, values_.back(), *precision_));
        inexact_ |= total.inexact;
    }

    const Term& term_;
    const Precision* precision_;
    Passes passes_;
    Total running_;
    Numbers values_;
    Reals errors_;
    bool inexact_ = false;
};

} // namespace

Column evaluateAggregate(const Term& term, const Frame& frame)
{
    return Aggregation(term, frame, nullptr).run().values;
}

Rounded evaluateAggregate(const Term& term, const Frame& frame, const Precision& precision)
{
    return Aggregation(term, frame, &precision).run();
}

Number evaluateAggregate(const Term& term)
{
    const Frame frame = withOwners(Frame(1));
    const Run whole = rangesOf(term.operands[1], frame).front();
    const Tasks tasks(whole.count, loopsWithin(term, 1));
    std::vector parts(tasks.count(), Accumulator(term.aggregate));
    tasks.run([&](std::size_t task, std::size_t first, std::size_t count) {
        Accumulator part(term.aggregate);
        visitPasses(term, frame, {whole.part(first, count)}, [&](const Frame& block) {
            part.add(evaluateBlock(term.operands[0], block), 0, block.size());
        });
        parts[task] = part;
    });
    Accumulator total(term.aggregate);
    for (const Accumulator& part : parts)
        total.add(part);
    return total.result();
}

} // namespace kernelpad::expr
