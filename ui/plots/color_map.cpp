#include <kernelpad/ui/plots/color_map.h>

namespace kernelpad::ui {

ColorMap::ColorMap(std::initializer_list<QRgb> stops)
{
    const int spans = static_cast<int>(stops.size()) - 1;
    for (int i = 0; i < size; ++i) {
        const double place = i * spans / (size - 1.0);
        const int span = std::min(static_cast<int>(place), spans - 1);
        const auto mix = [&](int (*component)(QRgb)) {
            const int from = component(stops.begin()[span]);
            return qRound(from + (component(stops.begin()[span + 1]) - from) * (place - span));
        };
        colors_[i] = qRgb(mix(qRed), mix(qGreen), mix(qBlue));
    }
}

// Samples of viridis, by Nathaniel Smith, Stéfan van der Walt and Eric Firing (CC0).
ColorMap ColorMap::viridis()
{
    return {0x440154, 0x482878, 0x3e4a89, 0x31688e, 0x26828e,
            0x1f9e89, 0x35b779, 0x6dcd59, 0xb4de2c, 0xfde725};
}

// The greys whose CIE lightness rises in eight equal steps.
ColorMap ColorMap::grey()
{
    return {0x000000, 0x212121, 0x3b3b3b, 0x585858, 0x777777,
            0x979797, 0xb9b9b9, 0xdbdbdb, 0xffffff};
}

// Samples of Kenneth Moreland's cool to warm map, from "Diverging Color Maps for Scientific
// Visualization" (2009).
ColorMap ColorMap::diverging()
{
    return {0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddddd,
            0xf5c4ad, 0xf49a7b, 0xde604d, 0xb40426};
}

} // namespace kernelpad::ui
