#pragma once

#include <kernelpad/benchmark/results.h>

#include <filesystem>
#include <span>

// One run, or several side by side, for people and spreadsheets.

namespace kernelpad {

/// For a terminal.
std::string benchText(std::span<const BenchRun> runs);
/// A row for each figure, and for each test that has none.
std::string benchCsv(std::span<const BenchRun> runs);
/// One page with charts, which needs no other file and runs no script.
std::string benchHtml(std::span<const BenchRun> runs);

/// Throws a Usage error unless the name ends in .json, .csv or .html.
void requireBenchFormat(const std::filesystem::path& file);
/// In the format of the name's extension.
void exportBenchRuns(const std::filesystem::path& file, std::span<const BenchRun> runs);

} // namespace kernelpad
