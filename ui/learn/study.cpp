#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/ui/learn/study.h>
#include <kernelpad/ui/session/session.h>

#include <QDir>
#include <QUuid>

namespace kernelpad::ui {
namespace {

namespace fs = std::filesystem;

constexpr auto solutionVariant = "solution";

/// Where the paths of a lesson's notebook start, while it has no file of its own.
fs::path homeOf(const Lesson& lesson)
{
    return lesson.folder.empty() ? fs::path(QDir::homePath().toStdString()) : lesson.folder;
}

} // namespace

Study::Study(Document& document, Session& session)
    : document_(document), session_(session),
      builtIn_(std::make_shared<const Course>(builtInCourse())), course_(builtIn_),
      lessonCourse_(builtIn_)
{
    delay_.setSingleShot(true);
    delay_.setInterval(1000);
    delay_.callOnTimeout(this, &Study::keep);
    connect(&document, &Document::replaced, this, &Study::notebookReplaced);
    connect(&document, &Document::changed, this, &Study::notebookChanged);
    // A kernel can hang a whole machine.
    connect(&session, &Session::runStarted, this, &Study::keep);
    connect(&session, &Session::taskStarted, this, &Study::keep);
    connect(&session, &Session::devicesChanged, this, [this] { grader_.reset(); });
}

Study::~Study()
{
    disconnect();
    keep();
}

void Study::useCourse(const fs::path& folder)
{
    course_ = folder.empty() ? builtIn_ : std::make_shared<const Course>(readCourse(folder));
    if (!isOwnWork_)
        findLesson(course_);
}

void Study::findLesson(const std::shared_ptr<const Course>& first)
{
    if (grading_)
        session_.stop();
    const std::string& id = document_.whole().lesson;
    lessonCourse_ = first->find(id) ? first : builtIn_;
    lesson_ = lessonCourse_->find(id);
    standing_ = lesson_ ? CourseProgress(*lessonCourse_).of(*lesson_) : Standing();
    grade_.reset();
    stopped_ = showsSolutionText_ = false;
    trouble_.clear();
    emit lessonChanged();
}

void Study::open(const Lesson& lesson)
{
    keep();
    opening_ = course_->find(lesson.id) == &lesson ? course_ : lessonCourse_;
    openingWork_ = CourseProgress(*opening_).of(lesson).work;
    emit openRequested({openingWork_.value_or(lesson.notebook)}, {}, homeOf(lesson));
    // It is still set if the user would rather stay with the notebook that was open.
    if (!std::exchange(opening_, nullptr))
        record();
}

void Study::notebookReplaced()
{
    isOwnWork_ = false;
    usedCase_.reset();
    keep();
    isOwnWork_ = opening_ != nullptr;
    storedWork_ = openingWork_;
    asideTag_ = QUuid::createUuid().toString(QUuid::Id128).left(8).toStdString();
    findLesson(isOwnWork_ ? std::exchange(opening_, nullptr) : course_);
}

void Study::notebookChanged()
{
    if (isOwnWork_ && lesson_) {
        Notebook work = document_.whole();
        relocate(work, document_.folder(), homeOf(*lesson_));
        if (work != standing_.work.value_or(lesson_->notebook)) {
            standing_.work = work == lesson_->notebook ? std::nullopt : std::optional(work);
            hasNews_ = true;
            if (!delay_.isActive())
                delay_.start();
        }
    }
    emit changed();
}

void Study::keep()
{
    if (hasNews_)
        record();
}

/// Another window may have stored something meanwhile, and that stays.
void Study::store()
{
    const CourseProgress progress(*lessonCourse_);
    bool collides = false;
    const Standing now = progress.change(*lesson_, [&](Standing& stored) {
        stored.passed = stored.passed || standing_.passed;
        stored.hints = std::max(stored.hints, standing_.hints);
        collides = hasNews_ && stored.work != storedWork_;
        if (hasNews_ && !collides)
            stored.work = standing_.work;
    });
    trouble_.clear();
    if (collides) {
        const fs::path aside =
            progress.setAside(*lesson_, standing_.work.value_or(lesson_->notebook), asideTag_);
        trouble_ = tr("Another window has changed this lesson, and its work stays. The work in "
                      "this window is kept in %1.")
                       .arg(aside.c_str());
    } else if (hasNews_) {
        storedWork_ = now.work;
    }
}

void Study::record()
{
    delay_.stop();
    try {
        store();
    } catch (const Error& error) {
        trouble_ = tr("Your work on this lesson can't be remembered, so save it with File ▸ Save "
                      "As. %1")
                       .arg(error.what());
    }
    hasNews_ = hasNews_ && !trouble_.isEmpty() && isOwnWork_;
    if (isOwnWork_)
        document_.setKeptElsewhere(trouble_.isEmpty() && document_.path().empty());
    emit changed();
}

void Study::showHint()
{
    standing_.hints = std::min(standing_.hints + 1, lesson_->hints.size());
    record();
}

void Study::showSolution()
{
    if (lesson_->isHost || lesson_->ownSteps) {
        showsSolutionText_ = true;
        emit changed();
        return;
    }
    const ProgramDef program = notebookWith(*lesson_, lesson_->solution).program;
    const auto add = [&](Notebook& notebook) {
        if (notebook.variants.empty())
            notebook.variants.push_back({.name = "mine"});
        if (!findNamed(notebook.variants, solutionVariant))
            notebook.variants.push_back({.name = solutionVariant, .program = program});
    };
    document_.editWhole(tr("Show Solution"), add, solutionVariant);
}

void Study::hideSolution()
{
    if (std::exchange(showsSolutionText_, false))
        emit changed();
    else
        document_.showVariant(variantNames(document_.whole()).front());
}

bool Study::isSolutionShown() const
{
    return showsSolutionText_ || isOnSolutionVariant();
}

bool Study::isOnSolutionVariant() const
{
    return document_.variant() == solutionVariant;
}

void Study::copyGivenCells(Notebook& notebook, const Notebook& model) const
{
    applyCase(notebook, model.params);
    if (!lesson_->ownSteps)
        notebook.steps = model.steps;
    for (const ArrayDef& given : model.arrays)
        if (ArrayDef* array = findNamed(notebook.arrays, given.name);
            array && findNamed(lesson_->notebook.arrays, given.name) && !given.isOutput() &&
            given.file.empty())
            *array = given;
}

void Study::useCase(const FailingCase& example)
{
    document_.edit(tr("Use the Failing Case"),
                   [&](Notebook& notebook) { copyGivenCells(notebook, example.notebook); });
    usedCase_ = example.notebook;
}

void Study::restoreData()
{
    document_.edit(tr("Restore the Lesson's Data"),
                   [&](Notebook& notebook) { copyGivenCells(notebook, lesson_->notebook); });
}

bool Study::hasDataOf(const Notebook& model) const
{
    Notebook restored = document_.notebook();
    copyGivenCells(restored, model);
    return restored == document_.notebook();
}

bool Study::hasLessonsData() const
{
    return hasDataOf(lesson_->notebook);
}

void Study::startAgain()
{
    Notebook starter = lesson_->notebook;
    relocate(starter, homeOf(*lesson_), document_.folder());
    document_.editWhole(tr("Start Again"), [&](Notebook& notebook) { notebook = starter; });
}

Grader& Study::grader()
{
    if (!grader_)
        grader_ = std::make_unique<Grader>(session_.worker());
    return *grader_;
}

std::string Study::sourceText() const
{
    std::string text;
    for (const Document::Source& source : document_.sources())
        text += source.bytes;
    if (lesson_ && lesson_->ownSteps) {
        Notebook cells = document_.notebook();
        copyGivenCells(cells, lesson_->notebook);
        text += formatNotebook(cells);
    }
    return text;
}

bool Study::isGradeOld() const
{
    return grade_ && gradedText_ != sourceText();
}

void Study::grade()
{
    if (!lesson_ || !session_.device() || session_.isSearching())
        return;
    grading_ = session_.beginTask(tr("Grading"), [this] {
        grader().stop();
        stopped_ = true;
        emit changed();
    });
    stopped_ = false;
    grade_.reset();
    gradedText_ = sourceText();
    emit changed();
    const Submission submission{document_.notebook(), document_.folder(), document_.overlays()};
    const auto onEnd = [this, counts = !isOnSolutionVariant()](const Grade& grade) {
        grading_.end();
        grade_ = grade;
        standing_.passed = standing_.passed || (grade.passed() && counts);
        // After a pass the failing case is no longer needed, and the lesson's "Worth a look" text
        // refers to the lesson's own data.
        if (grade.passed() && usedCase_ && hasDataOf(*std::exchange(usedCase_, std::nullopt)))
            restoreData();
        record();
        emit graded();
    };
    grader().start(*lesson_, submission, {.device = session_.device()->id},
                   {grading_.reporter(), onEnd});
}

} // namespace kernelpad::ui
