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

/// Adds one parameter to the request's `defaults`, `space` and `allows`. If `tried` is empty, the
/// search keeps the default.
inline void addTunable(TuningRequest& request, const std::string& name, std::int64_t byDefault,
                       const std::vector<std::int64_t>& tried, TunableLimits limits)
{
    request.defaults[name] = byDefault;
    if (!tried.empty())
        request.space[name] = tried;
    request.allows = [name, limits, allowsOthers = request.allows](const Tuning& tuning) {
        const auto value = static_cast<std::uint64_t>(tuning.at(name));
        return isWithin(tuning, name, limits.least, limits.most) &&
               (!limits.powerOfTwo || std::has_single_bit(value)) &&
               (!allowsOthers || allowsOthers(tuning));
    };
}

} // namespace kernelpad::detail
