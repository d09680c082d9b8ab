#pragma once

#include <kernelpad/lessons/course.h>
#include <kernelpad/lessons/grade.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/ui/session/task.h>

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QTreeWidget;

namespace kernelpad::ui {

class Session;
class Study;

/// Grades a folder of submissions, with a row for each.
class GradeTable : public QWidget {
    Q_OBJECT

public:
    GradeTable(Study& study, Session& session);

    /// Throws an Error if the folder has nothing to grade.
    void grade(const std::filesystem::path& folder);
    const std::vector<Grade>& grades() const { return grades_; }

signals:
    void openRequested(const kernelpad::NotebookFile& file, const std::filesystem::path& path,
                       const std::filesystem::path& folder);
    void closed();

private:
    void start();
    void gradeNext();
    void add(Grade grade);
    void refresh();
    void save();
    void openRow(int row);

    Study& study_;
    Session& session_;
    std::filesystem::path folder_;
    std::vector<std::filesystem::path> files_;
    QString leftOut_; ///< a warning of what else the folder holds
    std::vector<Grade> grades_;
    Task grading_;
    QTimer next_;
    QLabel* summary_;
    QComboBox* lesson_;
    QPushButton* again_;
    QPushButton* save_;
    QTreeWidget* table_;
    QLabel* details_;
};

} // namespace kernelpad::ui
