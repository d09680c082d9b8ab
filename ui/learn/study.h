#pragma once

#include <kernelpad/lessons/grading/grader.h>
#include <kernelpad/lessons/progress.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/ui/session/task.h>

namespace kernelpad::ui {

class Document;
class Session;

/// Keeps track of the course, the lesson that the open notebook answers, and its grade. A lesson
/// that is opened from here is stored as it changes, so nobody is asked to save it.
class Study : public QObject {
    Q_OBJECT

public:
    Study(Document& document, Session& session);
    ~Study() override;

    /// The course that the Learn page shows.
    const Course& course() const { return *course_; }
    /// An empty folder is the built-in course. Throws an Input error, and then changes nothing.
    void useCourse(const std::filesystem::path& folder);

    /// The lesson that the notebook answers, or null.
    const Lesson* lesson() const { return lesson_; }
    /// The course that this lesson belongs to.
    const Course& lessonCourse() const { return *lessonCourse_; }
    const Standing& standing() const { return standing_; }
    /// Why the learner's work or progress can't be stored; usually empty.
    const QString& trouble() const { return trouble_; }

    /// Opens a lesson of `course()` or `lessonCourse()`, as the learner left it.
    void open(const Lesson& lesson);
    void showHint();
    /// Shows the solution as a second variant, so the learner's code is untouched. One with Python
    /// or with cells of its own can't be a variant, and is only there to be read.
    void showSolution();
    void hideSolution();
    bool isSolutionShown() const;
    /// Whether the code that would run or be graded now is the solution's.
    bool isOnSolutionVariant() const;
    /// Gives the notebook the case's parameters and inputs. This can be undone.
    void useCase(const FailingCase& example);
    /// Gives the notebook the lesson's own parameters and inputs again. This can be undone.
    void restoreData();
    bool hasLessonsData() const;
    /// Goes back to the lesson's starting notebook. This can be undone.
    void startAgain();

    void grade();
    bool isGrading() const { return static_cast<bool>(grading_); }
    /// Whether the last grading ended without a grade.
    bool wasStopped() const { return stopped_; }
    const std::optional<Grade>& lastGrade() const { return grade_; }
    /// Whether the source has changed since that grade.
    bool isGradeOld() const;
    /// For work that is begun with Session::beginTask. It needs a device.
    Grader& grader();

    /// Stores the learner's latest changes now.
    void keep();

signals:
    void openRequested(const kernelpad::NotebookFile& file, const std::filesystem::path& path,
                       const std::filesystem::path& folder);
    /// Another lesson, or none.
    void lessonChanged();
    void changed();
    void graded();

private:
    void notebookReplaced();
    void notebookChanged();
    void findLesson(const std::shared_ptr<const Course>& first);
    /// Stores `standing_`. If that fails, `trouble_` says why.
    void record();
    void store();
    std::string sourceText() const;
    /// Copies from `model` the cells that the lesson provides, and leaves those that the learner
    /// writes.
    void copyGivenCells(Notebook& notebook, const Notebook& model) const;
    bool hasDataOf(const Notebook& model) const;

    Document& document_;
    Session& session_;
    std::shared_ptr<const Course> builtIn_;
    std::shared_ptr<const Course> course_;
    std::shared_ptr<const Course> lessonCourse_;
    std::shared_ptr<const Course> opening_; ///< while `open` is under way
    const Lesson* lesson_ = nullptr;
    Standing standing_;
    /// The work as this window last found it on disk. If the file differs, another window wrote it.
    std::optional<Notebook> storedWork_;
    std::optional<Notebook> openingWork_;
    std::string asideTag_; ///< names the file for this window's work, if the other one's came first
    QString trouble_;
    bool isOwnWork_ = false; ///< opened from the course, and not from somebody's file
    bool hasNews_ = false;   ///< `standing_.work` has yet to be stored
    QTimer delay_;

    std::unique_ptr<Grader> grader_;
    Task grading_;
    bool stopped_ = false;
    bool showsSolutionText_ = false;
    std::optional<Grade> grade_;
    std::string gradedText_;
    std::optional<Notebook> usedCase_; ///< the failing case that the notebook was last given
};

} // namespace kernelpad::ui
