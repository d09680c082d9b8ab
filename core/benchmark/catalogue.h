#pragma once

#include <span>
#include <string>
#include <vector>

namespace kernelpad {

/// One test of the device benchmark, which makes one chart.
struct BenchTest {
    enum class Headline { Best, First, Last, None };

    std::string_view name; ///< in JSON and on the command line
    std::string_view title;
    std::string_view group;
    std::string_view unit;
    Headline headline = Headline::Best; ///< which of its points stands for it
    std::string_view axis = {};         ///< what a curve runs along; empty for bars
    std::string_view kernels = {};      ///< the built-in file that it runs
    std::string_view meaning;           ///< two sentences on what it means for writing kernels
};

/// The test of the built-in operations, which runs only on request.
inline constexpr std::string_view operationsTest = "operations";

/// In the order in which they run and are shown.
std::span<const BenchTest> benchTests();
/// Throws a Usage error that lists the tests if none has this name.
const BenchTest& benchTest(std::string_view name);
/// All but the operations.
std::vector<std::string> deviceTestNames();
/// The few whose headline figures sum a device up.
std::vector<std::string> headlineTestNames();

} // namespace kernelpad
