#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/runner/run.h>
#include <kernelpad/ui/learn/grade_card.h>
#include <kernelpad/ui/learn/lesson_panel.h>
#include <kernelpad/ui/learn/prose_view.h>
#include <kernelpad/ui/learn/study.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/speed_tracker.h>

#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

qsizetype indexOf(const Study& study)
{
    return study.lesson() - study.lessonCourse().lessons.data();
}

QString codeBlock(const std::string& code)
{
    return code.empty() ? QString() : "~~~~~~\n" + qt(code).trimmed() + "\n~~~~~~\n";
}

/// "On this device your code took 1.20 ms, and “built-in scan” 0.40 ms."
QString describeComparisons(const Lesson& lesson, const std::vector<StepResult>& steps)
{
    QString text;
    for (const StepResult& step : steps)
        if (std::ranges::count(lesson.comparisons, step.name) > 0 && step.launches > 0 &&
            !step.simulated)
            text += LessonPanel::tr(", and “%1” %2")
                        .arg(qt(step.name), qt(formatDuration(step.seconds)));
    return text.isEmpty() ? text
                          : LessonPanel::tr("On this device your code took %1%2. ")
                                .arg(qt(formatDuration(kernelSeconds({.steps = steps}))), text);
}

} // namespace

LessonPanel::LessonPanel(Study& study, Document& document, Session& session)
    : study_(study), document_(document), session_(session)
{
    setObjectName("lesson");
    setAccessibleName(tr("Lesson"));
    makeActions();
    setLayout(columnLayout({makeHeader(), {makeText(), 1}, makeFooter()}, tight));
    setFocusProxy(scroll_);

    connect(&study, &Study::lessonChanged, this, &LessonPanel::showLesson);
    connect(&study, &Study::changed, this, &LessonPanel::refresh);
    connect(&study, &Study::graded, this, [this] { reveal(result_); });
    connect(&session, &Session::devicesChanged, this, &LessonPanel::refresh);
    connect(&session, &Session::stateChanged, this, &LessonPanel::showRun);
    connect(&session, &Session::runEnded, this, [this] {
        if (ran_->isVisible())
            reveal(ran_);
    });
    showLesson();
}

void LessonPanel::makeActions()
{
    const auto add = [this](const QString& title, const QKeySequence& key, const QString& tip,
                            auto slot) {
        QAction* action = addAction(title, key, this, slot);
        action->setToolTip(withKey(tip, key));
        return action;
    };
    grade_ = add(tr("&Grade"), Qt::Key_F9, tr("Test your code on fresh inputs of several sizes"),
                 [this] {
                     emit wanted();
                     study_.grade();
                     reveal(result_);
                 });
    hint_ = add(tr("&Hint"), Qt::SHIFT | Qt::Key_F9, tr("Show one more hint"), [this] {
        emit wanted();
        study_.showHint();
        reveal(hints_);
    });
    showSolution_ = add(tr("&Solution"), Qt::CTRL | Qt::Key_F9,
                        tr("Change between a solution and your own code"), [this] {
                            emit wanted();
                            if (study_.isSolutionShown())
                                return study_.hideSolution();
                            study_.showSolution();
                            reveal(solution_);
                        });
    addAction(QString())->setSeparator(true);
    previous_ = add(tr("&Previous Lesson"), Qt::ALT | Qt::Key_Left, tr("The previous lesson"),
                    [this] { step(-1); });
    next_ = add(tr("&Next Lesson"), Qt::ALT | Qt::Key_Right,
                tr("The next lesson. Your work here is kept"), [this] { step(1); });
    addAction(QString())->setSeparator(true);
    allPanels_ = add(tr("Show A&ll Panels"), {}, {}, [this] { askForPanels(); });
    allPanels_->setCheckable(true);
    restore_ = add(tr("&Restore the Lesson's Data"), {}, {}, [this] { study_.restoreData(); });
    startAgain_ = add(tr("Start &Again (Undo brings your work back)"), {}, {},
                      [this] { study_.startAgain(); });
}

QWidget* LessonPanel::makeHeader()
{
    QToolButton* course = makeIconButton("learn", tr("All lessons (Ctrl+4)"));
    connect(course, &QToolButton::clicked, this, &LessonPanel::courseRequested);
    place_ = makeLabel({}, "muted");
    more_ = makeMenuButton("more", tr("More for this lesson"));
    more_->menu()->addActions({allPanels_, restore_, startAgain_});
    const auto arrow = [](const char* name, QAction* action) {
        action->setIcon(icon(name));
        action->setIconVisibleInMenu(false);
        return makeActionButton(action);
    };
    return makeBar({course, {place_, 1}, arrow("left", previous_), arrow("right", next_), more_});
}

QWidget* LessonPanel::makeText()
{
    title_ = makeParagraph({}, "title");
    trouble_ = makeParagraph({}, "warning");
    for (QLabel* label : {title_, trouble_})
        label->setContentsMargins(8, 0, 6, 0);
    text_ = new ProseView;
    text_->setAccessibleName(tr("The lesson's text"));
    task_ = new LessonCard("task");
    hints_ = new LessonCard("hints");
    solution_ = new LessonCard("solution");
    result_ = new GradeCard(study_, session_);
    ran_ = new LessonCard("ran");
    look_ = new LessonCard("look");
    alongside_ = new LessonCard("alongside");

    connect(result_, &GradeCard::placeActivated, this, &LessonPanel::placeActivated);
    connect(result_, &GradeCard::debugRequested, this,
            [this](const LaunchChoice& choice, const RecordingRequest& recording) {
                emit debugRequested(choice, recording);
                reveal(result_); // the panel has moved
            });
    toOwnValues_ = task_->addButton();
    toOwnValues_->setText(tr("Restore the lesson's data"));
    connect(toOwnValues_, &QPushButton::clicked, restore_, &QAction::trigger);

    QWidget* column = widgetWith(columnLayout({trouble_, title_, text_, task_, hints_, solution_,
                                               ran_, result_, look_, alongside_, spacer(1)},
                                              {.margins = {6, 8, 6, 8}, .spacing = 8}));
    scroll_ = makeReadingArea(column, tr("The lesson"));
    scroll_->setFocusPolicy(Qt::TabFocus);
    return scroll_;
}

QWidget* LessonPanel::makeFooter()
{
    const auto buttonFor = [](QAction* action) {
        auto* button = new QPushButton(action->iconText());
        button->setToolTip(action->toolTip());
        button->setFocusPolicy(Qt::TabFocus); // a click leaves the caret in the editor
        button->setAutoDefault(true);
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
        return button;
    };
    gradeButton_ = buttonFor(grade_);
    solutionButton_ = buttonFor(showSolution_);
    onward_ = buttonFor(next_);
    onward_->setProperty("role", "primary");
    footer_ =
        widgetWith(rowLayout({gradeButton_, buttonFor(hint_), solutionButton_, spacer(), onward_},
                             {.margins = {8, 6, 8, 6}, .spacing = 4}));
    return footer_;
}

void LessonPanel::step(int places)
{
    const std::vector<Lesson>& lessons = study_.lessonCourse().lessons;
    const qsizetype index = indexOf(study_) + places;
    if (index >= 0 && index < std::ssize(lessons))
        study_.open(lessons[static_cast<std::size_t>(index)]);
    else
        emit courseRequested();
}

void LessonPanel::showLesson()
{
    const Lesson* lesson = study_.lesson();
    const std::string& id = document_.whole().lesson;
    // Showing a widget that has no parent yet would make a window of it.
    if (parentWidget() || id.empty())
        setVisible(!id.empty());
    for (QWidget* part : std::initializer_list<QWidget*>{more_, footer_, text_})
        part->setVisible(lesson != nullptr);
    for (QAction* action : actions())
        action->setEnabled(lesson != nullptr);
    if (lesson) {
        const qsizetype count = std::ssize(study_.lessonCourse().lessons);
        previous_->setEnabled(indexOf(study_) > 0);
        onward_->setText(indexOf(study_) + 1 < count ? tr("Next") : tr("Finish"));
        title_->setText(qt(lesson->notebook.title));
        text_->setProse(qt(lesson->text));
        task_->setContent({&Colors::accent, tr("Your task"), {}, qt(lesson->task)});
        look_->setContent({&Colors::accent, tr("Worth a look"), {}, qt(lesson->look)});
        alongside_->setContent({&Colors::muted,
                                tr("The same program in C++, with OpenCL-CLHPP"),
                                {},
                                codeBlock(lesson->alongside)});
        showSolution_->setEnabled(lesson->hasSolution());
        solutionButton_->setVisible(lesson->hasSolution());
        if (lesson->isHost)
            QTimer::singleShot(0, this, [this] { emit placeActivated(inlinePythonName, 1, 0); });
    } else {
        place_->setText(tr("Lesson"));
        title_->setText(tr("A lesson of another course"));
        task_->setContent({&Colors::warning,
                           {},
                           tr("This notebook answers the lesson “%1”. To read and grade it, open "
                              "its course's folder on the Learn page.")
                               .arg(qt(id).left(64))});
    }
    alongside_->setVisible(lesson && !lesson->alongside.empty());
    scroll_->verticalScrollBar()->setValue(0);
    askForPanels();
    refresh();
    showRun();
}

void LessonPanel::askForPanels()
{
    const Lesson* lesson = study_.lesson();
    emit layoutWanted({lesson != nullptr, lesson && lesson->ownSteps,
                       lesson && !allPanels_->isChecked() ? lesson->panels : std::nullopt});
}

void LessonPanel::useTimes(const SpeedTracker& tracker)
{
    tracker_ = &tracker;
    connect(&tracker, &SpeedTracker::changed, this, &LessonPanel::showRun);
}

/// Shows the last run's times, or why it failed, as a lesson may hide the cell that says so.
void LessonPanel::showRun()
{
    const Lesson* lesson = study_.lesson();
    const std::optional<Attempt>& run = session_.state().lastRun;
    LessonCard::Content content{&Colors::muted, tr("The last run")};
    if (lesson && run && run->outdated.steps.empty()) {
        const RunReport& report = run->outcome.report;
        if (report.errors.empty()) {
            content.message =
                describeComparisons(*lesson, tracker_ ? tracker_->stepTimes() : report.steps);
            if (!lesson->goals.empty() && report.device && report.device->type == DeviceType::Cpu)
                content.message += tr("What is faster on a GPU may be slower on this CPU. The "
                                      "goal is judged on a model of a GPU.");
        } else if (const ErrorKind kind = report.errors.front().kind;
                   kind == ErrorKind::Check ||
                   (kind != ErrorKind::Build && !lesson->needs("cells"))) {
            content.message = qt(report.errors.front().message).left(1000);
        }
    }
    ran_->setContent(content);
    ran_->setVisible(!content.message.isEmpty());
}

void LessonPanel::showSolution()
{
    const Lesson* lesson = study_.lesson();
    solution_->setVisible(lesson && study_.isSolutionShown());
    if (!lesson || !study_.isSolutionShown())
        return;
    if (!lesson->isHost && !lesson->ownSteps)
        return solution_->setContent(
            {&Colors::muted, tr("This is a solution"),
             tr("Read it and run it. Only your own code earns a pass, and that "
                "is unchanged: Ctrl+F9 goes back to it.")});
    const bool isGiven =
        !lesson->isHost && lesson->solution.source == lesson->notebook.program.source;
    solution_->setContent(
        {&Colors::muted,
         tr("A solution"),
         {},
         codeBlock(isGiven ? "" : lesson->solution.source) + codeBlock(lesson->solution.cells)});
}

void LessonPanel::refresh()
{
    const Lesson* lesson = study_.lesson();
    const Standing& standing = study_.standing();
    const std::size_t shown = lesson ? std::min(standing.hints, lesson->hints.size()) : 0;
    showOrHide(trouble_, study_.trouble(), "warning");
    hints_->setVisible(shown > 0);
    showSolution();
    look_->setVisible(lesson && !lesson->look.empty() &&
                      (standing.passed || study_.isSolutionShown()));
    grade_->setEnabled(lesson && session_.device() && !session_.isSearching());
    toOwnValues_->setVisible(lesson && !study_.hasLessonsData());
    result_->refresh();
    if (!lesson)
        return;

    place_->setText((standing.passed ? tr("Lesson %1 of %2, passed") : tr("Lesson %1 of %2"))
                        .arg(indexOf(study_) + 1)
                        .arg(study_.lessonCourse().lessons.size()));
    QString hints;
    for (std::size_t i = 0; i < shown; ++i)
        hints += QString("**%1.** %2\n\n").arg(QString::number(i + 1), qt(lesson->hints[i]));
    hints_->setContent(
        {&Colors::muted, tr("Hints: %1 of %2").arg(shown).arg(lesson->hints.size()), {}, hints});
    hint_->setEnabled(shown < lesson->hints.size());
    solutionButton_->setText(study_.isSolutionShown() ? tr("My Code") : tr("Solution"));
    setRole(gradeButton_, standing.passed ? "" : "primary");
    onward_->setVisible(standing.passed);
}

void LessonPanel::reveal(QWidget* card)
{
    // The notes find their height only after they have been given their width.
    QTimer::singleShot(50, this, [this, card] {
        const int top = card->y() - 8;
        const int bottom = card->geometry().bottom() + 8 - scroll_->viewport()->height();
        const bool hasSequel = card != hints_ && card != ran_ && look_->isVisible();
        scroll_->verticalScrollBar()->setValue(hasSequel ? top : std::min(top, bottom));
    });
}

} // namespace kernelpad::ui
