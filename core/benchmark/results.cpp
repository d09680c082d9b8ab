#include <kernelpad/benchmark/catalogue.h>
#include <kernelpad/benchmark/results.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_summary.h>

#include <QDateTime>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace kernelpad {

BenchDevice benchDeviceOf(const DeviceInfo& device)
{
    return {device.name, device.platform, device.driverVersion, device.computeUnits};
}

const BenchResult* BenchRun::find(std::string_view test) const
{
    return findBy(results, test, &BenchResult::test);
}

const BenchPoint* headlineOf(const BenchRun& run, std::string_view test)
{
    const BenchResult* result = run.find(test);
    if (!result || result->status != BenchResult::Status::Measured || result->points.empty())
        return nullptr;
    switch (benchTest(test).headline) {
    case BenchTest::Headline::Best:
        return &*std::ranges::max_element(result->points, {}, &BenchPoint::value);
    case BenchTest::Headline::First:
        return &result->points.front();
    case BenchTest::Headline::Last:
        return &result->points.back();
    case BenchTest::Headline::None:
        break;
    }
    return nullptr;
}

std::string sizeName(std::size_t bytes)
{
    const int step = std::min(static_cast<int>(std::bit_width(bytes | 1) - 1) / 10, 3);
    return fmt::format("{} {}", bytes >> (10 * step), std::array{"B", "KiB", "MiB", "GiB"}[step]);
}

std::string titleOf(const BenchPoint& point)
{
    std::string title = point.label + (point.series.empty() ? "" : ", " + point.series);
    if (point.label == "driver-copy" && point.shape.size() == 1) // its length is in bytes
        return title + ' ' + formatBytes(point.shape[0]);
    for (std::size_t axis = 0; axis < point.shape.size(); ++axis)
        title += fmt::format("{}{}", axis == 0 ? " " : " × ", point.shape[axis]);
    return title;
}

std::string describeSpread(double spread)
{
    return fmt::format("± {:.{}f} %", 100 * spread, spread < 0.00095 ? 2 : spread < 0.0995 ? 1 : 0);
}

std::string describeFigure(const BenchPoint& point, std::string_view unit)
{
    return fmt::format("{} {} {}", formatFigure(point.value), unit, describeSpread(point.spread));
}

std::string describeDate(const BenchRun& run)
{
    return QDateTime::fromString(QString::fromStdString(run.date), Qt::ISODate)
        .toLocalTime()
        .toString(u"yyyy-MM-dd HH:mm")
        .toStdString();
}

std::string describeScope(const BenchRun& run)
{
    const auto count =
        static_cast<std::size_t>(std::ranges::count_if(run.results, [](const BenchResult& result) {
            return result.test != operationsTest &&
                   result.status != BenchResult::Status::Unfinished;
        }));
    std::string tests =
        count == deviceTestNames().size() ? "All tests" : formatCount(count, "test");
    if (!run.find(operationsTest))
        return tests;
    return count == 0 ? "Operations" : tests + " and operations";
}

std::string describeStatus(const BenchResult& result)
{
    if (result.status == BenchResult::Status::Unsupported)
        return "Not supported. " + result.reason;
    return (result.status == BenchResult::Status::Failed ? "Failed. " : "") + result.reason;
}

std::string titleOf(const BenchRun& run)
{
    return fmt::format("{} ({})", deviceTitle(run.device.name),
                       run.isShipped() ? "shipped" : describeDate(run));
}

} // namespace kernelpad
