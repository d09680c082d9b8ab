#include <kernelpad/expr/internal/loop_plan.h>

namespace kernelpad::expr {
namespace {

/// A few megabytes.
constexpr std::size_t maxCheckpoints = 8192;

/// Whether it is made of variables and integers, by operations that give integers.
bool isIndexArithmetic(const Term& term)
{
    if (term.kind == Term::Kind::Constant)
        return std::holds_alternative<Wide>(term.constant) && term.error == 0 && !term.inexact;
    if (term.kind != Term::Kind::Operation)
        return term.kind == Term::Kind::Variable;
    const Op op = term.operation->op;
    return op <= Op::RoundUp && op != Op::Divide && op != Op::Power &&
           std::ranges::all_of(term.operands, isIndexArithmetic);
}

void collectInputs(const Term& term, Slots outer, std::vector<Term>& inputs)
{
    if ((term.uses & outer) == 0)
        return;
    if ((term.uses & ~outer) == 0 && isIndexArithmetic(term)) {
        inputs.push_back(term);
        return;
    }
    for (const Term& operand : term.operands)
        collectInputs(operand, outer, inputs);
}

} // namespace

std::size_t Checkpoints::resume(Integers key, std::size_t count, Total& total) const
{
    const std::pair wanted(std::move(key), count);
    const std::scoped_lock lock(mutex_);
    auto found = totals_.upper_bound(wanted);
    if (found == totals_.begin() || (--found)->first.first != wanted.first)
        return 0;
    total = found->second;
    return found->first.second;
}

void Checkpoints::save(Integers key, std::size_t count, const Total& total)
{
    const std::scoped_lock lock(mutex_);
    // Dropping every second one leaves a checkpoint close behind each thread.
    if (totals_.size() == maxCheckpoints)
        for (auto each = totals_.begin(); each != totals_.end();)
            each = std::next(totals_.erase(each));
    totals_.try_emplace({std::move(key), count}, total);
}

LoopPlan::LoopPlan(const Term& aggregate, std::shared_ptr<WorkBudget> sharedBudget)
    : budget(std::move(sharedBudget)), product(Product::recognise(aggregate))
{
    collectInputs(aggregate.operands[0], aggregate.uses, inputs);
    for (const Term& clause : std::span(aggregate.operands).subspan(2))
        collectInputs(clause, aggregate.uses, inputs);
}

} // namespace kernelpad::expr
