#pragma once

#include <kernelpad/trace/finding.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/editor/line_notes.h>

#include <QWidget>

#include <string>
#include <vector>

class QLabel;
class QTabWidget;
class QToolButton;

namespace kernelpad::ui {

class FindBar;

/// One source file, as a tab of the panel shows it.
struct EditorSource {
    std::string name; ///< as diagnostics call it; unique
    std::string bytes;
    bool modified = false;
    QStringList sharedWith; ///< the other variants that use this file
    Language language = Language::OpenCl;
};

/// A program's sources, each in an editor of its own, with find and replace.
///
/// It answers Ctrl+F, Ctrl+H, F3 and Ctrl+/ as plain keys, so a menu may claim them as shortcuts.
class EditorPanel : public QWidget {
    Q_OBJECT

public:
    explicit EditorPanel(QWidget* parent = nullptr);

    /// A source that keeps its name keeps its editor. So it is safe to call this after every
    /// change, even from a slot of `sourceEdited`.
    void setSources(const std::vector<EditorSource>& sources);
    void setDiagnostics(std::vector<Diagnostic> diagnostics);
    void setDimmedLines(const std::vector<SourceLine>& lines, DiagnosticMarks::Dimming why);
    /// Takes Clang's index, for the outline, hover help and definitions. It may be null.
    void setIndex(std::shared_ptr<const SourceIndex> index);
    /// Null if the index has no such kernel.
    const SourceSymbol* kernelNamed(const std::string& name) const;
    /// Marks the debugger's current line, and puts values beside lines.
    void setStep(const SourceLine& current, const std::map<SourceLine, std::string>& values);
    /// Where edits have moved the line that was last current.
    std::optional<SourceLine> lastStep() const;
    void setFigures(const std::map<SourceLine, LineFigures>& figures);
    /// The breakpoints of all sources, each with its condition.
    std::map<SourceLine, QString> breakpoints() const;
    /// As showPlace, but the focus stays where it is.
    void showLine(const SourceLine& place);
    void showSource(const std::string& name);
    /// Shows the source and puts the caret and the focus there. False if no source has this name.
    bool showPlace(const std::string& file, int line, int column);

    /// Null if there is none.
    KernelEditor* currentEditor() const;
    KernelEditor* editorOf(const std::string& name) const;

public slots:
    void find();
    void replace();
    void findNext();
    void findPrevious();
    void toggleComment();
    /// Opens the outline, which also takes a line's number.
    void askWhereToGo();
    /// Returns the caret to where it was before its last jump to a definition or from the outline.
    void goBack();

signals:
    void sourceEdited(const std::string& name, const std::string& bytes);
    void caretMoved(const kernelpad::SourceLine& place);
    void ownCopyRequested(const std::string& name);
    void currentChanged();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    KernelEditor* editorAt(int index) const;
    KernelEditor* makeEditor(const EditorSource& source);
    std::vector<Diagnostic> diagnosticsOf(const KernelEditor& editor) const;
    void updateTabIcons();
    void jumpTo(const SourcePlace& place);
    void showFunction();
    QWidget* makeSharingBar();
    void updateSharingBar();

    QTabWidget* tabs_;
    FindBar* findBar_;
    QLabel* empty_;
    QLabel* sharing_ = nullptr;
    QToolButton* outline_;
    std::shared_ptr<const SourceIndex> index_;
    std::vector<SourcePlace> jumpedFrom_;
    std::vector<Diagnostic> diagnostics_;
};

} // namespace kernelpad::ui
