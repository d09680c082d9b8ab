#pragma once

#include <kernelpad/ui/session/task.h>

#include <QWidget>

class QLabel;
class QPushButton;
class QScrollArea;
class QToolButton;
class QTreeView;

namespace kernelpad {
struct BenchOutcome;
struct BenchPlan;
} // namespace kernelpad

namespace kernelpad::ui {

class ResultCard;
class RunList;
class Session;

/// Measures the device, and compares it with other devices and dates.
class BenchmarkPage : public QWidget {
    Q_OBJECT

public:
    explicit BenchmarkPage(Session& session);

    /// Runs the plan on the session's device, ignoring any device that the plan names.
    void start(BenchPlan plan);
    /// Saves the runs that are shown. This and `importFrom` report success or failure on the page.
    void exportTo(const QString& file);
    void importFrom(const QString& file);

signals:
    /// A result has been added to the history, or removed from it.
    void historyChanged();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeSidebar();
    QWidget* makeHeader();
    QWidget* makeCards();
    void chooseExport();
    void removeCurrent();
    void finish(const BenchOutcome& outcome);
    void reload();
    void showLatest();
    void refresh();
    void refreshHeader();
    void say(const QString& text, const char* role = "");

    Session& session_;
    RunList* list_;
    QTreeView* view_;
    QScrollArea* scroll_;
    std::vector<ResultCard*> cards_; ///< made when the page is first shown
    QLabel* title_;
    QLabel* subtitle_;
    QLabel* message_;
    QPushButton* run_;
    QPushButton* operations_;
    QPushButton* stop_;
    QPushButton* export_;
    QToolButton* import_;
    QToolButton* remove_;
    Task running_;
};

} // namespace kernelpad::ui
