#pragma once

#include <kernelpad/ops/tuner.h>

#include <bit>

namespace kernelpad::detail {

/// The values of one tuning parameter with which an operation works.
struct TunableLimits {
    std::int64_t least = 1;
    std::int64_t most = 1;
    bool powerOfTwo = false;
};

/// Adds a condition to the request's `allows`. It is asked only if the earlier ones hold.
inline void addRule(TuningRequest& request, std::function<bool(const Tuning&)> rule)
{
    request.allows = [earlier = request.allows, rule = std::move(rule)](const Tuning& tuning) {
        return (!earlier || earlier(tuning)) && rule(tuning);
    };
}

/// The local memory that every device of the context has, in bytes.
inline std::size_t localMemoryOf(const Context& context)
{
    std::size_t bytes = SIZE_MAX;
    for (const Device& device : context.devices())
        bytes = std::min<std::size_t>(bytes, device.info().localMemSize);
    // OpenCL promises this much, and a driver that fails the query seems to have none.
    return std::max<std::size_t>(bytes, 16 << 10);
}

/// Adds one parameter to the request's `defaults`, `space` and `allows`. If `tried` is empty, the
/// search keeps the default.
inline void addTunable(TuningRequest& request, const std::string& name, std::int64_t byDefault,
                       const std::vector<std::int64_t>& tried, TunableLimits limits)
{
    request.defaults[name] = byDefault;
    if (!tried.empty())
        request.space[name] = tried;
    addRule(request, [name, limits](const Tuning& tuning) {
        return isWithin(tuning, name, limits.least, limits.most) &&
               (!limits.powerOfTwo ||
                std::has_single_bit(static_cast<std::uint64_t>(tuning.at(name))));
    });
}

} // namespace kernelpad::detail
