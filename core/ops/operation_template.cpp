#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/operation_template.h>

namespace kernelpad {
namespace {

/// Variants that differ only in values that the host uses get the same program, and so the driver's
/// cache answers for all but the first.
ProgramSource withDefines(ProgramSource source, const Tuning& tuning)
{
    const AssembledSource assembled = assemble(source);
    const std::string text = assembled.text + assembled.options;
    for (const auto& [name, value] : tuning)
        if (text.find(name) != std::string::npos)
            source.defines.push_back({name, std::to_string(value)});
    return source;
}

} // namespace

OperationTemplate::OperationTemplate(const Context& context, ProgramSource source,
                                     const TuningRequest& request, const Tuner& tuner)
    : name_(request.operation), tuning_(tuner.choose(context, request)),
      parameters_(request.arguments), program_(context, withDefines(std::move(source), tuning_))
{
    for (const auto& [name, value] : tuning_)
        parameters_[name] = std::to_string(value);
}

std::size_t OperationTemplate::tuned(std::string_view name) const
{
    const auto found = tuning_.find(name);
    if (found == tuning_.end())
        throw argumentError(
            "Operation '{}' has no tuning value '{}'. Add it to the defaults of its TuningRequest.",
            name_, name);
    if (found->second < 0)
        throw argumentError("The tuning value '{}' of operation '{}' is a size, so it can't be {}.",
                            name, name_, found->second);
    return static_cast<std::size_t>(found->second);
}

} // namespace kernelpad
