#pragma once

#include <kernelpad/runner/probe.h>
#include <kernelpad/ui/editor/line_notes.h>
#include <kernelpad/ui/session/notebook_state.h>
#include <kernelpad/ui/session/task.h>

#include <QWidget>

class QComboBox;
class QLabel;

namespace kernelpad::ui {

class Document;
class MessageList;
class Session;
class SpeedTracker;

/// Above the editor: a launch's cost on the modelled GPU, and what would help most. While it is
/// open, it counts again after each run has been checked and timed.
class CostBar : public QWidget {
    Q_OBJECT

public:
    CostBar(Document& document, Session& session, const SpeedTracker& tracker);

    void open();
    void dismiss();

signals:
    void toggled();
    void placeActivated(const std::string& file, int line, int column);
    /// For the editor's gutter. Empty while there is nothing that is up to date.
    void figuresChanged(const std::map<kernelpad::SourceLine, kernelpad::ui::LineFigures>& figures);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void listSteps();
    void countIfDue();
    void count();
    void take(const ProbeOutcome& outcome, const Basis& basis);
    void display(const Profile& profile);
    void fitAdvice();
    void refresh();

    Document& document_;
    Session& session_;
    const SpeedTracker& tracker_;
    Task task_;
    bool isDue_ = false; ///< it must count once the session is free
    std::vector<StepPath> steps_;
    StepPath chosen_;            ///< empty until the user chooses, or a count has ended
    std::optional<Basis> basis_; ///< of the figures, while they are up to date
    double seconds_ = 0;         ///< of the last count of the chosen step
    QLabel* headline_;
    QLabel* note_;
    QComboBox* step_;
    MessageList* advice_;
};

} // namespace kernelpad::ui
