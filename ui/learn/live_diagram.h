#pragma once

#include <kernelpad/runner/simulation.h>

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QToolButton;

namespace kernelpad::ui {

class Document;
class FigureView;
class Session;
class Study;

/// Shows what the learner's kernel reads and writes in a tiny case, and follows their typing. It
/// hides itself unless the lesson has such a case.
class LiveDiagram : public QWidget {
    Q_OBJECT

public:
    LiveDiagram(Study& study, Document& document, Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showLesson();
    void trace();
    void take(const SimulationReport& report);
    void showPhase(std::size_t phase);

    Study& study_;
    Session& session_;
    /// A worker of its own, so that the diagram never interrupts a check that the learner has asked
    /// for.
    std::unique_ptr<SimulatorClient> simulator_;
    QTimer pause_;
    std::optional<RunRequest> traced_;
    std::optional<Trace> trace_;
    std::size_t phase_ = 0;
    QComboBox* step_;
    QLabel* phaseName_;
    QToolButton* back_;
    QToolButton* onward_;
    QLabel* note_;
    FigureView* view_;
};

} // namespace kernelpad::ui
