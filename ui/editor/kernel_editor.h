#pragma once

#include <kernelpad/model/source/source_index.h>
#include <kernelpad/ui/editor/code_view.h>
#include <kernelpad/ui/editor/diagnostic_marks.h>
#include <kernelpad/ui/editor/line_notes.h>

namespace kernelpad::ui {

class CodeAssist;

enum class Language { OpenCl, Python, Notebook };

/// An editor for one source of OpenCL C, a notebook's Python, or the notebook's own text. Its owner
/// keeps the undo history.
class KernelEditor : public CodeView {
    Q_OBJECT

public:
    explicit KernelEditor(QWidget* parent = nullptr, Language language = Language::OpenCl);

    /// The bytes that `setBytes` was given, with the user's edits and no other change.
    std::string bytes() const;
    /// Changes only the span that differs and puts the caret after it, without scrolling or a
    /// signal.
    void setBytes(std::string_view bytes);

    /// Marks them all, whatever file they name.
    void setDiagnostics(const std::vector<Diagnostic>& diagnostics) { marks_.set(diagnostics); }
    void setDimmedLines(const std::vector<int>& lines, DiagnosticMarks::Dimming why)
    {
        marks_.dim(lines, why);
    }
    /// `index` may be null. `name` is this source's name in the index.
    void setIndex(std::shared_ptr<const SourceIndex> index, const std::string& name);
    /// What the word at this byte means; null if that is unknown.
    const SourceSymbol* symbolAt(long position) const;
    SourcePlace placeAt(long position) const;
    const DiagnosticMarks& marks() const { return marks_; }
    LineNotes& notes() { return notes_; }
    int caretLine() const
    {
        return static_cast<int>(send(SCI_LINEFROMPOSITION, send(SCI_GETCURRENTPOS))) + 1;
    }
    /// Lines and character columns count from 1; column 0 is the line's first word.
    void goTo(int line, int column);

    std::vector<ByteRange> findAll(std::string_view text, bool matchCase, bool wholeWords) const;
    void highlight(const std::vector<ByteRange>& matches);
    /// Puts `text` in place of each of the ascending ranges, as one edit by the user.
    void replaceMatches(const std::vector<ByteRange>& matches, std::string_view text);

public slots:
    void toggleComment();
    /// These two are for the caret's line.
    void toggleBreakpoint() { toggleBreakpointOn(caretLine()); }
    void askForCondition();
    /// Goes to the definition of the word at the caret, or to the header that its line includes.
    void goToDefinition();
    /// Folds or unfolds the block at the caret.
    void toggleFold();
    void toggleAllFolds();

signals:
    /// Once for each thing that the user does to the text. A slot may call `setBytes`.
    void edited();
    /// For a header, the place has only the name that the #include gives.
    void definitionRequested(const kernelpad::SourcePlace& place);

protected:
    void applyColors() override;
    void extendMenu(QMenu& menu) override;
    bool event(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void toggleBreakpointOn(int line);
    void reportEdits();
    void fitMargins();
    QString toolTipAt(QPoint point) const;
    ByteRange wordAt(long position) const;
    bool isOpenCl() const { return language_ == Language::OpenCl; }

    Language language_;
    std::shared_ptr<const SourceIndex> index_;
    std::string name_;
    DiagnosticMarks marks_;
    LineNotes notes_;
    CodeAssist* assist_;
    bool hasByteOrderMark_ = false;
    bool unreported_ = false;
};

} // namespace kernelpad::ui
