#pragma once

#include <kernelpad/runner/probe.h>
#include <kernelpad/ui/debugger/moves.h>
#include <kernelpad/ui/session/notebook_state.h>
#include <kernelpad/ui/session/task.h>

#include <QThreadPool>
#include <QWidget>

class QComboBox;
class QFrame;
class QLabel;
class QLineEdit;
class QSpinBox;
class QGridLayout;

namespace kernelpad::ui {

class DebugPane;
class Debugger;
class Document;
class Session;
class TraceModel;
class TraceView;
struct TraceSelection;

/// The Work-items tab, which shows what each work-item read and wrote, and steps through one. It
/// starts a trace by itself when it is first shown for a notebook or a variant, and gives up if
/// that takes long.
class WorkItemPanel : public QWidget {
    Q_OBJECT

public:
    WorkItemPanel(Document& document, Session& session);

    /// Notebook > Trace Work-Items.
    void start();
    /// Opens the debugger afresh.
    void debug(const LaunchChoice& choice, RecordingRequest wanted,
               std::optional<DebugMove> then = {});
    /// If the debugger is closed, it opens on the selected work-item first.
    void move(DebugMove move);
    Debugger& debugger() const { return *debugger_; }
    /// Null while there is no trace.
    TraceView* view() const { return view_; }

signals:
    void placeActivated(const std::string& file, int line, int column);
    /// As for EditorPanel::setStep.
    void stepChanged(const kernelpad::SourceLine& current,
                     const std::map<kernelpad::SourceLine, std::string>& values);
    /// The debugger has moved to this line.
    void stepReached(const kernelpad::SourceLine& place);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// What a trace was made from.
    struct Origin : Basis {
        LaunchId launch;
    };

    QWidget* makeControls();
    void listSteps();
    void forget();
    void startIfUntried();
    void trace(bool asked);
    void index(const SimulationReport& report, const Origin& origin, bool asked);
    void take(const SimulationReport& report, TraceModel* model, Origin origin, bool asked);
    void display(const SimulationReport& report, TraceModel model, const Origin& origin);
    void showProblem(const QString& text);
    bool isOutdated() const;
    void refresh();
    void connectDebugger();
    void takeChoice(const TraceSelection& selection);
    void showMoment();

    Document& document_;
    Session& session_;
    std::vector<StepPath> steps_;
    std::string variant_;
    bool tried_ = false;
    bool isWaiting_ = false; ///< for the session to settle
    Task task_;
    std::optional<Origin> origin_;
    std::size_t traceNumber_ = 0; ///< counts traces, so that an overtaken one is dropped

    QComboBox* step_;
    QSpinBox* launch_;
    QLineEdit* groups_;
    QLabel* status_;
    QLabel* coverage_;
    QFrame* problemBox_;
    QLabel* problem_;
    QLabel* empty_;
    QWidget* veil_; ///< dims the view
    QGridLayout* stage_;
    TraceView* view_ = nullptr;
    Debugger* debugger_;
    DebugPane* debugPane_;
    bool wasOutdated_ = false; ///< whether the debugger's recording was, when it was last shown
    QThreadPool indexer_;
};

} // namespace kernelpad::ui
