#pragma once

#include <kernelpad/model/diagnostic.h>

#include <QWidget>

namespace kernelpad::ui {

class Document;
class Session;

/// What Check found: races, bad accesses, divergent barriers and uninitialised reads.
class CheckPanel : public QWidget {
    Q_OBJECT

public:
    CheckPanel(Document& document, Session& session);

    /// The Check button.
    void start();

signals:
    void placeActivated(const std::string& file, int line, int column);
    /// For the editor, beside the compiler's own.
    void marksChanged(const std::vector<kernelpad::Diagnostic>& marks);
};

} // namespace kernelpad::ui
