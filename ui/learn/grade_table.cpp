#include <kernelpad/io/files.h>
#include <kernelpad/notebook/file/file_kind.h>
#include <kernelpad/ui/learn/grade_table.h>
#include <kernelpad/ui/learn/study.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <QTreeWidget>

namespace kernelpad::ui {
namespace {

enum Column { Name, LessonId, Result, Cause };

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
      again_(new QPushButton(tr("Grade Again"))), save_(new QPushButton(tr("Save CSV…"))),
      table_(new QTreeWidget), details_(makeParagraph({}))
{
    QToolButton* back = makeIconButton("left", tr("Back to the course"));
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    lesson_->setAccessibleName(tr("The lesson to grade against"));
    lesson_->setMaximumWidth(280);
    save_->setProperty("role", "primary");
    QFrame* bar = makeBar({back, {summary_, 1}, lesson_, again_, save_});
    bar->layout()->setSpacing(8);

    table_->setAccessibleName(tr("Grades"));
    table_->setHeaderLabels({tr("Submission"), tr("Lesson"), tr("Result"), tr("Cause")});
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
    connect(save_, &QPushButton::clicked, this, &GradeTable::save);
    connect(table_, &QTreeWidget::currentItemChanged, this, &GradeTable::refresh);
    connect(table_, &QTreeWidget::activated, this,
            [this](const QModelIndex& index) { openRow(index.row()); });
}

void GradeTable::grade(const std::filesystem::path& folder)
{
    FoundSubmissions found = findSubmissions(folder);
    files_ = std::move(found.files);
    leftOut_ = qt(found.warning);
    folder_ = folder;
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
    for (const std::filesystem::path& file : files_)
        new QTreeWidgetItem(table_, {qt(file.lexically_relative(folder_).string())});
    if (session_.device() && !session_.isSearching()) {
        grading_ = session_.beginTask(tr("Grading"), [this] {
            next_.stop();
            study_.grader().stop();
            refresh();
        });
        next_.start(0);
    }
    refresh();
}

void GradeTable::gradeNext()
{
    const std::filesystem::path& file = files_.at(grades_.size());
    grading_.report(
        {.text = "Grading " + file.filename().string().substr(0, 40),
         .fraction = static_cast<double>(grades_.size()) / static_cast<double>(files_.size())});
    study_.grader().startFile(study_.course(), lesson_->currentData().toString().toStdString(),
                              file, {.device = session_.device()->id},
                              {.onEnd = [this](const Grade& grade) { add(grade); }});
}

void GradeTable::add(Grade grade)
{
    QTreeWidgetItem* item = table_->topLevelItem(static_cast<int>(grades_.size()));
    const Colors colors = colorsOf(palette());
    grade.name = item->text(Name).toStdString();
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
    if (grades_.size() < files_.size())
        next_.start(0);
    else
        grading_.end();
    refresh();
}

void GradeTable::refresh()
{
    const auto graded = static_cast<std::size_t>(std::ranges::count_if(grades_, &Grade::graded));
    QString text = tr("%1: %2 of %3 passed")
                       .arg(qt(folder_.filename().string()),
                            QString::number(std::ranges::count_if(grades_, &Grade::passed)),
                            QString::number(graded));
    if (grading_)
        text += tr(", %1 to go").arg(files_.size() - grades_.size());
    else if (graded < files_.size())
        text += tr(", %1 not graded").arg(files_.size() - graded);
    summary_->setText(text);
    save_->setEnabled(!grading_ && !grades_.empty());
    const auto row = static_cast<std::size_t>(table_->currentIndex().row());
    const QString advice =
        session_.device() ? tr("Select a submission to read what it was told. A double click "
                               "opens its notebook.")
                          : tr("Grading needs a device. The Devices page says what to install.");
    details_->setText(row < grades_.size() ? detailsOf(grades_[row])
                                           : (leftOut_ + '\n' + advice).trimmed());
}

void GradeTable::save()
{
    const QString file = askWhereToSave(
        this, tr("Save the Grades"), qt((folder_ / "grades.csv").string()), {tr("Table (*.csv)")});
    if (file.isEmpty())
        return;
    try {
        io::writeFile(file.toStdString(), gradesAsCsv(grades_));
        details_->setText(tr("The grades are in %1.").arg(file));
    } catch (const Error& error) {
        details_->setText(error.what());
    }
}

void GradeTable::openRow(int row)
{
    const std::filesystem::path& file = files_.at(static_cast<std::size_t>(row));
    try {
        // Another notebook would end the grading.
        if (!grading_ && kindOfFile(file) == FileKind::Notebook)
            emit openRequested(readNotebook(file), file, file.parent_path());
    } catch (const Error& error) {
        details_->setText(error.what());
    }
}

} // namespace kernelpad::ui
