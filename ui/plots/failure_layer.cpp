#include <kernelpad/ui/plots/failure_layer.h>
#include <kernelpad/ui/theme/colors.h>

namespace kernelpad::ui {
namespace {

constexpr int tileSize = 12;
/// With more failures than this in and around a tile, the hatching is plain enough to see.
constexpr int mostLone = 3;

bool hasFailure(const Extent& mask)
{
    return mask.max > 0;
}

bool hasRoomForCross(const QSizeF& cell)
{
    return cell.width() >= 9 && cell.height() >= 8;
}

/// The pixels from `low` to `high`, and at least one, out of `count`.
std::pair<int, int> pixelsOf(double low, double high, int count)
{
    const int first = qRound(std::clamp(low, 0.0, count - 1.0));
    return {first, std::max(qRound(std::clamp<double>(high, 0, count)), first + 1)};
}

} // namespace

FailureLayer::FailureLayer(const Scene& scene, const Pane& pane, const Blocks& rows,
                           const Blocks& columns, double resolution, const QPalette& palette)
    : resolution_(resolution), tilesAcross_(pane.rect.width() / tileSize + 1)
{
    if (scene.failures.empty() || pane.rect.isEmpty())
        return;
    image_ = QImage(pane.rect.size() * resolution, QImage::Format_ARGB32_Premultiplied);
    image_.fill(Qt::transparent);
    tiles_.resize(static_cast<std::size_t>(tilesAcross_) * (pane.rect.height() / tileSize + 1));

    const auto corner = [&](std::size_t row, std::size_t column) {
        const auto edge = [](std::size_t element, std::size_t length) {
            return static_cast<double>(std::min(element, length)) - 0.5;
        };
        return QPointF(pane.pixelX(edge(columns.start(column), scene.slice.columns)),
                       pane.pixelY(edge(rows.start(row), scene.slice.rows))) -
               pane.rect.topLeft();
    };
    // Under a cross the hatching is light, so that a cell's number can still be read.
    const bool light = hasRoomForCross(QRectF(corner(0, 0), corner(1, 1)).size());
    const QColor red = colorsOf(palette).error;
    inks_ = {qPremultiply(tint(red, light ? 0.2 : 0.6).rgba()),
             qPremultiply(tint(red, light ? 0.4 : 1).rgba())};

    for (std::size_t row = 0; row < rows.count; ++row) {
        std::vector<bool> fails(columns.count);
        for (const PlotTrace& channel : scene.failures) {
            const Grid grid = channel.pyramid->reduce(rows.only(row), columns);
            for (std::size_t column = 0; column < columns.count; ++column)
                fails[column] = fails[column] || hasFailure(grid.extents[column]);
        }
        for (std::size_t column = 0; column < columns.count; ++column)
            if (fails[column])
                add({corner(row, column), corner(row + 1, column + 1)});
    }
    std::ranges::copy(loneFailures(), std::back_inserter(crosses_));
}

void FailureLayer::add(const QRectF& box)
{
    const QRectF seen = box & QRectF({}, QSizeF(image_.size()) / resolution_);
    if (seen.isEmpty())
        return;
    const auto [left, right] =
        pixelsOf(seen.left() * resolution_, seen.right() * resolution_, image_.width());
    const auto [top, bottom] =
        pixelsOf(seen.top() * resolution_, seen.bottom() * resolution_, image_.height());
    const int stripe = qRound(3 * resolution_);
    for (int y = top; y < bottom; ++y) {
        auto* pixels = reinterpret_cast<QRgb*>(image_.scanLine(y));
        for (int x = left; x < right; ++x)
            pixels[x] = inks_[(x + y) / stripe % 2];
    }

    if (hasRoomForCross(box.size())) {
        // A large cell has its number in the middle.
        const bool large = box.width() > 30 && box.height() > 12;
        const QPointF place = large ? box.topLeft() + QPointF(6, 6) : box.center();
        if (seen.contains(place))
            crosses_.push_back(place);
        return;
    }
    const QPointF middle = seen.center();
    Tile& tile = tiles_[static_cast<int>(middle.y()) / tileSize * tilesAcross_ +
                        static_cast<int>(middle.x()) / tileSize];
    if (tile.failures++ == 0)
        tile.first = middle;
}

std::vector<QPointF> FailureLayer::loneFailures() const
{
    std::vector<QPointF> places;
    const int down = static_cast<int>(tiles_.size()) / tilesAcross_;
    for (int i = 0; i < std::ssize(tiles_); ++i) {
        const int row = i / tilesAcross_;
        const int column = i % tilesAcross_;
        int around = 0;
        for (int y = std::max(row - 1, 0); y < std::min(row + 2, down); ++y)
            for (int x = std::max(column - 1, 0); x < std::min(column + 2, tilesAcross_); ++x)
                around += tiles_[y * tilesAcross_ + x].failures;
        if (tiles_[i].failures > 0 && around <= mostLone)
            places.push_back(tiles_[i].first);
    }
    return places;
}

std::vector<std::pair<Mark, QPointF>> FailureLayer::crossesAt(const QPointF& corner) const
{
    std::vector<std::pair<Mark, QPointF>> marks;
    for (const QPointF& place : crosses_)
        marks.emplace_back(Mark::Failed, place + corner);
    return marks;
}

std::optional<Cell> findFailure(const Scene& scene, const Blocks& row, const Blocks& column)
{
    for (const PlotTrace& channel : scene.failures)
        if (hasFailure(channel.pyramid->reduce(row, column).extents.front()))
            return channel.pyramid->find(row, column, hasFailure);
    return std::nullopt;
}

} // namespace kernelpad::ui
