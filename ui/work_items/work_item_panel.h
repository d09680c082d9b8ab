#pragma once

#include <QWidget>

namespace kernelpad::ui {

class Document;
class Session;

/// What each work-item read and wrote.
class WorkItemPanel : public QWidget {
    Q_OBJECT

public:
    WorkItemPanel(Document& document, Session& session);

    /// Notebook > Trace Work-Items.
    void start();

signals:
    void placeActivated(const std::string& file, int line, int column);
};

} // namespace kernelpad::ui
