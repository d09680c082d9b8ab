#pragma once

#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/devices/device_info.h>

namespace kernelpad {

/// One bar, or one point of a curve.
struct BenchPoint {
    std::string label;  ///< "float4", "64 KiB", "transpose"
    std::string series; ///< which curve, where a test has several: "pinned"
    double x = 0;       ///< where on its curve
    double value = 0;   ///< the median, in the test's unit
    double spread = 0;  ///< as Estimate::spread
    double seconds = 0; ///< of one launch or transfer
    bool hostClock = false;
    Shape shape;            ///< of a built-in operation's input
    double shareOfCopy = 0; ///< a built-in operation's rate over that of the driver's copy
    double gigaflops = 0;   ///< GFLOP/s, for a built-in operation that arithmetic limits

    bool operator==(const BenchPoint&) const = default;
};

/// What one test gave.
struct BenchResult {
    enum class Status { Unfinished, Measured, Unsupported, Failed };

    std::string test; ///< a name in the catalogue
    Status status = Status::Unfinished;
    std::string reason; ///< why it is unsupported or failed, or its figures are in doubt
    std::vector<BenchPoint> points;

    bool operator==(const BenchResult&) const = default;
};

/// What tells one device from another, on any computer and at any date.
struct BenchDevice {
    std::string name;
    std::string platform;
    std::string driver;
    std::uint64_t computeUnits = 0;

    bool operator==(const BenchDevice&) const = default;
};

BenchDevice benchDeviceOf(const DeviceInfo& device);

/// The tests of one device at one time.
struct BenchRun {
    /// Above zero in the history, below zero for a shipped run, and otherwise zero.
    std::int64_t id = 0;
    BenchDevice device;
    std::string date;   ///< in UTC: "2026-12-25T17:20:00Z"
    double seconds = 0; ///< by the wall's clock
    std::vector<BenchResult> results;

    /// Null if the run doesn't have this test.
    const BenchResult* find(std::string_view test) const;
    bool isShipped() const { return id < 0; }
    bool operator==(const BenchRun&) const = default;
};

/// The figure that stands for a whole test, as its catalogue entry says. Null if the run didn't
/// finish the test, or the test has none.
const BenchPoint* headlineOf(const BenchRun& run, std::string_view test);

/// "64 KiB", for a power of two.
std::string sizeName(std::size_t bytes);
/// "float4", "64 KiB, pinned", "transpose 8192 × 8192"
std::string titleOf(const BenchPoint& point);
/// "64,500 GFLOP/s ± 0.1 %"
std::string describeFigure(const BenchPoint& point, std::string_view unit);
/// "± 0.1 %"
std::string describeSpread(double spread);
/// "2026-12-25 18:20", in local time.
std::string describeDate(const BenchRun& run);
/// "All tests", "Operations", "3 tests"
std::string describeScope(const BenchRun& run);
/// Why a result has no figures, not all of them, or doubtful ones; otherwise empty.
std::string describeStatus(const BenchResult& result);
/// The device and the date, for a legend.
std::string titleOf(const BenchRun& run);

} // namespace kernelpad
