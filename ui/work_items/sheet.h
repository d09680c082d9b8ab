#pragma once

#include <kernelpad/trace/trace.h>

#include <QRectF>

namespace kernelpad::ui {

/// Where each element of an array, or each work-item of a launch, is drawn. Positions count cells.
/// One axis wraps into rows; three make planes, which lie side by side.
struct Sheet {
    std::int64_t size = 1;
    std::int64_t columns = 1;
    std::int64_t rows = 1; ///< of one plane
    std::int64_t planes = 1;
    bool wrapped = false;
    /// Of a work-group, or 0 for an array.
    std::int64_t groupColumns = 0;
    std::int64_t groupRows = 0;
    /// Cells for accesses out of bounds, before the first element and after the last.
    std::int64_t before = 0;
    std::int64_t after = 0;

    static Sheet ofLaunch(const LaunchRange& range);
    /// One axis wraps so that element i lies as work-item i does, where the launch allows.
    static Sheet ofArray(const TracedArray& array, const LaunchRange& range);

    /// Adds cells for an index outside the array. Those far outside share the outermost cell.
    void makeRoomFor(std::int64_t index);
    std::int64_t nearestCell(std::int64_t index) const;

    std::int64_t planesAcross() const;
    /// From one plane's corner to the next one's.
    QSizeF planePitch() const;
    QRectF planeRect(std::int64_t plane) const;
    QRectF bounds() const;
    QRectF cellRect(std::int64_t index) const;
    std::optional<std::int64_t> indexAt(const QPointF& position) const;
};

/// The part of a sheet that an area of the screen shows.
class SheetCamera {
public:
    void setUp(const Sheet& sheet, const QRectF& area);
    const QRectF& area() const { return area_; }
    /// In pixels; whole ones, if cells are large enough to be told apart.
    QSizeF cell() const;
    QRectF toPixels(const QRectF& cells) const;
    QPointF toCells(const QPointF& pixel) const;
    QRectF visible() const;

    void zoomAt(const QPointF& pixel, double factor);
    void panBy(const QPointF& pixels);
    void showAll();
    /// Chooses a zoom at which these cells are all in view, and large enough to click if they can
    /// be.
    void frame(const QRectF& cells);
    /// Pans, unless they are in view.
    void reveal(const QRectF& cells);

private:
    double zoomToFit(const QSizeF& cells) const;
    void keepInBounds();

    QRectF bounds_;
    bool wrapped_ = false;
    QRectF area_;
    double zoom_ = 1;
    QPointF corner_; ///< the position at the area's top left
};

} // namespace kernelpad::ui
