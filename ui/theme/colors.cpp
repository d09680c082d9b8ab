#include <kernelpad/ui/theme/colors.h>

namespace kernelpad::ui {

Colors colorsOf(const QPalette& palette)
{
    if (palette.color(QPalette::Window).lightness() < 128)
        return {true,     0x9aa3b2, 0x363b45, 0x6aa6ff,
                0x56c583, 0xe8b04b, 0xff7b72, {0x6aa6ff, 0xf0a04b, 0x4cc9b0, 0xd699e8}};
    return {false,    0x5f6875, 0xd9dde3, 0x1f66d6,
            0x17793f, 0x946200, 0xc62f2a, {0x1f66d6, 0xdd7f16, 0x0d9078, 0xa24db8}};
}

QColor tint(QColor color, double opacity)
{
    color.setAlphaF(static_cast<float>(opacity));
    return color;
}

} // namespace kernelpad::ui
