#include <kernelpad/model/basics/lists.h>
#include <kernelpad/ui/learn/grade_card.h>
#include <kernelpad/ui/learn/study.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QPushButton>

namespace kernelpad::ui {

GradeCard::GradeCard(Study& study, Session& session)
    : LessonCard("result"), study_(study), toLine_(addButton()), toDebugger_(addButton()),
      toValues_(addButton())
{
    toDebugger_->setText(tr("Debug this case"));
    toDebugger_->setToolTip(tr(
        "Give the notebook these parameters and inputs, and step through the work-item at fault"));
    toValues_->setText(tr("Run it"));
    toValues_->setToolTip(tr("Give the notebook these parameters and inputs, and run it"));

    connect(toLine_, &QPushButton::clicked, this, [this] {
        const SourceLine& place = study_.lastGrade()->fault->place;
        emit placeActivated(place.file, place.line, 0);
    });
    connect(toDebugger_, &QPushButton::clicked, this, &GradeCard::debugFailingCase);
    connect(toValues_, &QPushButton::clicked, this, [this, &session] {
        study_.useCase(*study_.lastGrade()->fault->example);
        session.run();
    });
}

void GradeCard::debugFailingCase()
{
    const std::shared_ptr<const FailingCase> example = study_.lastGrade()->fault->example;
    study_.useCase(*example);
    emit debugRequested(example->launch ? LaunchChoice{example->launch->step, example->launch->pass}
                                        : LaunchChoice(),
                        example->recording);
}

void GradeCard::refresh()
{
    const std::optional<Grade>& grade = study_.lastGrade();
    const Fault* fault = grade && grade->fault ? &*grade->fault : nullptr;
    setVisible(grade || study_.isGrading() || study_.wasStopped());
    toLine_->setVisible(fault && fault->place.line > 0 && !study_.isGradeOld());
    toValues_->setVisible(fault && fault->example);
    toDebugger_->setVisible(fault && fault->example && !study_.lesson()->isHost &&
                            (fault->kind == ErrorKind::Check || fault->kind == ErrorKind::Finding));
    if (study_.wasStopped())
        return setContent({&Colors::muted, tr("Grading was stopped"),
                           tr("Stop, a run or another job ends it. F9 starts it again.")});
    if (!grade)
        return setContent({&Colors::muted, tr("Grading…")});

    const QString criteria = toList(listOf(grade->criteria, describeCriterion)).join('\n');
    Content content{&Colors::success, tr("✓ Passed"), criteria};
    if (study_.isOnSolutionVariant() && !study_.isGradeOld())
        content.heading = tr("✓ The solution passes");
    if (fault) {
        content = {&Colors::error, "✗ " + withUnbrokenEquals(qt(headlineOf(*fault))),
                   qt(fault->message).left(1000), qt(fault->advice)};
        if (!grade->graded) {
            content.tone = &Colors::warning;
            content.heading = tr("It could not be graded");
        }
        toLine_->setText(tr("Go to line %1").arg(fault->place.line));
        if (grade->points() > 0)
            content.footnote = criteria + '\n';
    } else {
        content.footnote = toList(grade->unchecked).join(' ') + ' ';
    }
    if (study_.isGradeOld()) {
        content.tone = &Colors::muted;
        content.footnote = tr("The code has changed since. Grade it again (F9).");
    } else if (!fault || fault->values) {
        content.footnote =
            (content.footnote + tr("The random inputs came from seed %1.").arg(grade->seed))
                .trimmed();
    }
    setContent(content);
}

} // namespace kernelpad::ui
