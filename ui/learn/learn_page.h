#pragma once

#include <kernelpad/notebook/file.h>

#include <QWidget>

namespace kernelpad::ui {

class Document;
class Session;

/// The course, and how far the user has come.
class LearnPage : public QWidget {
    Q_OBJECT

public:
    LearnPage(Document& document, Session& session);

    /// The open lesson's text, hints and grade, for the top of the notebook's cells. It hides
    /// itself while the notebook is no lesson.
    QWidget* makeLessonPanel();

signals:
    /// To be opened in place of the notebook, if the user agrees. `path` may be empty.
    void openRequested(const kernelpad::NotebookFile& file, const std::filesystem::path& path,
                       const std::filesystem::path& folder);
    /// The lesson's panel asks for this page.
    void showRequested();
    void placeActivated(const std::string& file, int line, int column);
};

} // namespace kernelpad::ui
