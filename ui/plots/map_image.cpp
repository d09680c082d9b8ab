#include <kernelpad/ui/plots/map_image.h>

namespace kernelpad::ui {
namespace {

constexpr std::array valueRoles{Role::Before, Role::After};

/// The values that are black and white in the channels from `first` up to `end`.
Extent pictureRange(const Scene& scene, std::size_t first, std::size_t end)
{
    Extent values = Extent::of(0);
    for (const PlotTrace& trace : scene.traces)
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

/// Nothing if the fourth channel is missing, or all zeros: that is the padding of a 3-vector, and
/// not a picture that can't be seen.
std::optional<Coloring> opacityOf(const Scene& scene, std::size_t roleNumber)
{
    if (scene.slice.channels < 4 || scene.trace(roleNumber, 3).pyramid->total().max <= 0)
        return std::nullopt;
    const Extent alphas = pictureRange(scene, 3, 4);
    const ValueScale scale = ValueScale::linear(alphas);
    return Coloring{ColorMap::grey(), scale, scale.span(alphas)};
}

void fillPicture(QRgb* pixels, const std::vector<Grid>& channels, const Coloring& coloring,
                 const std::optional<Coloring>& opacity)
{
    for (std::size_t i = 0; i < channels.front().extents.size(); ++i) {
        const auto color = [&](std::size_t channel) {
            return brightness(channels[channel].extents[i], coloring);
        };
        const int alpha = opacity ? brightness(channels[3].extents[i], *opacity) : 255;
        pixels[i] = qPremultiply(qRgba(color(0), color(1), color(2), alpha));
    }
}

void fillMap(std::vector<float>& fractions, std::vector<Grid>& channels, const Coloring& coloring)
{
    std::vector<Extent>& extents = channels.front().extents;
    for (const Grid& other : std::span(channels).subspan(1)) {
        for (std::size_t i = 0; i < extents.size(); ++i) {
            const Extent& rival = other.extents[i];
            if (!extents[i].hasFinite() ||
                (rival.hasFinite() && std::abs(rival.outlier()) > std::abs(extents[i].outlier())))
                extents[i] = rival;
        }
    }
    for (const Extent& extent : extents)
        fractions.push_back(
            extent.hasFinite() ? static_cast<float>(coloring.fractionOf(extent.outlier())) : NAN);
}

// The next two functions are for maps in which each cell is one finite element, as is usual under
// Play. They are several times as fast as going through extents.

void fillMapFromElements(std::vector<float>& fractions, const Plane& plane, const Blocks& rows,
                         const Blocks& columns, const Coloring& coloring)
{
    std::vector<double> values(columns.count);
    for (std::size_t row = 0; row < rows.count; ++row) {
        plane.read(rows.first + row, columns.first, values);
        for (const double value : values)
            fractions.push_back(static_cast<float>(coloring.fractionOf(value)));
    }
}

void fillPictureFromBytes(QImage& picture, const Scene& scene, std::size_t roleNumber,
                          const Blocks& rows, const Blocks& columns, const Coloring& coloring)
{
    std::array<int, 256> levels{};
    for (std::size_t value = 0; value < levels.size(); ++value)
        levels[value] = brightness(Extent::of(static_cast<double>(value)), coloring);
    std::vector<std::vector<double>> channels(3, std::vector<double>(columns.count));
    for (std::size_t row = 0; row < rows.count; ++row) {
        for (std::size_t channel = 0; channel < channels.size(); ++channel)
            scene.trace(roleNumber, channel)
                .plane.read(rows.first + row, columns.first, channels[channel]);
        auto* pixels = reinterpret_cast<QRgb*>(picture.scanLine(static_cast<int>(row)));
        for (std::size_t i = 0; i < columns.count; ++i) {
            const auto level = [&](std::size_t channel) {
                return levels[static_cast<std::uint8_t>(channels[channel][i])];
            };
            pixels[i] = qRgb(level(0), level(1), level(2));
        }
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

MapCells mapCells(const Scene& scene, std::size_t roleNumber, const Blocks& rows,
                  const Blocks& columns, const std::function<void(const Grid&)>& inspect)
{
    const Role role = scene.roles[roleNumber];
    const Coloring coloring = Coloring::of(scene, role);
    const std::optional<Coloring> opacity = opacityOf(scene, roleNumber);
    MapCells cells;
    if (scene.slice.channels > 1 && role != Role::Difference)
        cells.picture = QImage(static_cast<int>(columns.count), static_cast<int>(rows.count),
                               QImage::Format_ARGB32_Premultiplied);
    else
        cells.fractions.reserve(rows.count * columns.count);
    if (rows.step == 1 && columns.step == 1 && !scene.total({&role, 1}).hasNonFinite()) {
        const Plane& plane = scene.trace(roleNumber).plane;
        if (scene.slice.channels == 1) {
            fillMapFromElements(cells.fractions, plane, rows, columns, coloring);
            return cells;
        }
        if (!cells.picture.isNull() && !opacity && plane.array.dtype() == DType::UInt8) {
            fillPictureFromBytes(cells.picture, scene, roleNumber, rows, columns, coloring);
            return cells;
        }
    }
    // Few enough rows at a time that their extents stay in the processor's cache.
    const std::size_t batch = divUp(1500, columns.count);
    std::vector<Grid> channels(scene.slice.channels);
    for (std::size_t top = 0; top < rows.count; top += batch) {
        const Blocks some{rows.step, rows.first + top, std::min(batch, rows.count - top)};
        for (std::size_t channel = 0; channel < channels.size(); ++channel) {
            channels[channel] = scene.trace(roleNumber, channel).pyramid->reduce(some, columns);
            inspect(channels[channel]);
        }
        if (cells.picture.isNull())
            fillMap(cells.fractions, channels, coloring);
        else
            fillPicture(reinterpret_cast<QRgb*>(cells.picture.scanLine(static_cast<int>(top))),
                        channels, coloring, opacity);
    }
    return cells;
}

} // namespace kernelpad::ui
