#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/work_items/sheet_view.h>

#include <QPainter>

#include <cmath>
#include <map>

namespace kernelpad::ui {
namespace {

constexpr double smallestMark = 4;
constexpr double smallestLabelled = 30;

/// The work follows the pixels and the touched cells, never the size of the sheet.
class SheetPainter {
public:
    SheetPainter(QPainter& painter, const SheetContent& content, const SheetCamera& camera,
                 const QPalette& palette)
        : painter_(painter), content_(content), sheet_(content.sheet), camera_(camera),
          palette_(palette), colors_(colorsOf(palette)), area_(camera.area()), cell_(camera.cell()),
          gap_(std::min(cell_.width(), cell_.height()) >= smallestMark ? 1 : 0)
    {
    }

    void paint()
    {
        if (sheet_.planes == 1)
            paintAxes();
        forEachPlane([this](std::int64_t plane, const QRectF& rect) { paintGround(plane, rect); });
        painter_.setClipRect(area_);
        paintShades(binned(content_.known, 1));
        forEachPlane([this](std::int64_t, const QRectF& rect) {
            for (const QRectF& part : partsOf(rect))
                paintLines(part);
        });
        paintMarks();
        painter_.setClipRect(area_.adjusted(-3, -3, 3, 3));
        paintCursor();
        painter_.setClipping(false);
        paintScrollMarks();
    }

private:
    static constexpr unsigned present = 1U << 8;

    template <typename Visit>
    void forEachPlane(const Visit& visit) const
    {
        const QSizeF pitch = sheet_.planePitch();
        const QRectF shown = camera_.visible();
        const std::int64_t across = sheet_.planesAcross();
        if (sheet_.planes > 1 && pitch.width() * cell_.width() < 8)
            return visit(-1, camera_.toPixels(sheet_.bounds()));
        const auto at = [](double position, double step) {
            return std::max<std::int64_t>(0, static_cast<std::int64_t>(position / step));
        };
        const std::int64_t right = std::min(across - 1, at(shown.right(), pitch.width()));
        for (auto y = at(shown.top(), pitch.height()); y <= at(shown.bottom(), pitch.height()); ++y)
            for (auto x = at(shown.left(), pitch.width()); x <= right; ++x)
                if (const std::int64_t plane = y * across + x; plane < sheet_.planes)
                    visit(plane, camera_.toPixels(sheet_.planeRect(plane)));
    }

    /// The last row of a wrapped sheet may be short.
    std::vector<QRectF> partsOf(const QRectF& plane) const
    {
        if (sheet_.size % sheet_.columns == 0)
            return {plane};
        const QRectF last = camera_.toPixels(sheet_.cellRect(sheet_.size - 1));
        return {plane.adjusted(0, 0, 0, -cell_.height()),
                QRectF(QPointF(plane.left(), last.top()), last.bottomRight())};
    }

    void paintGround(std::int64_t plane, const QRectF& rect)
    {
        for (const QRectF& part : partsOf(rect))
            painter_.fillRect(part & area_, tint(colors_.muted, 0.07));
        const double room = sheet_.planePitch().height() * cell_.height() - rect.height();
        if (sheet_.planes == 1 || plane < 0 || room < 10 || rect.width() < 30 ||
            rect.top() < area_.top() - 1 || !area_.contains(rect.topLeft() + QPointF(30, 1)))
            return;
        painter_.setPen(colors_.muted);
        painter_.drawText(rect.topLeft() - QPointF(0, 3),
                          sheet_.groupColumns ? QString("z = %1").arg(plane + firstId(2))
                                              : QString("[%1]").arg(plane));
    }

    std::int64_t firstId(std::size_t axis) const
    {
        return axis < content_.firstId.size() ? static_cast<std::int64_t>(content_.firstId[axis])
                                              : 0;
    }

    /// Calls `visit` with every 2^n-th of `count` lines that is in view, at least `room` apart.
    template <typename Visit>
    static void forEachTick(double from, double to, std::int64_t count, double side, double room,
                            const Visit& visit)
    {
        std::int64_t step = 1;
        while (static_cast<double>(step) * side < room)
            step *= 2;
        const auto first = static_cast<std::int64_t>(std::max(0.0, std::ceil(from - 0.2)));
        for (std::int64_t at = (first + step - 1) / step * step;
             at < count && static_cast<double>(at) < to; at += step)
            visit(at);
    }

    void paintAxes()
    {
        const QRectF shown = camera_.visible();
        const QFontMetricsF metrics(painter_.font());
        const double height = metrics.height();
        painter_.setPen(colors_.muted);
        forEachTick(shown.top(), shown.bottom() - 0.5, sheet_.rows, cell_.height(), height * 1.6,
                    [&](std::int64_t row) {
                        const QRectF cell = camera_.toPixels(sheet_.cellRect(row * sheet_.columns));
                        painter_.drawText(
                            QRectF(0, cell.center().y() - height / 2, area_.left() - 4, height),
                            Qt::AlignRight,
                            QString::number(sheet_.wrapped ? row * sheet_.columns + firstId(0)
                                                           : row + firstId(1)));
                    });
        const auto name = [this](std::int64_t column) {
            return sheet_.wrapped ? "+" + QString::number(column)
                                  : QString::number(column + firstId(0));
        };
        const double width = metrics.horizontalAdvance(name(sheet_.columns));
        forEachTick(shown.left(), shown.right() - width / 2 / cell_.width(), sheet_.columns,
                    cell_.width(), width + 10, [&](std::int64_t column) {
                        const double x = camera_.toPixels(sheet_.cellRect(column)).center().x();
                        painter_.drawText(
                            QRectF(x - width, area_.top() - height - 1, 2 * width, height),
                            Qt::AlignCenter, name(column));
                    });
    }

    /// Cells, or where they are smaller than `least` pixels, bins of cells.
    struct Bins {
        QPointF corner;
        QSizeF size;
        int across;
        int down;

        QRectF rect(std::size_t bin) const
        {
            const auto [y, x] = std::div(static_cast<int>(bin), across);
            return {corner + QPointF(x * size.width(), y * size.height()), size};
        }
    };

    Bins binsOf(double least) const
    {
        const QPointF shown = camera_.visible().topLeft();
        const QPointF first =
            camera_.toPixels({std::floor(shown.x()), std::floor(shown.y()), 1, 1}).topLeft();
        const QSizeF size = cell_.expandedTo({least, least});
        return {first, size, static_cast<int>(area_.width() / size.width()) + 2,
                static_cast<int>(area_.height() / size.height()) + 2};
    }

    std::span<const TouchedCell> inView(const TouchedCells& cells) const
    {
        const QRectF shown = camera_.visible();
        if (sheet_.planes > 1)
            return cells;
        const auto firstBelow = [&](double y) {
            return std::ranges::partition_point(cells, [&](const TouchedCell& cell) {
                return sheet_.cellRect(cell.index).top() < y;
            });
        };
        return {firstBelow(shown.top() - 1), firstBelow(shown.bottom())};
    }

    std::vector<unsigned> binned(const TouchedCells& cells, double least, unsigned only = 0) const
    {
        const Bins bins = binsOf(least);
        const QPointF zero = camera_.toPixels({0, 0, 1, 1}).center() - bins.corner;
        std::vector<unsigned> result(static_cast<std::size_t>(bins.across) * bins.down);
        for (const TouchedCell& cell : inView(cells)) {
            if (only && !(cell.touches & only))
                continue;
            const QRectF at = sheet_.cellRect(cell.index);
            const double x = (zero.x() + at.left() * cell_.width()) / bins.size.width();
            const double y = (zero.y() + at.top() * cell_.height()) / bins.size.height();
            if (x >= 0 && y >= 0 && x < bins.across && y < bins.down)
                result[static_cast<int>(y) * bins.across + static_cast<int>(x)] |=
                    only ? cell.touches & only : cell.touches | present;
        }
        return result;
    }

    void paintShades(const std::vector<unsigned>& known)
    {
        const Bins bins = binsOf(1);
        const QRgb idle = tint(colors_.muted, 0.08).rgba();
        const QRgb busy = tint(colors_.muted, sheet_.groupColumns ? 0.22 : 0.13).rgba();
        QImage image(bins.across, bins.down, QImage::Format_ARGB32);
        std::ranges::transform(known, reinterpret_cast<QRgb*>(image.bits()), [&](unsigned touches) {
            return touches & touch::any ? busy : touches ? idle : 0;
        });
        painter_.drawImage(QRectF(bins.corner, QSizeF(bins.across * bins.size.width(),
                                                      bins.down * bins.size.height())),
                           image);
    }

    void paintGrid(const QRectF& plane, const QSizeF& step, const QColor& color)
    {
        const QRectF shown = plane & area_;
        if (shown.isEmpty())
            return;
        const auto first = [](double from, double start, double pitch) {
            return start + std::max(1.0, std::ceil((from - start) / pitch)) * pitch;
        };
        const double left = first(shown.left(), plane.left(), step.width());
        const double top = first(shown.top(), plane.top(), step.height());
        for (int i = 0;
             step.width() >= smallestMark && left + i * step.width() <= shown.right() + 0.5; ++i)
            painter_.fillRect(QRectF(left + i * step.width() - 1, shown.top(), 1, shown.height()),
                              color);
        for (int i = 0;
             step.height() >= smallestMark && top + i * step.height() <= shown.bottom() + 0.5; ++i)
            painter_.fillRect(QRectF(shown.left(), top + i * step.height() - 1, shown.width(), 1),
                              color);
    }

    void paintLines(const QRectF& plane)
    {
        if (gap_ > 0)
            paintGrid(plane, cell_, palette_.color(QPalette::Base));
        if (sheet_.groupColumns == 0)
            return;
        const QColor line = tint(colors_.muted, gap_ > 0 ? 0.9 : 0.35);
        paintGrid(plane,
                  {static_cast<double>(sheet_.groupColumns) * cell_.width(),
                   static_cast<double>(sheet_.groupRows) * cell_.height()},
                  line);
    }

    void paintMarks()
    {
        const bool labelled = cell_.width() >= smallestLabelled && content_.label;
        // Nearly all work-items may race, and would then drown the selected ones.
        std::vector<unsigned> marks = binned(content_.known, smallestMark,
                                             sheet_.groupColumns ? touch::outside : touch::fault);
        if (!labelled)
            std::ranges::transform(marks, binned(content_.lit, smallestMark), marks.begin(),
                                   std::bit_or());
        const Bins bins = binsOf(smallestMark);
        std::map<unsigned, QPixmap> stamps;
        for (std::size_t bin = 0; bin < marks.size(); ++bin) {
            if (marks[bin] == 0)
                continue;
            QPixmap& stamp = stamps[marks[bin]];
            if (stamp.isNull())
                stamp = touchPixmap(marks[bin], palette_, painter_.device()->devicePixelRatioF(),
                                    bins.size, gap_);
            painter_.drawPixmap(bins.rect(bin).topLeft(), stamp);
        }
        if (labelled)
            for (const TouchedCell& cell : inView(content_.lit))
                paintLabelled(cell);
    }

    void paintLabelled(const TouchedCell& cell)
    {
        const QRectF rect = camera_.toPixels(sheet_.cellRect(cell.index)).adjusted(0, 0, -1, -1);
        if (!rect.intersects(area_) || (cell.touches & touch::outside))
            return;
        painter_.fillRect(rect, palette_.color(QPalette::Base));
        painter_.fillRect(rect, tint(touchColor(cell.touches & ~touch::race, palette_), 0.24));
        paintTouch(painter_, {rect.topLeft() + QPointF(2, 2), QSizeF(9, 9)}, cell.touches,
                   palette_);
        painter_.setPen(palette_.color(QPalette::Text));
        painter_.drawText(rect.adjusted(0, 8, 0, 0), Qt::AlignCenter,
                          shortened(content_.label(cell), painter_.fontMetrics(),
                                    static_cast<int>(rect.width())));
    }

    void paintCursor()
    {
        if (!content_.cursor)
            return;
        const QRectF cell = camera_.toPixels(sheet_.cellRect(*content_.cursor));
        QRectF ring({}, cell.size().expandedTo({5, 5}) + QSizeF(3, 3));
        ring.moveCenter(cell.center() - QPointF(gap_, gap_) / 2);
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(QPen(palette_.color(QPalette::Base), 3.5));
        painter_.drawRoundedRect(ring, 2.5, 2.5);
        painter_.setPen(QPen(palette_.color(QPalette::Text), 1.5));
        painter_.drawRoundedRect(ring, 2.5, 2.5);
    }

    /// Thin bars that say which part of the sheet is in view.
    void paintScrollMarks()
    {
        const QRectF all = sheet_.bounds();
        const QRectF shown = camera_.visible();
        const auto thumb = [](double from, double length, double total, double pixels) {
            const double size = std::max(12.0, pixels * length / total);
            return std::pair((pixels - size) * from / (total - length), size);
        };
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(tint(colors_.muted, 0.5));
        if (shown.height() < all.height() - 0.5) {
            const auto [at, size] =
                thumb(shown.top() - all.top(), shown.height(), all.height(), area_.height());
            const double right = std::min(area_.right(), camera_.toPixels(all).right());
            painter_.drawRoundedRect(QRectF(right + 3, area_.top() + at, 3, size), 1.5, 1.5);
        }
        if (shown.width() < all.width() - 0.5) {
            const auto [at, size] = thumb(shown.left(), shown.width(), all.width(), area_.width());
            const double bottom = std::min(area_.bottom(), camera_.toPixels(all).bottom());
            painter_.drawRoundedRect(QRectF(area_.left() + at, bottom + 3, size, 3), 1.5, 1.5);
        }
    }

    QPainter& painter_;
    const SheetContent& content_;
    const Sheet& sheet_;
    const SheetCamera& camera_;
    const QPalette& palette_;
    Colors colors_;
    QRectF area_;
    QSizeF cell_;
    double gap_; ///< between cells
};

} // namespace

void paintSheet(QPainter& painter, const SheetContent& content, const SheetCamera& camera,
                const QPalette& palette)
{
    painter.save();
    SheetPainter(painter, content, camera, palette).paint();
    painter.restore();
}

} // namespace kernelpad::ui
