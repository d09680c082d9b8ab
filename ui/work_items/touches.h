#pragma once

#include <kernelpad/trace/trace.h>

#include <QPixmap>

class QPalette;

namespace kernelpad::ui {

/// What was done to an element, or by a work-item. These are bits, which add up.
namespace touch {
inline constexpr unsigned read = 1;
inline constexpr unsigned write = 2;
inline constexpr unsigned atomic = 4;
inline constexpr unsigned outside = 8;
inline constexpr unsigned race = 16;
inline constexpr unsigned chosen = 32; ///< a selected work-item
inline constexpr unsigned any = read | write | atomic;
inline constexpr unsigned fault = outside | race;

constexpr unsigned of(AccessKind kind)
{
    return 1U << static_cast<unsigned>(kind);
}
} // namespace touch

/// One marked cell of a sheet: an element or a work-item.
struct TouchedCell {
    std::int64_t index = 0;
    unsigned touches = 0;
    const Access* last = nullptr;
};

/// In the order of their indices, and each index once.
using TouchedCells = std::vector<TouchedCell>;

QColor touchColor(unsigned touches, const QPalette& palette);

/// A read is a disc, a write a square, an atomic a diamond, an access out of bounds a cross, and a
/// race a triangle in the corner.
void paintTouch(QPainter& painter, const QRectF& cell, unsigned touches, const QPalette& palette);
/// The same mark as a picture of this size, less a `gap` on its right and below it.
QPixmap touchPixmap(unsigned touches, const QPalette& palette, double pixelRatio,
                    const QSizeF& size = {10, 10}, double gap = 0);

} // namespace kernelpad::ui
