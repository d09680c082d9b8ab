#pragma once

#include <Qsci/qsciscintilla.h>

#include <string>
#include <string_view>

namespace kernelpad::ui {

/// Bytes `begin` up to `end` of a view's text.
struct ByteRange {
    long begin = 0;
    long end = 0;

    bool operator==(const ByteRange&) const = default;
};

/// Scintilla as a well-behaved part of the window: it follows the theme, keeps no undo history,
/// and leaves the window's shortcuts and dropped files to the window. It starts read-only.
class CodeView : public QsciScintilla {
    Q_OBJECT

public:
    explicit CodeView(QWidget* parent = nullptr);

    /// The text as it is stored. The view is valid until the next change.
    std::string_view contents() const;
    /// These two work on a read-only view too.
    void replaceRange(ByteRange range, std::string_view bytes);
    void setContents(std::string_view bytes) { replaceRange({0, length()}, bytes); }

    ByteRange selectedRange() const;
    void selectRange(ByteRange range);

    /// SendScintilla without its ambiguous overloads.
    long send(unsigned message, long first = 0, long second = 0) const;

protected:
    virtual void applyColors();
    /// Adds entries to the end of the context menu.
    virtual void extendMenu(QMenu&) {}

    bool event(QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    QMimeData* toMimeData(const QByteArray& text, bool rectangular) const override;
    QByteArray fromMimeData(const QMimeData* source, bool& rectangular) const override;

private:
    bool belongsToWindow(const QKeyEvent& key) const;
};

} // namespace kernelpad::ui
