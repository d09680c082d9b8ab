#pragma once

#include <QColor>
#include <QPalette>

#include <array>

namespace kernelpad::ui {

/// The colours that a QPalette has no role for. A widget takes them from its own palette, and again
/// on QEvent::PaletteChange, so that it follows the theme.
struct Colors {
    bool dark;
    QColor muted;  ///< secondary text
    QColor border; ///< hairlines and grid lines
    QColor accent;
    QColor success;
    QColor warning;
    QColor error;
    std::array<QColor, 4> series; ///< told apart with any colour vision
};

Colors colorsOf(const QPalette& palette);

/// `color` at this opacity, for tinted backgrounds.
QColor tint(QColor color, double opacity);

} // namespace kernelpad::ui
