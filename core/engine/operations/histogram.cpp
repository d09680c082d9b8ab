#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/ops/built_in/histogram.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad {

MadeOperation makeHistogram(const OperationMaker& maker)
{
    const OperationLaunch& launch = maker.launch;
    HistogramOptions options{launch.option<std::size_t>("bins")};
    for (const auto& [name, edge] :
         {std::pair("low", &options.low), std::pair("high", &options.high)})
        if (!std::isnan(launch.option<double>(name)))
            *edge = launch.option<double>(name);
    const auto histogram = maker.compiled<HistogramTemplate>(
        {fmt::format("{} {} {}", options.bins, options.low, options.high)}, launch.src().dtype,
        options);
    return {std::make_shared<Histogram>(histogram, maker.queue(), launch.src().shape)};
}

} // namespace kernelpad
