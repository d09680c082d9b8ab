#pragma once

#include <kernelpad/model/source/diagnostic.h>
#include <kernelpad/model/source/signature.h>

#include <QWidget>

class QLabel;
class QPushButton;

namespace kernelpad::ui {

class CodeView;
class MessageList;
class KernelTable;
class PageSwitch;

struct BuildSummary {
    bool succeeded = false;
    double seconds = 0;
    std::vector<Diagnostic> diagnostics;
    std::string log;
    std::vector<KernelSignature> kernels;
    std::string ptx;
    bool offersFixes = true; ///< Define and Add file, for a name or file that is missing
};

/// How the last build went: its messages, what its kernels use, and the driver's own words.
class BuildLogPanel : public QWidget {
    Q_OBJECT

public:
    explicit BuildLogPanel(QWidget* parent = nullptr);

    /// Back to the state before any build.
    void clear();
    /// The last result stays in view meanwhile.
    void setBuilding();
    void setResult(const BuildSummary& build);

    /// "Built in 84.0 ms, no warnings"
    QString status() const;

signals:
    void placeActivated(const std::string& file, int line, int column);
    void defineRequested(const std::string& name);
    /// `name` is the missing include, or the undeclared name that another file may declare.
    void addFileRequested(const std::string& name);

protected:
    void changeEvent(QEvent* event) override;

private:
    enum class State { Idle, Building, Clean, Warned, Failed };

    QWidget* makeMessagesPage();
    void setStatus(State state, const QString& text);
    void offerFixes();

    State state_ = State::Idle;
    bool offersFixes_ = true;
    QLabel* icon_;
    QLabel* status_;
    PageSwitch* pages_;
    std::vector<Diagnostic> diagnostics_;
    MessageList* list_;
    KernelTable* kernels_;
    CodeView* log_;
    CodeView* ptx_;
    QLabel* hint_;
    QWidget* fixes_;
    QPushButton* define_;
    QWidget* messages_;
    std::string fixSubject_;
};

} // namespace kernelpad::ui
