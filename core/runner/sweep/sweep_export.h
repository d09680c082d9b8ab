#pragma once

#include <kernelpad/runner/sweep/sweep_result.h>

// A sweep's trials for other programs. `notebook` is the one that was swept, with its variants.

namespace kernelpad {

/// The variant's own parameters and the trial's values. Where it has values for several steps,
/// their names start with the step's: "blur.local0".
std::vector<Definition> settingsOf(const SweepTrial& trial, const Notebook& notebook);

std::vector<SweepTrial> inOrderOfSpace(std::vector<SweepTrial> trials);

/// A row for each trial.
std::string sweepAsCsv(const SweepResult& result, const Notebook& notebook);
/// The T4 results format 1.0.0, as Kernel Tuner writes it.
std::string sweepAsT4(const SweepResult& result, const Notebook& notebook);

/// Throws a Usage error unless the name ends in .csv or .json, and no array is read from the file.
/// The notebook's paths start at `folder`.
void requireSweepExport(const std::filesystem::path& file, const Notebook& notebook,
                        const std::filesystem::path& folder);
/// Writes CSV or T4, going by the name. Throws as `requireSweepExport` does, or an Input error.
void exportSweep(const std::filesystem::path& file, const SweepResult& result,
                 const Notebook& notebook, const std::filesystem::path& folder);

} // namespace kernelpad
