#pragma once

#include <QTextEdit>

namespace kernelpad::ui {

/// A notebook's Markdown notes, as tall as they need. They come from anyone, so it shows no HTML,
/// loads no picture and follows no link.
class NotesView : public QTextEdit {
public:
    NotesView();

    void setNotes(const QString& markdown);

private:
    QString markdown_;
};

} // namespace kernelpad::ui
