#pragma once

#include <kernelpad/trace/finding.h>
#include <kernelpad/ui/session/task.h>

#include <QWidget>

#include <memory>

class QLabel;
class QProgressBar;
class QStackedWidget;
class QToolButton;

namespace kernelpad {
struct SimulationReport;
} // namespace kernelpad

namespace kernelpad::ui {

class Document;
class MessageList;
class Session;
class StatusLine;

/// Lists the findings of the check that follows each run, or of the longer one that it runs itself.
class CheckPanel : public QWidget {
    Q_OBJECT

public:
    CheckPanel(Document& document, Session& session);
    ~CheckPanel() override;

    /// Starts a check, as the Check button does.
    void start();
    QString status() const;
    /// The lines that the editor should dim, as no checked work-item ran them.
    const std::vector<SourceLine>& unreached() const { return unreached_; }

signals:
    /// The user wants to step through this finding. It isn't emitted while the check is out of
    /// date.
    void findingActivated(const kernelpad::Finding& finding);
    void placeActivated(const std::string& file, int line, int column);
    /// The marks that the editor should show beside the compiler's. `unreached` may have changed
    /// too.
    void marksChanged(const std::vector<kernelpad::Diagnostic>& marks);

private:
    /// The latest check's report, and what it was made from.
    struct Subject;

    void takeRunCheck();
    void finish(const SimulationReport& report);
    void fillList();
    bool isOutdated() const;
    void refresh();

    Document& document_;
    Session& session_;
    std::unique_ptr<Subject> subject_;
    Task task_;
    std::vector<Diagnostic> marks_;
    std::vector<SourceLine> unreached_;

    StatusLine* status_;
    QProgressBar* progress_;
    QToolButton* button_;
    QStackedWidget* pages_;
    QLabel* hint_;
    MessageList* list_;
    std::map<int, Finding> findings_; ///< by row
};

} // namespace kernelpad::ui
