#pragma once

#include <kernelpad/model/source/diagnostic.h>
#include <kernelpad/model/source/source_index.h>
#include <kernelpad/notebook/problem.h>
#include <kernelpad/runner/probe.h>
#include <kernelpad/ui/debugger/moves.h>
#include <kernelpad/ui/learn/lesson_layout.h>

#include <QSplitter>

#include <filesystem>

class QSettings;
class QTabWidget;

namespace kernelpad::ui {

class AssemblyView;
class BuildLogPanel;
class CellsPanel;
class CheckPanel;
class CostBar;
class Document;
class EditorPanel;
class HostPanel;
class OutputPanel;
class Player;
class PlotPanel;
class ResultsView;
class Session;
class SpeedPanel;
class SpeedTracker;
class TimingPanel;
class TunePanel;
class VariantBar;
class WorkItemPanel;

/// The notebook's panels side by side, kept up to date with the document and the session.
class NotebookPage : public QSplitter {
    Q_OBJECT

public:
    /// `lesson` goes above the cells.
    NotebookPage(Document& document, Session& session, QWidget* lesson);

    CellsPanel& cells() const { return *cells_; }
    EditorPanel& editor() const { return *editor_; }
    ResultsView& results() const { return *results_; }
    PlotPanel& plots() const { return *plots_; }
    Player& player() const { return *player_; }
    HostPanel& host() const { return *host_; }
    SpeedTracker& speed() const { return *tracker_; }
    VariantBar& variants() const { return *variants_; }

    // Each brings its panel to the front, and starts it.
    void check();
    void tune();
    void trace();
    void measure();
    void runOnEveryDevice();
    void race();
    void debug(DebugMove move);
    void showAssembly();

    void stopDebugging();
    void toggleCost();
    void showResultsView();
    /// Goes to the notebook's text, or from there back to the source.
    void toggleText();
    void debugAt(const LaunchChoice& choice, const RecordingRequest& wanted);

    /// A lesson's diagram goes under the plot.
    void addDiagram(QWidget* diagram);
    void arrangeFor(const LessonLayout& lesson);

    /// Shows the cell, or for a build error the place in the source.
    void showCause(const Place& place, bool focus);
    /// Shows the Check tab, and the line of its first finding.
    void showCheckFindings();
    /// Brings back the left column, if it has made way for the work-items.
    void showCells();
    /// After an undo or redo, brings the source that it changed to the front.
    void showLatestChange();
    /// In reading order, for the keyboard to go round.
    std::vector<QWidget*> panels() const;
    /// Gives the cells a share of the width that suits larger text, or takes that back.
    void setPresenting(bool on);
    void saveLayout(QSettings& settings);
    /// Without stored sizes, the default ones.
    void restoreLayout(const QSettings& settings);

signals:
    void sourceFileRequested();
    /// `count` is like "2 findings" while Check has findings that are up to date, and else empty.
    void checkFindingsChanged(const QString& count);

protected:
    bool focusNextPrevChild(bool next) override;

private:
    void connectEditor();
    void connectRuns();
    void connectProbes();
    void showSources();
    bool showsText() const;
    void takeIndex(const std::shared_ptr<const SourceIndex>& index);
    void showBuild();
    void showMarks();
    void makeRoomForView();
    void makeRoomForPlots(bool two);
    void makeRoomForFrames(bool wanted);
    void moveLessonToLogs();
    void moveLessonBack();
    void raiseLogs();
    void lowerLogs();
    void showResults();
    void showTimes();
    void showRunEnd();
    void useSimulator();
    void showArrayOf(const Place& place);
    void define(const std::string& name);

    Document& document_;
    Session& session_;
    QWidget* lesson_;
    SpeedTracker* tracker_;
    Player* player_;
    CellsPanel* cells_;
    EditorPanel* editor_;
    QTabWidget* logs_;
    BuildLogPanel* buildLog_;
    OutputPanel* output_;
    ResultsView* results_;
    PlotPanel* plots_;
    TimingPanel* timing_;
    CheckPanel* check_;
    HostPanel* host_;
    SpeedPanel* speed_;
    TunePanel* tune_;
    VariantBar* variants_;
    WorkItemPanel* workItems_;
    CostBar* cost_;
    AssemblyView* assembly_;
    QTabWidget* views_;
    QSplitter* left_;
    QSplitter* middle_;
    QSplitter* right_;
    QList<int> sizesWithCells_;  ///< while the cells have made way for the work-items
    QList<int> sizesWithLesson_; ///< of the left column, while the lesson is among the logs
    std::map<QSplitter*, QList<int>> sizesWithoutLesson_; ///< while one is open
    std::vector<Diagnostic> checkMarks_;
    std::vector<Diagnostic> pythonMarks_;
    std::vector<Diagnostic> textMarks_;
    QList<int> sizesWithOnePlot_;
    QList<int> sizesWithTimeline_; ///< of the right column, while the timeline has made way
    QList<int> sizesBeforePresenting_;
    bool isNewNotebook_ = true;                          ///< it has had no index yet
    std::optional<std::filesystem::path> changedSource_; ///< by the latest change, if one was
    QString shownForCell_;        ///< the array that the last cell to open has brought up
    QList<int> sizesWithLowLogs_; ///< while the logs are raised
    bool logsHeightIsChosen_ = false;
    bool hasDraggedLesson_ = false; ///< the user has chosen the columns' widths in a lesson
    std::size_t dropped_ = 0;
};

} // namespace kernelpad::ui
