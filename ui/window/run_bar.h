#pragma once

#include <kernelpad/ui/session/status.h>

#include <QElapsedTimer>
#include <QFrame>
#include <QTimer>

class QLabel;
class QProgressBar;
class QToolButton;

namespace kernelpad::ui {

class Document;
class Session;

/// The strip above the pages: the device, Run, Stop, Check and Tune, and how the notebook stands.
class RunBar : public QFrame {
    Q_OBJECT

public:
    RunBar(Document& document, Session& session);

    QAction* runAction() const { return run_; }
    QAction* stopAction() const { return stop_; }
    QAction* liveAction() const { return live_; }
    QAction* checkAction() const { return check_; }
    QAction* tuneAction() const { return tune_; }
    QAction* causeAction() const { return showCause_; }

    /// `count` is like "2 findings", or empty. It replaces the verdict, unless that is a failure.
    void setCheckFindings(const QString& count);

signals:
    void runRequested();
    void deviceChosen(const QString& id);
    /// The user wants to see the cell behind the verdict.
    void causeRequested(const kernelpad::Place& place);
    void checkFindingsRequested();

protected:
    void changeEvent(QEvent* event) override;

private:
    void progressed();
    void refresh();

    Document& document_;
    Session& session_;
    QAction* run_;
    QAction* stop_;
    QAction* live_;
    QAction* check_;
    QAction* tune_;
    QAction* showCause_;
    QLabel* activity_;
    QProgressBar* progress_;
    QToolButton* verdict_;
    std::optional<Place> cause_;
    QString checkFindings_;
    std::optional<std::pair<CellState, bool>> iconsFor_; ///< a new icon lays the bar out again
    QElapsedTimer busySince_;
    QTimer ticker_; ///< progress comes far more often than it can be read
};

} // namespace kernelpad::ui
