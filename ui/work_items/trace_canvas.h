#pragma once

#include <kernelpad/ui/work_items/sheet_view.h>
#include <kernelpad/ui/work_items/trace_model.h>

class QLabel;

namespace kernelpad::ui {

/// How many of these panes to put in a row, so that each has the largest square.
int panesAcross(int count, const QSize& room);

/// Draws the work-items and their arrays side by side. Arrays that are only read lie left of the
/// work-items, and the others right. Curves join a work-item to its elements.
class TraceCanvas : public QWidget {
    Q_OBJECT

public:
    /// `model` must outlive it.
    explicit TraceCanvas(const TraceModel& model);

    /// If the accesses are not the trace's own, the `value` of each is an index into `values`.
    void display(const TraceSelection& selection, std::vector<Access> accesses,
                 QStringList values = {});
    /// Draws the curve of this one access in place of the selection's.
    void pointOut(const std::optional<Access>& access);

signals:
    void selected(const kernelpad::ui::TraceSelection& selection);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addItems();
    void addArray(std::size_t array);
    void adopt(SheetView* view);
    TraceSelection withElement(std::size_t array, std::int64_t element) const;
    void hover(const SheetView& view, const std::optional<TraceSelection>& target);
    void paintLinks();

    const TraceModel& model_;
    SheetView* items_ = nullptr;
    std::map<std::size_t, SheetView*> arrays_;
    std::vector<SheetView*> panes_;
    QWidget* overlay_;
    QLabel* readOut_;

    TraceSelection selection_;
    std::vector<Access> accesses_;
    QStringList values_;
    std::vector<Access> pointedOut_;
    std::optional<TraceSelection> hovered_;
    std::optional<std::uint64_t> localGroup_; ///< whose local arrays are shown
};

} // namespace kernelpad::ui
