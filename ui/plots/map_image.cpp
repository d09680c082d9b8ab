#include <kernelpad/ui/plots/map_image.h>

namespace kernelpad::ui {
namespace {

constexpr std::array valueRoles{Role::Before, Role::After};

/// The values that are black and white in the channels from `first` up to `end`.
Extent pictureRange(const Scene& scene, std::size_t first, std::size_t end)
{
    Extent values = Extent::of(0);
    for (const Trace& trace : scene.traces)
        if (trace.role != Role::Difference && trace.plane.channel >= first &&
            trace.plane.channel < end)
            values.merge(trace.pyramid->total());
    const DType dtype = scene.traces.front().plane.array.dtype();
    values.merge(Extent::of(isInteger(dtype) && dtype != DType::Bool ? 255 : 1));
    return values;
}

/// The mean gives a smooth picture, but must not swallow a hot or dead pixel.
int brightness(const Extent& extent, const Coloring& coloring)
{
    if (!extent.hasFinite())
        return 0;
    const double mean = coloring.fractionOf(extent.mean);
    const double outlier = coloring.fractionOf(extent.outlier());
    return qRound(255 * std::clamp(std::abs(outlier - mean) > 0.6 ? outlier : mean, 0.0, 1.0));
}

void fillPicture(std::span<QRgb> pixels, const Scene& scene, Role role,
                 std::span<const Grid> channels)
{
    const Coloring coloring = Coloring::of(scene, role);
    Coloring opacity = coloring;
    const Extent alphas = pictureRange(scene, 3, 4);
    opacity.scale = ValueScale::linear(alphas);
    opacity.span = opacity.scale.span(alphas);
    // A fourth channel of zeros is the padding of a 3-vector, and not a picture that can't be seen.
    const bool hasAlpha = std::ranges::any_of(scene.traces, [role](const Trace& trace) {
        return trace.role == role && trace.plane.channel == 3 && trace.pyramid->total().max > 0;
    });
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const auto color = [&](std::size_t channel) {
            return brightness(channels[channel].extents[i], coloring);
        };
        const int alpha = hasAlpha ? brightness(channels[3].extents[i], opacity) : 255;
        pixels[i] = qPremultiply(qRgba(color(0), color(1), color(2), alpha));
    }
}

void fillMap(std::span<QRgb> pixels, const Coloring& coloring, std::span<const Grid> channels)
{
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        std::optional<double> value;
        for (const Grid& grid : channels) {
            const Extent& extent = grid.extents[i];
            if (extent.hasFinite() && (!value || std::abs(extent.outlier()) > std::abs(*value)))
                value = extent.outlier();
        }
        pixels[i] = value ? coloring.colors.at(coloring.fractionOf(*value)) : 0;
    }
}

} // namespace

Coloring Coloring::of(const Scene& scene, Role role)
{
    if (role == Role::Difference) {
        Extent values = scene.total({&role, 1});
        const double reach = values.hasFinite() ? std::max(-values.min, values.max) : 0;
        values.merge(Extent::of(reach));
        values.merge(Extent::of(-reach));
        const ValueScale scale = scene.scale({&role, 1}, values);
        return {ColorMap::diverging(), scale, scale.span(values)};
    }
    const Extent values =
        scene.slice.channels > 1 ? pictureRange(scene, 0, 3) : scene.total(valueRoles);
    const ValueScale scale = scene.scale(valueRoles, values);
    return {scene.style.grey ? ColorMap::grey() : ColorMap::viridis(), scale, scale.span(values)};
}

QImage mapImage(const Scene& scene, Role role, std::span<const Grid> channels)
{
    const Grid& grid = channels.front();
    QImage image(static_cast<int>(grid.columns.count), static_cast<int>(grid.rows.count),
                 QImage::Format_ARGB32_Premultiplied);
    const std::span pixels(reinterpret_cast<QRgb*>(image.bits()), grid.extents.size());
    if (channels.size() > 1 && role != Role::Difference)
        fillPicture(pixels, scene, role, channels);
    else
        fillMap(pixels, Coloring::of(scene, role), channels);
    return image;
}

} // namespace kernelpad::ui
