#pragma once

#include <kernelpad/model/array.h>
#include <kernelpad/model/summary.h>

#include <QString>

#include <optional>
#include <vector>

namespace kernelpad::ui {

/// One array of the notebook, as the plots show it.
///
/// An input that has not been run has only `before`, and an output has only `after`. Where both
/// share their elements, no kernel wrote the array and it is drawn once.
struct PlotItem {
    QString name;
    std::optional<Array> before;
    std::optional<Array> after;
    ArraySummary beforeSummary;
    ArraySummary afterSummary;
    /// Flat indices at which a check failed, in any order; about 10,000 at most.
    std::vector<std::size_t> mismatches;
    bool mismatchesAreSample = false; ///< of more
    std::optional<std::size_t> firstMismatch;
    std::optional<std::size_t> worstMismatch;
    /// An edit has made these values out of date.
    bool stale = false;
    /// Headings, which count if there is one for each column of a 2-D array.
    std::vector<std::string> columnNames;
};

} // namespace kernelpad::ui
