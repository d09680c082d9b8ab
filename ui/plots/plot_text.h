#pragma once

#include <kernelpad/ui/plots/scene.h>

// The words and numbers that the views share.

namespace kernelpad::ui {

QString viewName(View view);
/// What the view shows, for the tool tip of its button.
QString purposeOf(View view);
/// "before", "after" or "difference". With `showsExpected`, the first two are "expected" and
/// "actual".
QString roleName(Role role, bool showsExpected = false);
QString partName(Part part);

/// What a legend calls one role of the scene; just the array's name if it has no other.
QString seriesName(const Scene& scene, Role role);

/// The heading that the column had in its table, if it had one.
std::optional<QString> columnHeading(const PlotItem& item, std::size_t column);

/// "3, 4"
QString indexText(std::size_t flatIndex, const Shape& shape);
/// Reads a flat index, or one number for each axis. Throws an Input error that says what fits.
std::size_t parseIndex(const QString& text, const Shape& shape);

/// An element's exact value, or "unwritten".
QString valueText(const PlotItem& item, Role role, std::size_t flatIndex);
/// The read-out for a cell: its index, and a line for each role. On a map that is all its channels.
QString describeCell(const Scene& scene, const Cell& cell);

} // namespace kernelpad::ui
