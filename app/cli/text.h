#pragma once

#include <kernelpad/runner/run.h>

namespace kernelpad::cli {

/// "min 0, max 2.00, mean 1.00, norm 258", with the counts of NaN and infinity if there are any.
std::string describeSummary(const ArrayValues& values);

/// The kernels' output, the times, the arrays and the checks that held.
std::string describeRun(const RunOutcome& outcome, const Notebook& notebook);

/// "64,64" or "64x64" as sizes. Throws a Usage error that names the flag.
Shape parseSizes(std::string_view flag, std::string text);

/// For --save, before the work, which may be long. Throws a Usage error.
void requireWritableFormat(const std::filesystem::path& path);

} // namespace kernelpad::cli
