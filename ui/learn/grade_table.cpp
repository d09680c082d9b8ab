#include <kernelpad/io/files.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/file/file_kind.h>
#include <kernelpad/ui/learn/grade_table.h>
#include <kernelpad/ui/learn/study.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QTemporaryDir>
#include <QToolButton>
#include <QTreeWidget>

namespace kernelpad::ui {
namespace {

enum Column { StudentName, Name, LessonId, Result, Points, Cause };

QString detailsOf(const Grade& grade)
{
    QString text = grade.fault ? qt(describeFault(*grade.fault)) : GradeTable::tr("Passed.");
    for (const std::string& sentence : grade.unchecked)
        text += '\n' + qt(sentence);
    return text.left(1000);
}

} // namespace

GradeTable::GradeTable(Study& study, Session& session)
    : study_(study), session_(session), summary_(makeLabel({}, "heading")), lesson_(new QComboBox),
      hostPrograms_(new QCheckBox(tr("Run host programs"))),
      again_(new QPushButton(tr("Grade Again"))), save_(new QPushButton(tr("Save CSV…"))),
      reports_(new QPushButton(tr("Save Gradebook and Feedback…"))), table_(new QTreeWidget),
      details_(makeParagraph({}))
{
    QToolButton* back = makeIconButton("left", tr("Back to the course"));
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    lesson_->setAccessibleName(tr("The lesson to grade against"));
    lesson_->setMaximumWidth(280);
    hostPrograms_->setToolTip(
        tr("Students' Python then runs with your rights. Their kernels never do."));
    save_->setToolTip(tr("This table, with a row for each submission"));
    reports_->setProperty("role", "primary");
    QFrame* bar = makeBar({back, {summary_, 1}, lesson_, hostPrograms_, again_, save_, reports_});
    bar->layout()->setSpacing(8);

    table_->setAccessibleName(tr("Grades"));
    table_->setHeaderLabels(
        {tr("Student"), tr("Submission"), tr("Lesson"), tr("Result"), tr("Points"), tr("Cause")});
    table_->setColumnWidth(StudentName, 170);
    table_->setColumnWidth(Name, 300);
    table_->setColumnWidth(LessonId, 140);
    table_->setRootIsDecorated(false);
    table_->setFrameShape(QFrame::NoFrame);
    table_->setAlternatingRowColors(true);
    details_->setContentsMargins(12, 8, 12, 8);
    details_->setMinimumHeight(90);
    setLayout(columnLayout({bar, {table_, 1}, details_}, tight));

    next_.setSingleShot(true);
    next_.callOnTimeout(this, &GradeTable::gradeNext);
    connect(back, &QToolButton::clicked, this, [this] {
        if (grading_)
            session_.stop();
        emit closed();
    });
    connect(lesson_, &QComboBox::activated, this, &GradeTable::start);
    connect(again_, &QPushButton::clicked, this, &GradeTable::start);
    connect(save_, &QPushButton::clicked, this, &GradeTable::saveTable);
    connect(reports_, &QPushButton::clicked, this, &GradeTable::saveReports);
    connect(table_, &QTreeWidget::currentItemChanged, this, &GradeTable::refresh);
    connect(table_, &QTreeWidget::activated, this,
            [this](const QModelIndex& index) { openRow(index.row()); });
}

void GradeTable::grade(const std::filesystem::path& source)
{
    session_.stop();
    roster_ = readRoster(source, study_.course(), {study_.course().folder});
    source_ = source;
    hostPrograms_->setChecked(false);
    hostPrograms_->setVisible(std::ranges::any_of(study_.course().lessons, &Lesson::isHost));
    lesson_->clear();
    lesson_->addItem(tr("The lesson that each file names"));
    for (const Lesson& lesson : study_.course().lessons)
        lesson_->addItem(qt(lesson.notebook.title), qt(lesson.id));
    start();
}

void GradeTable::start()
{
    session_.stop();
    grades_.clear();
    table_->clear();
    seed_ = freshSeed();
    for (const HandedIn& answer : roster_.answers)
        new QTreeWidgetItem(table_, {qt(roster_.students[answer.student].name), qt(answer.name)});
    for (std::size_t i = 0; i < roster_.students.size(); ++i)
        if (!findBy(roster_.answers, i, &HandedIn::student))
            new QTreeWidgetItem(table_, {qt(roster_.students[i].name),
                                         {},
                                         {},
                                         tr("no answer"),
                                         "0",
                                         toList(roster_.students[i].remarks).join(' ')});
    if (!roster_.answers.empty()) {
        grading_ = session_.beginTask(tr("Grading"), [this] {
            next_.stop();
            study_.grader().stop();
            refresh();
        });
        next_.start(0);
    }
    refresh();
}

std::string GradeTable::lessonId() const
{
    return lesson_->currentData().toString().toStdString();
}

void GradeTable::gradeNext()
{
    const HandedIn& answer = roster_.answers.at(grades_.size());
    grading_.report(
        {.text = "Grading " + qt(roster_.students[answer.student].name).left(40).toStdString(),
         .fraction =
             static_cast<double>(grades_.size()) / static_cast<double>(roster_.answers.size())});
    study_.grader().startFile(
        study_.course(), lessonId(), answer.file,
        {.device = simulatorId, .seed = seed_, .runsHostPrograms = hostPrograms_->isChecked()},
        {.onEnd = [this](const Grade& grade) { add(grade); }});
}

void GradeTable::add(Grade grade)
{
    QTreeWidgetItem* item = table_->topLevelItem(static_cast<int>(grades_.size()));
    const Colors colors = colorsOf(palette());
    grade.name = roster_.answers[grades_.size()].name;
    if (grade.fault)
        grade.fault->example = nullptr;
    if (grade.graded && !grade.criteria.empty())
        item->setText(Points, tr("%1 of %2").arg(grade.points()).arg(grade.maxPoints()));
    item->setText(LessonId, qt(grade.lesson));
    item->setText(Result, qt(resultOf(grade)));
    item->setIcon(Result, grade.passed() ? icon("done", colors.success)
                          : grade.graded ? icon("error", colors.error)
                                         : icon("warning", colors.warning));
    if (grade.fault)
        item->setText(Cause, qt(headlineOf(*grade.fault)));
    else if (!grade.unchecked.empty())
        item->setText(Cause, tr("Not all was checked"));
    grades_.push_back(std::move(grade));
    if (grades_.size() < roster_.answers.size())
        next_.start(0);
    else
        grading_.end();
    refresh();
}

void GradeTable::refresh()
{
    const auto graded = static_cast<std::size_t>(std::ranges::count_if(grades_, &Grade::graded));
    QString text = tr("%1: %2 of %3 passed")
                       .arg(qt(source_.filename().string()),
                            QString::number(std::ranges::count_if(grades_, &Grade::passed)),
                            QString::number(graded));
    if (grading_)
        text += tr(", %1 to go").arg(roster_.answers.size() - grades_.size());
    else if (graded < roster_.answers.size())
        text += tr(", %1 not graded").arg(roster_.answers.size() - graded);
    summary_->setText(text);
    save_->setEnabled(!grading_ && !grades_.empty());
    // After a stop, the gradebook would give no points to the students who weren't reached.
    reports_->setEnabled(!grading_ && grades_.size() == roster_.answers.size());
    const auto row = static_cast<std::size_t>(table_->currentIndex().row());
    const QString advice =
        tr("Select a submission to read what it was told. A double click opens its notebook.");
    details_->setText(row < grades_.size() ? detailsOf(grades_[row])
                                           : (qt(roster_.warning) + '\n' + advice).trimmed());
}

void GradeTable::saveTable()
{
    const std::filesystem::path folder = isZipName(source_) ? source_.parent_path() : source_;
    const QString file = askWhereToSave(
        this, tr("Save the Grades"), qt((folder / "grades.csv").string()), {tr("Table (*.csv)")});
    if (file.isEmpty())
        return;
    try {
        io::writeFile(file.toStdString(), gradesAsCsv(grades_));
        details_->setText(tr("The grades are in %1.").arg(file));
    } catch (const Error& error) {
        details_->setText(error.what());
    }
}

/// The feedback's folder is named after the gradebook.
void GradeTable::saveReports()
{
    const QString file = askWhereToSave(this, tr("Save the Gradebook"),
                                        qt((source_.parent_path() / "gradebook.csv").string()),
                                        {tr("Table (*.csv)")});
    if (file.isEmpty())
        return;
    const std::filesystem::path feedback =
        std::filesystem::path(file.toStdString()).replace_extension().string() + "-feedback";
    try {
        const Gradebook book = gradebookOf(study_.course(), lessonId(), roster_, grades_);
        io::writeFile(file.toStdString(), gradebookAsCsv(book));
        writeFeedback(book, feedback);
        details_->setText(tr("The gradebook is %1, and each student's feedback is in %2.")
                              .arg(file, qt(feedback.string())));
    } catch (const Error& error) {
        details_->setText(error.what());
    }
}

void GradeTable::openRow(int row)
{
    if (std::cmp_greater_equal(row, roster_.answers.size()))
        return;
    const std::filesystem::path& file = roster_.answers[static_cast<std::size_t>(row)].file;
    // An archive is unpacked into a temporary folder, so changes must not be saved there.
    const bool isKept =
        !roster_.unpacked || !file.string().starts_with(roster_.unpacked->path().toStdString());
    try {
        // Another notebook would end the grading.
        if (!grading_ && kindOfFile(file) == FileKind::Notebook)
            emit openRequested(readNotebook(file), isKept ? file : "", file.parent_path());
    } catch (const Error& error) {
        details_->setText(error.what());
    }
}

} // namespace kernelpad::ui
