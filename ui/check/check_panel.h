#pragma once

#include <kernelpad/model/diagnostic.h>

#include <QWidget>

#include <memory>

class QLabel;
class QProgressBar;
class QStackedWidget;
class QToolButton;

namespace kernelpad {
class Checker;
struct CheckReport;
} // namespace kernelpad

namespace kernelpad::ui {

class Document;
class FindingList;
class Session;

/// What Check found: races, bad accesses, divergent barriers and uninitialised reads.
class CheckPanel : public QWidget {
    Q_OBJECT

public:
    CheckPanel(Document& document, Session& session);
    ~CheckPanel() override;

    /// The Check button.
    void start();
    QString status() const;

signals:
    void placeActivated(const std::string& file, int line, int column);
    /// For the editor, beside the compiler's own.
    void marksChanged(const std::vector<kernelpad::Diagnostic>& marks);

protected:
    void changeEvent(QEvent* event) override;

private:
    /// A check, with what it is a check of.
    struct Subject;

    void finish(const CheckReport& report);
    void fillList();
    bool isOutdated() const;
    void refresh();

    Document& document_;
    Session& session_;
    std::unique_ptr<Checker> checker_;
    std::unique_ptr<Subject> subject_;
    std::vector<Diagnostic> marks_;

    QLabel* icon_;
    QLabel* status_;
    QProgressBar* progress_;
    QToolButton* button_;
    QStackedWidget* pages_;
    QLabel* hint_;
    FindingList* list_;
};

} // namespace kernelpad::ui
