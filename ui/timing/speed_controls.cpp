#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/speed_controls.h>
#include <kernelpad/ui/timing/speed_tracker.h>

#include <QAction>

namespace kernelpad::ui {
namespace {

/// A text, and the role that colours it.
std::pair<QString, const char*> verdictOf(const SpeedTracker& tracker)
{
    const PastRun* run = tracker.current();
    if (!tracker.note().isEmpty())
        return {tracker.note(), "muted"};
    if (!run)
        return {{}, ""};
    if (tracker.isMeasuring())
        return {QObject::tr("Timing…"), "muted"};
    if (run == tracker.history().baseline())
        return {QObject::tr("This is the baseline. Change something, and run again."), "muted"};
    if (!run->timing)
        return {QObject::tr("One pass only. Measure repeats it."), "muted"};
    if (!run->against)
        return {QObject::tr("Change something and run again, to see if it helps."), "muted"};

    QString text = qt(describeVerdict(*run));
    text[0] = text[0].toUpper();
    if (const std::string objection = objectionTo(*run->timing); !objection.empty())
        return {text + ". " + qt(objection), run->isRight ? "muted" : "error"};
    if (!run->isRight)
        return {QObject::tr("%1, but the result is wrong").arg(text), "error"};
    const Comparison::Verdict verdict = comparisonIn(*run->timing)->verdict;
    return {text, verdict == Comparison::Verdict::Faster   ? "success"
                  : verdict == Comparison::Verdict::Slower ? "warning"
                                                           : ""};
}

} // namespace

QLabel* makeVerdictLabel(const SpeedTracker& tracker)
{
    QLabel* label = makeWrappedLabel();
    label->setObjectName("speedVerdict");
    label->hide();
    QObject::connect(&tracker, &SpeedTracker::changed, label, [&tracker, label] {
        const auto [text, role] = verdictOf(tracker);
        showOrHide(label, text, role);
        label->setToolTip(
            tracker.current() && tracker.current()->against
                ? QObject::tr("The two were timed in turns, so that both met the same noise.\n"
                              "In brackets: where the ratio lies, with 99 % confidence.")
                : QString());
    });
    return label;
}

QAction* makePinAction(SpeedTracker& tracker, QObject* parent)
{
    auto* action = new QAction(icon("pin"), QObject::tr("Pin as Baseline"), parent);
    action->setObjectName("pin");
    action->setToolTip(QObject::tr("Compare later runs with this one, which keeps its source"));
    action->setCheckable(true);
    action->setEnabled(false);
    QObject::connect(action, &QAction::triggered, &tracker, [&tracker](bool pinned) {
        tracker.pin(pinned ? std::optional(tracker.current()->number) : std::nullopt);
    });
    QObject::connect(&tracker, &SpeedTracker::changed, action, [&tracker, action] {
        action->setEnabled(tracker.current() != nullptr);
        action->setChecked(tracker.current() && tracker.current() == tracker.history().baseline());
    });
    return action;
}

} // namespace kernelpad::ui
