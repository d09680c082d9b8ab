#pragma once

#include <kernelpad/model/source/diagnostic.h>
#include <kernelpad/model/source/signature.h>
#include <kernelpad/ui/log/log_parts.h>

class QPushButton;

namespace kernelpad::ui {

class CodeView;
class MessageList;
class KernelTable;
class PageSwitch;

/// What the panel shows of one build.
struct BuildSummary {
    bool succeeded = false;
    double seconds = 0;
    std::vector<Diagnostic> diagnostics;
    std::string log;
    std::vector<KernelSignature> kernels;
    bool offersFixes = true; ///< whether to offer Define and Add file for what is missing
    bool offersSimulator = false;
    bool knowsPrivateMemory = true;
    bool needsKernel = true; ///< false if all the steps are built-in operations or Python
};

/// Shows the last build: its messages, what its kernels use, and the driver's raw log.
class BuildLogPanel : public QWidget {
    Q_OBJECT

public:
    explicit BuildLogPanel(QWidget* parent = nullptr);

    /// Adds a page, which is offered once the program has built.
    void addAssembly(QWidget* page);
    void showAssembly();

    /// Back to the state before any build.
    void clear();
    /// The last result stays in view meanwhile.
    void setBuilding();
    void setResult(const BuildSummary& build);

    /// "Built in 84.0 ms, no warnings"
    QString status() const;

signals:
    void placeActivated(const std::string& file, int line, int column);
    void kernelActivated(const std::string& name);
    void assemblyChosen();
    void simulatorRequested();
    void defineRequested(const std::string& name);
    /// `name` is the missing include, or the undeclared name that another file may declare.
    void addFileRequested(const std::string& name);

private:
    QWidget* makeMessagesPage();
    void setStatus(StatusLine::State state, const QString& text);
    void offerFixes();

    bool offersFixes_ = true;
    StatusLine* status_;
    PageSwitch* pages_;
    std::vector<Diagnostic> diagnostics_;
    MessageList* list_;
    KernelTable* kernels_;
    CodeView* log_;
    QWidget* assembly_ = nullptr;
    QFrame* bar_;
    QLabel* hint_;
    QWidget* fixes_;
    QPushButton* define_;
    QPushButton* simulator_ = nullptr;
    QWidget* messages_;
    std::string fixSubject_;
};

} // namespace kernelpad::ui
