#pragma once

#include <kernelpad/ui/work_items/moment.h>
#include <kernelpad/ui/work_items/trace_model.h>

#include <QSplitter>

class QLabel;
class QListWidget;
class QSlider;

namespace kernelpad::ui {

class SelectionPane;
class TraceCanvas;

/// Shows one trace: the drawing, a bar for its phases, its source lines and the selection.
class TraceView : public QSplitter {
    Q_OBJECT

public:
    explicit TraceView(TraceModel model);
    ~TraceView() override;

    const TraceModel& model() const { return model_; }
    const TraceSelection& selection() const { return selection_; }
    void select(const TraceSelection& selection);
    /// While the debugger is open, only the drawing shows, with the debugger's moment.
    void setMoment(const std::optional<DrawnMoment>& moment, bool isDebugging);
    /// Takes over the positions of another view's splitters.
    void arrangeLike(const TraceView& other);

signals:
    void lineActivated(const kernelpad::SourceLine& line);
    /// The user has selected this in the drawing.
    void chosen(const kernelpad::ui::TraceSelection& selection);
    void groupRequested(std::uint64_t group);

protected:
    void changeEvent(QEvent* event) override;

private:
    QWidget* makeFaults();
    QWidget* makePhaseBar();
    QWidget* makeSites();
    void paintLegend();

    TraceModel model_;
    TraceSelection selection_;
    TraceCanvas* canvas_;
    QSlider* phase_;
    QLabel* phaseName_;
    QListWidget* sites_;
    SelectionPane* pane_;
    QSplitter* lower_;
    std::vector<std::pair<QLabel*, unsigned>> legend_;
};

} // namespace kernelpad::ui
