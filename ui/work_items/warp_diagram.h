#pragma once

#include <kernelpad/ui/work_items/trace_model.h>

#include <QWidget>

namespace kernelpad::ui {

/// Where the accesses of one request fall: in segments, or in banks.
struct WarpPattern {
    struct Piece {
        std::size_t lane = 0; ///< the work-item's place in the warp
        std::size_t slot = 0; ///< the n-th of the segments that are touched, or the bank
        std::size_t turn = 0; ///< at its bank
        double from = 0;      ///< as shares of the slot
        double to = 1;
        bool isFirst = true; ///< of its access
    };

    bool banks = false;
    std::size_t slotCount = 0;
    std::size_t turns = 1;
    std::vector<Piece> pieces;
    std::vector<bool> jumps; ///< whether each segment is apart from the one before

    WarpPattern() = default;
    WarpPattern(const TraceModel& model, std::span<const Access> request);

    /// Draws the slots, with the bytes that are used in `color`. Returns each piece's place.
    std::vector<QRectF> paint(QPainter& painter, const QRectF& area, std::size_t leastSlots,
                              const QColor& color, const QPalette& palette) const;
};

/// The work-items of a warp, each joined to its place in memory.
class WarpDiagram : public QWidget {
    Q_OBJECT

public:
    WarpDiagram();

    void display(WarpPattern pattern, const QString& description, unsigned touches);
    const WarpPattern& pattern() const { return pattern_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    WarpPattern pattern_;
    unsigned touches_ = 0;
};

} // namespace kernelpad::ui
