#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/ops/autotune.h>
#include <kernelpad/ops/tuner.h>

namespace kernelpad {
namespace {

TuningKey keyOf(const Context& context, const TuningRequest& request)
{
    const DeviceInfo& device = context.device().info();
    return {device.name,     device.platform,   device.driverVersion, request.operation,
            request.version, request.arguments, request.shapeClass};
}

bool canSearch(const TuningRequest& request)
{
    return request.search || !request.space.empty();
}

Tuning withDefaults(Tuning values, const TuningRequest& request)
{
    values.insert(request.defaults.begin(), request.defaults.end());
    return values;
}

/// An entry that no search of this request could have found is stale or damaged.
std::optional<Tuning> recall(const TuningCache& cache, const Context& context,
                             const TuningRequest& request)
{
    const std::optional<Tuning> found =
        canSearch(request) ? cache.find(keyOf(context, request)) : std::nullopt;
    if (!found)
        return std::nullopt;
    for (const auto& [name, value] : *found) {
        if (!request.defaults.contains(name))
            return std::nullopt;
        const auto tried = request.space.find(name);
        const bool inSpace =
            tried != request.space.end() && std::ranges::count(tried->second, value) > 0;
        if (!request.search && !inSpace && value != request.defaults.at(name))
            return std::nullopt;
    }
    Tuning values = withDefaults(*found, request);
    if (request.allows && !request.allows(values))
        return std::nullopt;
    return values;
}

Tuning search(const Context& context, const TuningRequest& request, const TuningOptions& options)
{
    if (!canSearch(request))
        return {};
    return request.search ? request.search(context) : autotune(context, request, options);
}

Tuning searchAndSave(const TuningCache& cache, const Context& context, const TuningRequest& request,
                     const TuningOptions& options)
{
    if (!canSearch(request))
        return {};
    Tuning best = withDefaults(search(context, request, options), request);
    try {
        cache.store(keyOf(context, request), best);
    } catch (const Error& error) {
        if (options.saveFailed)
            options.saveFailed(error);
    }
    return best;
}

} // namespace

Tuner::Tuner() : Tuner(cached(TuningCache())) {}

Tuner::Tuner(Tuning values)
    : function_([given = std::move(values)](const Context&, const TuningRequest&) { return given; })
{
}

Tuner Tuner::cached(const TuningCache& cache)
{
    return Tuner([cache](const Context& context, const TuningRequest& request) {
        return recall(cache, context, request).value_or(Tuning());
    });
}

Tuner Tuner::searching(const TuningOptions& options, const TuningCache& cache)
{
    return Tuner([options, cache](const Context& context, const TuningRequest& request) {
        const std::optional<Tuning> known = recall(cache, context, request);
        return known ? *known : searchAndSave(cache, context, request, options);
    });
}

Tuner Tuner::refreshing(const TuningOptions& options, const TuningCache& cache)
{
    return Tuner([options, cache](const Context& context, const TuningRequest& request) {
        return searchAndSave(cache, context, request, options);
    });
}

Tuner Tuner::forced(const TuningOptions& options)
{
    return Tuner([options](const Context& context, const TuningRequest& request) {
        return search(context, request, options);
    });
}

Tuner Tuner::withoutProof() const
{
    Tuner copy = *this;
    copy.wantsProof_ = false;
    return copy;
}

Tuning Tuner::choose(const Context& context, const TuningRequest& request) const
{
    Tuning chosen = request.defaults;
    if (!function_)
        return chosen;
    const std::vector<std::string> names =
        listOf(chosen, [](const auto& entry) { return entry.first; });
    for (const auto& [name, value] : function_(context, request)) {
        if (!chosen.contains(name))
            throw argumentError("Operation '{}' has no tuning value '{}'. It has {}.",
                                request.operation, name, names.empty() ? "none" : joinWords(names));
        chosen[name] = value;
    }
    if (chosen != request.defaults && request.allows && !request.allows(chosen))
        throw argumentError("Operation '{}' can't work with {} on {}. Its defaults are {}.",
                            request.operation, formatTuning(chosen), context.device().name(),
                            formatTuning(request.defaults));
    return chosen;
}

} // namespace kernelpad
