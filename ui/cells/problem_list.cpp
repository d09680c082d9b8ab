#include <kernelpad/ui/cells/problem_list.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QLabel>
#include <QPushButton>

namespace kernelpad::ui {

ProblemList::ProblemList()
{
    setLayout(columnLayout({}, {.spacing = 4}));
    hide();
}

void ProblemList::setProblems(const std::vector<Problem>& errors,
                              const std::vector<Problem>& warnings)
{
    if (errors == errors_ && warnings == warnings_)
        return;
    errors_ = errors;
    warnings_ = warnings;
    for (QWidget* old : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        old->hide();
        old->deleteLater(); // its own button may be the reason for this call
    }
    for (const Problem& error : errors)
        add(error, true);
    for (const Problem& warning : warnings)
        add(warning, false);
    setVisible(!errors.empty() || !warnings.empty());
}

void ProblemList::add(const Problem& problem, bool isError)
{
    // The build log has room for the compiler's messages, and links them to the source.
    QLabel* message = makeWrappedLabel(
        problem.kind == ErrorKind::Build && problem.place.section != Place::Section::Steps
            ? tr("It doesn't build: see the build log.")
            : (isError ? "" : tr("Warning: ")) + qt(problem.message));
    message->setObjectName("problem");
    message->setMinimumWidth(1); // a long path must not widen the panel
    message->setTextInteractionFlags(Qt::TextSelectableByMouse);

    QVBoxLayout* rows = columnLayout({message}, {.margins = {8, 5, 6, 6}, .spacing = 4});
    for (const Fix& fix : problem.fixes) {
        auto* button = new QPushButton(qt(fix.label));
        button->setMinimumWidth(1);
        connect(button, &QPushButton::clicked, this,
                [this, place = problem.place, fix] { emit fixRequested(place, fix); });
        rows->addWidget(button, 0, Qt::AlignLeft);
    }
    layout()->addWidget(makeFrame(isError ? "errorBox" : "warningBox", rows));
}

} // namespace kernelpad::ui
