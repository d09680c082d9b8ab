#include <kernelpad/expr/evaluate.h>
#include <kernelpad/expr/internal/messages.h>
#include <kernelpad/expr/internal/term.h>

namespace kernelpad::expr {

Value evaluate(const Expression& expression, const Scope& scope, std::uint64_t seed)
{
    try {
        return toValue(bindTerm(expression.root(), scope, {.seed = seed}).constant);
    } catch (const Fault& fault) {
        throw evaluationError(expression.text(), {}, fault.what());
    }
}

} // namespace kernelpad::expr
