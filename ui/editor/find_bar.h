#pragma once

#include <kernelpad/ui/editor/kernel_editor.h>

#include <QFrame>
#include <QPointer>

class QLabel;
class QLineEdit;
class QToolButton;

namespace kernelpad::ui {

/// Finds and replaces in one editor at a time. It is hidden until it is opened.
class FindBar : public QFrame {
    Q_OBJECT

public:
    explicit FindBar(QWidget* parent = nullptr);

    /// Null for none.
    void setEditor(KernelEditor* editor);
    /// Takes the focus, and the selection as the text to find.
    void open(bool withReplace);
    void dismiss();
    /// Selects the next or previous match, going round at the ends.
    void step(bool forwards);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    bool event(QEvent* event) override;

private:
    void search();
    void searchAsTyped();
    void selectFrom(long position);
    void showCount();
    void replaceOne();
    void replaceAll();

    QPointer<KernelEditor> editor_;
    std::vector<ByteRange> matches_;
    QTimer research_; ///< runs once the editor's text has settled
    QLineEdit* find_;
    QLineEdit* replacement_;
    QToolButton* matchCase_;
    QToolButton* wholeWords_;
    QLabel* count_;
    QWidget* replaceButtons_;
};

} // namespace kernelpad::ui
