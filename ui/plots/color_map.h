#pragma once

#include <QColor>

#include <algorithm>
#include <array>
#include <initializer_list>

namespace kernelpad::ui {

/// Colours for the fractions 0 to 1, in which equal steps look equally large.
class ColorMap {
public:
    static constexpr int size = 255; ///< odd, so that one colour is the middle

    static ColorMap viridis();
    static ColorMap grey();
    /// Blue below a half, red above it, and neutral there.
    static ColorMap diverging();

    QRgb at(double fraction) const
    {
        return colors_[static_cast<int>(std::clamp(fraction * size, 0.0, size - 1.0))];
    }

    /// Black or white, whichever can be read on this colour.
    static QColor inkOn(QRgb color) { return qGray(color) > 125 ? Qt::black : Qt::white; }

private:
    ColorMap(std::initializer_list<QRgb> stops);

    std::array<QRgb, size> colors_{};
};

} // namespace kernelpad::ui
