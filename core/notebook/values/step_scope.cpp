#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/notebook/values/step_scope.h>

namespace kernelpad {

void StepScope::define(const std::string& name, std::size_t value)
{
    numbers_[name] = static_cast<std::int64_t>(value);
}

expr::Value StepScope::evaluate(const std::string& text) const
{
    return workspace_->evaluate(text, *this);
}

std::size_t StepScope::size(const std::string& text, std::string_view what) const
{
    return expr::toSize(evaluate(text), what);
}

void StepScope::checkNames(const std::string& text, bool perElement) const
{
    const expr::Names& used = workspace_->parse(text).names();
    for (const std::string& name : used.plain)
        if (!shape(name) && !(perElement && expr::isElementIndex(name)))
            evaluate(name);
    for (const std::string& name : used.facts)
        workspace_->definition(name);
    for (const std::string& name : used.before)
        if (workspace_->definition(name).isOutput())
            workspace_->array(name, true); // says why it has none
}

std::optional<expr::Value> StepScope::number(const std::string& name) const
{
    if (const auto found = numbers_.find(name); found != numbers_.end())
        return found->second;
    std::optional<expr::Value> value = workspace_->number(name);
    if (!value && (name == "local0" || name == "local1" || name == "local2"))
        throw inputError("'{}' has a value only in a step whose local size has that dimension.",
                         name);
    return value;
}

std::optional<Shape> StepScope::shape(const std::string& name) const
{
    return workspace_->shape(name);
}

Array StepScope::array(const std::string& name, bool before) const
{
    if (before)
        return workspace_->array(name, true);
    if (!current_)
        throw NeedsRun();
    return current_(workspace_->definition(name));
}

std::vector<std::string> StepScope::names() const
{
    std::vector<std::string> all = workspace_->names();
    for (const auto& entry : numbers_)
        all.push_back(entry.first);
    return all;
}

bool attempt(std::vector<Problem>& problems, const Place& place,
             const std::function<void()>& action)
{
    try {
        action();
        return true;
    } catch (const Error& error) {
        addProblem(problems, problemFrom(error, place));
        return false;
    } catch (const NeedsRun&) {
        return false;
    }
}

} // namespace kernelpad
