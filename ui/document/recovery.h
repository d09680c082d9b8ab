#pragma once

#include <kernelpad/ui/document/document.h>

#include <QLockFile>
#include <QThreadPool>

namespace kernelpad::ui {

/// Keeps a copy of a document's unsaved work in the user's data folder. The copy goes when the work
/// is saved or this object ends, so a copy that remains means that Kernelpad was killed.
class Recovery : public QObject {
public:
    explicit Recovery(Document& document);
    ~Recovery() override;

    /// Starts to write the copy now, without waiting for a pause in the edits.
    void flush();

    /// The copies that no running Kernelpad owns, newest first.
    static QStringList abandoned();
    /// Replaces the document with the work in a copy, and removes the copy. Throws an Error.
    void restore(const QString& copy);

private:
    Document& document_;
    QString file_;
    QLockFile lock_;
    QTimer delay_;
    QThreadPool writer_;
};

} // namespace kernelpad::ui
