#pragma once

#include <kernelpad/benchmark/results.h>

#include <QJsonObject>

#include <filesystem>
#include <span>

// Runs as JSON: what `bench --json` prints, what is exported, shipped and kept in the history.

namespace kernelpad {

QJsonObject benchJson(const BenchRun& run);
/// A whole file: the format's version, and `runs`.
std::string benchJsonText(std::span<const BenchRun> runs);

/// The runs of such a file, or the one that `bench --json` printed. Tests that this version doesn't
/// know are left out. Throws an Input error that starts with `source`.
std::vector<BenchRun> parseBenchRuns(std::string_view text, std::string_view source);
std::vector<BenchRun> readBenchRuns(const std::filesystem::path& file);

/// The runs that come with Kernelpad, to compare with.
std::vector<BenchRun> shippedBenchRuns();

} // namespace kernelpad
