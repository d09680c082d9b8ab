#pragma once

#include <kernelpad/notebook/file/file.h>

#include <QStackedWidget>

namespace kernelpad::ui {

class CardColumn;
class Document;
class GradeTable;
class LessonPanel;
class Session;
class Study;

/// The Learn page: lists the course's lessons with the user's progress, and grades folders.
class LearnPage : public QStackedWidget {
    Q_OBJECT

public:
    LearnPage(Document& document, Session& session);

    /// The open lesson's text, hints and grade, for the top of the notebook's cells. It hides
    /// itself while the notebook is no lesson. Its actions are for a menu. The caller gives it a
    /// parent.
    LessonPanel* lessonPanel() const { return panel_; }
    /// The live diagram, for under the plot. The caller gives it a parent.
    QWidget* diagram() const { return diagram_; }
    /// Opens a lesson's file, and its folder as the course. If it can't, this page says why.
    void openLesson(const std::filesystem::path& file);

    Study& study() { return *study_; }

signals:
    /// To be opened in place of the notebook, if the user agrees. `path` may be empty.
    void openRequested(const kernelpad::NotebookFile& file, const std::filesystem::path& path,
                       const std::filesystem::path& folder);
    /// The lesson's panel asks for this page.
    void showRequested();
    /// The panel is about to show a grade, a hint or the solution.
    void lessonPanelWanted();
    void placeActivated(const std::string& file, int line, int column);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showCourse();
    QWidget* makeHeader();
    QWidget* makeLessons();
    QWidget* makeTeachersRow();
    void useCourse(const QString& folder);
    void gradeClass(const QString& source);

    Study* study_;
    CardColumn* course_;
    GradeTable* grades_;
    LessonPanel* panel_;
    QWidget* diagram_;
    QString error_; ///< of the last attempt to open a folder
};

} // namespace kernelpad::ui
