#pragma once

#include <kernelpad/lessons/classes/reports.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/ui/session/task.h>

#include <QTimer>
#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;
class QTreeWidget;

namespace kernelpad::ui {

class Session;
class Study;

/// Grades a class on the simulator, with a row for each submission.
class GradeTable : public QWidget {
    Q_OBJECT

public:
    GradeTable(Study& study, Session& session);

    /// Takes a folder or a zip archive. Throws an Error if it has nothing to grade.
    void grade(const std::filesystem::path& source);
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
    void saveTable();
    void saveReports();
    std::string lessonId() const;
    void openRow(int row);

    Study& study_;
    Session& session_;
    std::filesystem::path source_;
    Roster roster_;
    std::uint32_t seed_ = 0;
    std::vector<Grade> grades_;
    Task grading_;
    QTimer next_;
    QLabel* summary_;
    QComboBox* lesson_;
    QCheckBox* hostPrograms_;
    QPushButton* again_;
    QPushButton* save_;
    QPushButton* reports_;
    QTreeWidget* table_;
    QLabel* details_;
};

} // namespace kernelpad::ui
