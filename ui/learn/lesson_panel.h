#pragma once

#include <kernelpad/runner/probe.h>
#include <kernelpad/ui/learn/lesson_layout.h>

#include <QWidget>

class QLabel;
class QPushButton;
class QScrollArea;
class QToolButton;

namespace kernelpad::ui {

class Document;
class GradeCard;
class LessonCard;
class ProseView;
class Session;
class SpeedTracker;
class Study;

/// The open lesson: its text, hints and grade. Its actions are the Lesson menu.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    LessonPanel(Study& study, Document& document, Session& session);

    /// Makes a run's comparisons show the tracker's medians, as the Timing panel does.
    void useTimes(const SpeedTracker& tracker);

signals:
    void courseRequested();
    /// The panel is about to show a grade, a hint or the solution, so it should be brought into
    /// view.
    void wanted();
    void placeActivated(const std::string& file, int line, int column);
    void debugRequested(const kernelpad::LaunchChoice& choice,
                        const kernelpad::RecordingRequest& wanted);
    void layoutWanted(const kernelpad::ui::LessonLayout& layout);

private:
    void makeActions();
    QWidget* makeHeader();
    QWidget* makeText();
    QWidget* makeFooter();
    void showLesson();
    void refresh();
    void showSolution();
    void showRun();
    void askForPanels();
    /// Scrolls to the card, once it has its size.
    void reveal(QWidget* card);
    /// Moves this many lessons forwards or back. Past either end, it shows the course.
    void step(int places);

    Study& study_;
    Document& document_;
    Session& session_;
    const SpeedTracker* tracker_ = nullptr;
    QAction* grade_ = nullptr;
    QAction* hint_ = nullptr;
    QAction* showSolution_ = nullptr;
    QAction* previous_ = nullptr;
    QAction* next_ = nullptr;
    QAction* restore_ = nullptr;
    QAction* startAgain_ = nullptr;
    QAction* allPanels_ = nullptr;
    QLabel* place_ = nullptr;
    QToolButton* more_ = nullptr;
    QScrollArea* scroll_ = nullptr;
    QLabel* title_ = nullptr;
    QLabel* trouble_ = nullptr;
    ProseView* text_ = nullptr;
    LessonCard* task_ = nullptr;
    LessonCard* hints_ = nullptr;
    LessonCard* solution_ = nullptr;
    GradeCard* result_ = nullptr;
    LessonCard* ran_ = nullptr;
    LessonCard* look_ = nullptr;
    LessonCard* alongside_ = nullptr;
    QPushButton* toOwnValues_ = nullptr;
    QWidget* footer_ = nullptr;
    QPushButton* gradeButton_ = nullptr;
    QPushButton* solutionButton_ = nullptr;
    QPushButton* onward_ = nullptr;
};

} // namespace kernelpad::ui
