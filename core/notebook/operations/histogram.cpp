#include <kernelpad/notebook/operations/parts.h>
#include <kernelpad/notebook/problem.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad {

namespace {

void verifyBins(const OperationLaunch& launch)
{
    if (launch.option<std::size_t>("bins") == 0)
        refuseArgument("A histogram needs at least one bin.");
}

/// Tests both ends. It is the `verify` of `high`, which is read after `low`.
void verifyRange(const OperationLaunch& launch)
{
    if (!launch.options.contains("low"))
        return;
    const double low = launch.option<double>("low");
    const double high = launch.option<double>("high");
    if ((std::isnan(low) || std::isnan(high)) && launch.src().dtype != DType::UInt8)
        refuseArgument(
            fmt::format("'histogram' needs the options low and high for {}: the lower edge of the "
                        "first bin, and the upper edge of the last.",
                        dtypeName(launch.src().dtype)));
    const double from = std::isnan(low) ? 0 : low;
    const double to = std::isnan(high) ? 256 : high;
    if (from >= to || !std::isfinite(to - from))
        refuseArgument(fmt::format(
            "The bins can't reach from {} to {}. Give finite numbers with low < high.", from, to));
}

PlainKernel plainHistogram(const OperationCall& call)
{
    const auto edge = [&](const char* name, const char* otherwise) {
        const std::string text = call.option(name);
        return PlainKernel::Number{name, text.empty() ? otherwise : text, DType::Float64};
    };
    return {fmt::format("{}#define Edge {}\n", defineElement(call.src.dtype),
                        call.src.dtype == DType::Float32 ? "float" : "double"),
            {"64"},
            {{"size", call.size()},
             {"bins", call.option("bins")},
             edge("low", "0"),
             edge("high", "256")},
            {"64"}};
}

} // namespace

OperationInfo describeHistogram()
{
    using enum OperandInfo::Use;
    using enum DType;
    const OperandInfo dest{
        "dest", Write, "The result: a uint32 count for each bin.",
        [](const OperationCall& call) { return std::vector{call.option("bins")}; },
        [](const OperationCall&) { return UInt32; }};
    const OptionInfo bins{.name = "bins",
                          .label = "Bins",
                          .kind = OptionInfo::Kind::Count,
                          .fallback = "256",
                          .help = "How many bins there are, all of the same width.",
                          .verify = verifyBins};
    const OptionInfo low{
        .name = "low",
        .label = "Low",
        .kind = OptionInfo::Kind::Number,
        .help = "The lower edge of the first bin. For uint8 it is 0 unless given.",
        .starter = [](DType src) -> std::string { return src == UInt8 ? "" : "0"; }};
    const OptionInfo high{
        .name = "high",
        .label = "High",
        .kind = OptionInfo::Kind::Number,
        .help =
            "The upper edge of the last bin, which counts too. For uint8 it is 256 unless given.",
        .verify = verifyRange,
        .starter = [](DType src) -> std::string {
            return src == UInt8 ? "" : isInteger(src) ? "256" : "1";
        }};
    const auto guesses = [](DType src, std::size_t size) {
        const std::string count = std::to_string(size);
        std::vector<OptionGuess> all;
        for (const std::string& end : {count, std::string(isInteger(src) ? "256" : "1")})
            all.push_back({{"bins", count}, {"low", "0"}, {"high", end}});
        return all;
    };
    return {.name = "histogram",
            .title = "Histogram",
            .summary = "Counts how many elements fall in each bin.",
            .args = {{"src", Read, "The elements, in any shape."}, dest},
            .options = {bins, low, high},
            .dtypes = {Bool, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float32,
                       Float64},
            .plainKernel = plainHistogram,
            .guesses = guesses};
}

} // namespace kernelpad
