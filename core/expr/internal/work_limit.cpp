// The estimate follows a few blocks down through the loops. At each loop it counts the passes of
// the block, and goes on with one block of those passes, which stands for the others. What it can't
// tell cheaply counts as nothing, and is left to WorkBudget.

#include <kernelpad/expr/internal/block.h>
#include <kernelpad/expr/internal/loop_plan.h>
#include <kernelpad/expr/internal/passes.h>
#include <kernelpad/expr/internal/random.h>
#include <kernelpad/expr/internal/work_limit.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

#include <numeric>

namespace kernelpad::expr {
namespace {

constexpr std::size_t workSamples = 16;

[[noreturn]] void refuseWork(std::string_view passes)
{
    throw Fault(fmt::format("Its loops take {} passes in all, and the limit is {}. A Python "
                            "function can do this work: write python = \"NAME\" in place of equals "
                            "or init.",
                            passes, formatCount(maxPasses)));
}

/// One sample of the estimate. Each function returns the passes for `weight` blocks like the frame.
class WorkSample {
public:
    explicit WorkSample(std::size_t number) : number_(number) {}

    /// Where the sample's block starts among `count` items. The samples spread evenly over them.
    std::size_t pickBlock(std::size_t count)
    {
        const std::size_t part = (number_ + 5 * picks_) % workSamples;
        const double place = static_cast<double>(part) + unitFraction(splitMix(number_, picks_++));
        const std::size_t starts = count - std::min(count, blockSize);
        return static_cast<std::size_t>(place / workSamples * static_cast<double>(starts));
    }

    double ofTerm(const Term& term, const Frame& frame, double weight)
    {
        if (!term.loops || frame.size() == 0)
            return 0;
        if (term.kind == Term::Kind::Aggregate)
            return ofAggregate(term, frame, weight);
        if (term.kind == Term::Kind::And || term.kind == Term::Kind::Or ||
            term.kind == Term::Kind::Conditional)
            return ofChoice(term, frame, weight);
        double passes = 0;
        for (const Term& operand : term.operands)
            passes += ofTerm(operand, frame, weight);
        return passes;
    }

private:
    double ofChoice(const Term& term, const Frame& frame, double weight)
    {
        if (term.operands[0].loops)
            return ofTerm(term.operands[0], frame, weight);
        const auto [yes, no] = splitByTruth(evaluateBlock(term.operands[0], frame));
        double passes = 0;
        if (term.kind != Term::Kind::Or)
            passes += ofTerm(term.operands[1], frame.select(yes), weight);
        if (term.kind != Term::Kind::And)
            passes += ofTerm(term.operands.back(), frame.select(no), weight);
        return passes;
    }

    double ofAggregate(const Term& term, const Frame& frame, double weight)
    {
        if (term.operands[1].loops)
            return ofTerm(term.operands[1], frame, weight);
        const Passes passes(term, frame);
        if (passes.suitsProduct())
            return weight * static_cast<double>(passCount(passes.ranges())) / productsPerPass;
        const std::vector<Run> runs = passes.newPasses();
        // The first result may continue one of an earlier block, so its passes count only once.
        const std::size_t once = passes.hasKeys() ? runs.front().count : 0;
        return ofRuns(term, 1, passes.outer(), runs,
                      weight * static_cast<double>(passCount(runs) - once) +
                          static_cast<double>(once));
    }

    double ofClause(const Term& term, std::size_t clause, const Frame& frame, double weight)
    {
        if (clause == term.operands.size() || frame.size() == 0)
            return ofTerm(term.operands[0], frame, weight);
        const Term& next = term.operands[clause];
        if (next.loops)
            return ofTerm(next, frame, weight);
        if (next.kind == Term::Kind::If)
            return ofClause(
                term, clause + 1,
                frame.select(splitByTruth(evaluateBlock(next.operands[0], frame)).first), weight);
        const std::vector<Run> runs = rangesOf(next, frame);
        return ofRuns(term, clause, frame, runs, weight * static_cast<double>(passCount(runs)));
    }

    /// The runs stand for this many `passes` of the clause.
    double ofRuns(const Term& term, std::size_t clause, const Frame& frame,
                  const std::vector<Run>& runs, double passes)
    {
        if (passes == 0 || !loopsWithin(term, clause))
            return passes;
        std::vector<Run> block;
        std::size_t skip = pickBlock(passCount(runs));
        std::size_t room = blockSize;
        for (const Run& run : runs) {
            const std::size_t skipped = std::min(skip, run.count);
            block.push_back(run.part(skipped, std::min(run.count - skipped, room)));
            skip -= skipped;
            room -= block.back().count;
        }
        const Frame inner = innerFrame(frame, term.operands[clause].slot, block);
        return passes +
               ofClause(term, clause + 1, inner, passes / static_cast<double>(inner.size()));
    }

    std::size_t number_;
    std::size_t picks_ = 0;
};

} // namespace

void WorkBudget::spend(std::size_t passes)
{
    if (spent_.fetch_add(passes, std::memory_order_relaxed) + passes > maxPasses)
        refuseWork("too many");
}

void refuseLongWork(const Term& term, std::size_t elements,
                    const std::function<Frame(std::size_t first, std::size_t count)>& blockAt)
{
    const std::size_t count = std::min(elements, blockSize);
    std::array<double, workSamples> estimates{};
    for (std::size_t number = 0; number < workSamples && count > 0; ++number) {
        WorkSample sample(number);
        try {
            const Frame frame = blockAt(sample.pickBlock(elements), count);
            estimates.at(number) = sample.ofTerm(
                term, frame, static_cast<double>(elements) / static_cast<double>(count));
        } catch (const std::exception&) {
            continue; // the evaluation reports it, with its element
        }
    }
    // The largest is left out, or one element with a long loop would stand for many.
    std::ranges::sort(estimates);
    const double passes =
        std::accumulate(estimates.begin(), estimates.end() - 1, 0.0) / (workSamples - 1);
    if (passes > maxPasses)
        refuseWork(fmt::format("about {:.2g}", passes));
}

} // namespace kernelpad::expr
