#pragma once

#include <kernelpad/model/arrays/array.h>
#include <kernelpad/model/arrays/summary.h>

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
    /// Bool arrays of the same shape: true where `after` still holds poison, and where it fails a
    /// check. Each is absent if it would be false throughout.
    std::optional<Array> unwritten;
    std::optional<Array> failed;
    std::size_t failedCount = 0;
    std::optional<std::size_t> firstMismatch;
    std::optional<std::size_t> worstMismatch;
    /// An edit has made these values out of date.
    bool stale = false;
    /// Headings, which count if there is one for each column of a 2-D array.
    std::vector<std::string> columnNames;
    /// What the checks that fail expect of it.
    std::optional<Array> expected;
    /// True if `before` holds the expected values, in place of those before the run.
    bool showsExpected = false;

    /// Where the values come from. The debugger can explain only the elements of a run.
    enum class Origin { Run, Frame, Answer };
    Origin origin = Origin::Run;

    /// The values to plot `after` against, in place of their index.
    struct Against {
        QString yName;
        QString xName;
        Array values;
    };
    std::optional<Against> against;

    bool hasValues() const { return before || after; }
    bool isUnwritten(std::size_t index) const { return isSet(unwritten, index); }
    bool fails(std::size_t index) const { return isSet(failed, index); }

private:
    static bool isSet(const std::optional<Array>& mask, std::size_t index)
    {
        return mask && mask->bytes()[index] != std::byte{0};
    }
};

/// Whether a plot of one would look the same as a plot of the other. It reads no element.
bool areDrawnAlike(const PlotItem& first, const PlotItem& second);

/// Ranks the items for the plot's default: first one that failed a check, then one that was
/// written.
int interestOf(const PlotItem& item);

} // namespace kernelpad::ui
