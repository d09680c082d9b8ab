#include <kernelpad/ui/devices/cards.h>
#include <kernelpad/ui/learn/grade_table.h>
#include <kernelpad/ui/learn/learn_page.h>
#include <kernelpad/ui/learn/lesson_panel.h>
#include <kernelpad/ui/learn/live_diagram.h>
#include <kernelpad/ui/learn/study.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/window/settings.h>

#include <QFileDialog>
#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>

namespace kernelpad::ui {
namespace {

constexpr int columns = 3;

/// A lesson in the list: its number or a tick, its title and its summary.
class LessonButton : public QAbstractButton {
public:
    LessonButton(const Lesson& lesson, int number, const Standing& standing, bool isNext)
        : number_(number), summary_(qt(lesson.summary)), passed_(standing.passed), isNext_(isNext),
          state_(standing.passed ? tr("passed")
                 : standing.work ? tr("begun")
                                 : QString())
    {
        setObjectName(qt(lesson.id));
        setText(plainCaption(qt(lesson.notebook.title)));
        setAccessibleDescription((state_.isEmpty() ? "" : state_ + ". ") + summary_);
        setToolTip(plainToolTip(summary_));
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

    QSize sizeHint() const override { return {200, 3 * fontMetrics().height() + 15}; }

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
            click();
        else
            QAbstractButton::keyPressEvent(event);
    }

    void paintEvent(QPaintEvent*) override
    {
        const Colors colors = colorsOf(palette());
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(hasFocus() ? palette().color(QPalette::Text)
                       : isNext_  ? colors.accent
                                  : colors.border);
        painter.setBrush(palette().color(underMouse() ? QPalette::Highlight : QPalette::Base));
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

        const QRect badge(10, height() / 2 - 14, 28, 28);
        const QColor tone = passed_ ? colors.success : isNext_ ? colors.accent : colors.muted;
        painter.setPen(Qt::NoPen);
        painter.setBrush(passed_ || isNext_ ? tone : tint(tone, 0.16));
        painter.drawEllipse(badge);
        QFont bold = font();
        bold.setWeight(QFont::DemiBold);
        painter.setFont(bold);
        painter.setPen(passed_ || isNext_ ? palette().color(QPalette::Base) : tone);
        painter.drawText(badge, Qt::AlignCenter, passed_ ? "✓" : QString::number(number_));

        const QRect words = rect().adjusted(48, 7, -10, -6);
        const int room = words.width() - fontMetrics().horizontalAdvance(state_ + ' ');
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(
            words, Qt::TextSingleLine,
            painter.fontMetrics().elidedText(text().replace("&&", "&"), Qt::ElideRight, room));
        painter.setFont(font());
        painter.setPen(passed_ ? colors.success : colors.warning);
        painter.drawText(words, Qt::AlignRight, state_);
        painter.setPen(colors.muted);
        painter.drawText(words.adjusted(0, fontMetrics().height() + 1, 0, 0), Qt::TextWordWrap,
                         summary_);
    }

private:
    int number_;
    QString summary_;
    bool passed_;
    bool isNext_;
    QString state_;
};

} // namespace

LearnPage::LearnPage(Document& document, Session& session)
    : study_(new Study(document, session)), course_(new CardColumn(1240)),
      grades_(new GradeTable(*study_, session)),
      panel_(new LessonPanel(*study_, document, session)),
      diagram_(new LiveDiagram(*study_, document, session))
{
    addWidget(course_);
    addWidget(grades_);
    study_->setParent(this);
    connect(study_, &Study::openRequested, this, &LearnPage::openRequested);
    connect(grades_, &GradeTable::openRequested, this, &LearnPage::openRequested);
    connect(grades_, &GradeTable::closed, this, [this] { setCurrentWidget(course_); });
    connect(panel_, &LessonPanel::placeActivated, this, &LearnPage::placeActivated);
    connect(panel_, &LessonPanel::wanted, this, &LearnPage::lessonPanelWanted);
    connect(panel_, &LessonPanel::courseRequested, this, [this] {
        setCurrentWidget(course_);
        emit showRequested();
    });
    if (const QString folder = Settings().value("course").toString(); !folder.isEmpty())
        useCourse(folder);
}

void LearnPage::openLesson(const std::filesystem::path& file)
{
    const QFileInfo info(qt(file.string()));
    useCourse(info.absolutePath());
    const Lesson* lesson = findBy(study_->course().lessons, info.fileName().toStdString(),
                                  [](const Lesson& one) { return one.file.filename().string(); });
    if (lesson && study_->course().folder == info.absolutePath().toStdString())
        return study_->open(*lesson);
    setCurrentWidget(course_);
    emit showRequested();
}

void LearnPage::showEvent(QShowEvent* event)
{
    QStackedWidget::showEvent(event);
    if (!event->spontaneous())
        showCourse();
}

void LearnPage::showCourse()
{
    study_->keep();
    course_->clear();
    if (!error_.isEmpty())
        course_->add(makeWarningCard(tr("That can't be used"), std::exchange(error_, {})));
    course_->add(makeHeader());
    course_->add(makeLessons());
    if (auto* next = course_->widget()->findChild<QPushButton*>("continue"); next && isVisible())
        next->setFocus();
}

QWidget* LearnPage::makeHeader()
{
    const Course& course = study_->course();
    const CourseProgress progress(course);
    const auto count = static_cast<int>(course.lessons.size());
    int passed = 0;
    bool begun = false;
    for (const Lesson& lesson : course.lessons) {
        const Standing standing = progress.of(lesson);
        passed += standing.passed ? 1 : 0;
        begun = begun || standing.time > 0;
    }

    auto* bar = new QProgressBar;
    bar->setAccessibleName(tr("Lessons passed"));
    bar->setRange(0, count);
    bar->setValue(passed);
    bar->setTextVisible(false);
    bar->setFixedSize(160, 6);
    QHBoxLayout* row = rowLayout({}, {.spacing = 12});
    if (const Lesson* next = progress.toContinue()) {
        const QString title = plainCaption(qt(next->notebook.title).left(50));
        auto* button = new QPushButton((begun ? tr("Continue: %1") : tr("Start: %1")).arg(title));
        button->setObjectName("continue");
        button->setProperty("role", "primary");
        button->setAutoDefault(true);
        connect(button, &QPushButton::clicked, this, [this, next] { study_->open(*next); });
        row->addWidget(button);
    }
    row->addWidget(bar);
    row->addWidget(passed == count
                       ? makeLabel(tr("You have passed every lesson."), "success")
                       : makeLabel(tr("%1 of %2 lessons passed").arg(passed).arg(count), "muted"));
    row->addStretch();

    auto* header = new QWidget;
    auto* layout = new QGridLayout(header);
    layout->setContentsMargins({});
    layout->addWidget(makeParagraph(qt(course.title), "title"), 0, 0);
    layout->addWidget(makeTeachersRow(), 0, 1);
    layout->addWidget(
        makeParagraph(course.folder.empty()
                          ? tr("From a first kernel to real speed, for anyone who knows a little "
                               "C. Your code and your progress are kept as you go.")
                          : qt(course.folder.string()),
                      "muted"),
        1, 0, 1, 2);
    layout->addLayout(row, 2, 0, 1, 2);
    layout->setColumnStretch(0, 1);
    return header;
}

QWidget* LearnPage::makeTeachersRow()
{
    QHBoxLayout* row = rowLayout({});
    const auto add = [&](const QString& text, const QString& tip, auto action) {
        auto* button = new QPushButton(text);
        button->setToolTip(tip);
        connect(button, &QPushButton::clicked, this, action);
        row->addWidget(button);
    };
    if (!study_->course().folder.empty())
        add(tr("Built-in Course"), tr("Go back to Kernelpad's own lessons"),
            [this] { useCourse({}); });
    add(tr("Open a Course…"), tr("A teacher's folder of *.lesson files"), [this] {
        const QString folder = QFileDialog::getExistingDirectory(
            this, tr("Open a Course"), qt(study_->course().folder.string()));
        if (!folder.isEmpty())
            useCourse(folder);
    });
    add(tr("Grade a Folder…"), tr("Grade students' notebooks, and save a gradebook and feedback"),
        [this] { gradeClass(QFileDialog::getExistingDirectory(this, tr("Grade a Folder"))); });
    add(tr("Grade an Archive…"), tr("The same for a zip archive, as Moodle or Canvas gives it"),
        [this] {
            gradeClass(QFileDialog::getOpenFileName(this, tr("Grade an Archive"), {},
                                                    tr("Archives (*.zip)")));
        });
    return widgetWith(row);
}

QWidget* LearnPage::makeLessons()
{
    const Course& course = study_->course();
    const CourseProgress progress(course);
    const Lesson* next = progress.toContinue();
    auto* list = new QWidget;
    auto* grid = new QGridLayout(list);
    grid->setContentsMargins({});
    grid->setSpacing(6);
    int cell = 0;
    int number = 0;
    std::string part;
    for (const Lesson& lesson : course.lessons) {
        if (std::exchange(part, lesson.part) != lesson.part) {
            const int row = (cell + columns - 1) / columns;
            QLabel* heading = makeParagraph(qt(part).toUpper(), "section");
            heading->setContentsMargins(0, row == 0 ? 0 : 6, 0, 0);
            grid->addWidget(heading, row, 0, 1, columns);
            cell = (row + 1) * columns;
        }
        auto* button = new LessonButton(lesson, ++number, progress.of(lesson), &lesson == next);
        connect(button, &QAbstractButton::clicked, this, [this, &lesson] { study_->open(lesson); });
        grid->addWidget(button, cell / columns, cell % columns);
        ++cell;
    }
    for (int column = 0; column < columns; ++column)
        grid->setColumnStretch(column, 1);
    return list;
}

void LearnPage::useCourse(const QString& folder)
{
    try {
        study_->useCourse(folder.toStdString());
        Settings().setValue("course", folder);
    } catch (const Error& error) {
        error_ = error.what();
    }
    if (isVisible())
        showCourse();
}

void LearnPage::gradeClass(const QString& source)
{
    if (source.isEmpty())
        return;
    try {
        grades_->grade(source.toStdString());
        setCurrentWidget(grades_);
    } catch (const Error& error) {
        error_ = error.what();
        showCourse();
    }
}

} // namespace kernelpad::ui
