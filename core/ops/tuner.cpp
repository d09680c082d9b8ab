#include <kernelpad/model/error.h>
#include <kernelpad/model/text.h>
#include <kernelpad/ops/tuner.h>

#include <fmt/core.h>

namespace kernelpad {

Tuner::Tuner(Tuning values)
    : function_([given = std::move(values)](const Context&, const TuningRequest&) { return given; })
{
}

Tuner Tuner::forced()
{
    return Tuner([](const Context& context, const TuningRequest& request) {
        return request.search ? request.search(context) : Tuning();
    });
}

Tuning Tuner::choose(const Context& context, const TuningRequest& request) const
{
    Tuning chosen = request.defaults;
    if (!function_)
        return chosen;
    std::vector<std::string> names;
    for (const auto& entry : chosen)
        names.push_back(entry.first);
    for (const auto& [name, value] : function_(context, request)) {
        if (!chosen.contains(name))
            throw Error(ErrorKind::Argument,
                        fmt::format("Operation '{}' has no tuning value '{}'. It has {}.",
                                    request.operation, name,
                                    names.empty() ? "none" : joinWords(names)));
        chosen[name] = value;
    }
    return chosen;
}

} // namespace kernelpad
