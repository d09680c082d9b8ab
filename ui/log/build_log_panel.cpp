#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/source/build_log.h>
#include <kernelpad/ui/editor/code_view.h>
#include <kernelpad/ui/log/build_log_panel.h>
#include <kernelpad/ui/log/kernel_table.h>
#include <kernelpad/ui/log/message_list.h>
#include <kernelpad/ui/log/page_switch.h>

#include <QPushButton>
#include <QTimer>
#include <QToolButton>

#include <algorithm>

namespace kernelpad::ui {
namespace {

std::size_t countOf(const BuildSummary& build, Severity severity)
{
    return static_cast<std::size_t>(
        std::ranges::count(build.diagnostics, severity, &Diagnostic::severity));
}

bool hasFix(const Diagnostic& diagnostic)
{
    return !undeclaredName(diagnostic).empty() || !missingInclude(diagnostic).empty();
}

/// Keeps the reader's place while the text stays the same.
void showText(CodeView& view, std::string_view text)
{
    if (view.contents() != text)
        view.setContents(text);
}

} // namespace

BuildLogPanel::BuildLogPanel(QWidget* parent)
    : QWidget(parent), status_(new StatusLine(tr("Build status"))), pages_(new PageSwitch),
      list_(new MessageList(tr("Compiler messages"))), kernels_(new KernelTable),
      log_(new CodeView), hint_(makePageHint()), fixes_(new QWidget), define_(new QPushButton),
      messages_(makeMessagesPage())
{
    log_->setAccessibleName(tr("The driver's log"));
    log_->setWrapMode(CodeView::WrapWord);

    bar_ = makeSlimBar(
        {{status_, 1},
         pages_->addPage(messages_, tr("Messages"),
                         tr("Errors and warnings; click one to go there")),
         pages_->addPage(kernels_, tr("Kernels"), tr("What each kernel uses of the device")),
         pages_->addPage(log_, tr("Raw log"), tr("The log as the driver wrote it"))});
    bar_->setMinimumHeight(pages_->buttonOf(log_)->sizeHint().height() + 5);
    pages_->addWidget(hint_);
    connect(kernels_, &KernelTable::kernelActivated, this, &BuildLogPanel::kernelActivated);
    setLayout(columnLayout({bar_, {pages_, 1}}, tight));
    clear();
}

void BuildLogPanel::addAssembly(QWidget* page)
{
    assembly_ = page;
    QToolButton* button =
        pages_->addPage(page, tr("Assembly"), tr("What a GPU's compiler makes of each line"));
    bar_->layout()->addWidget(button);
    button->hide();
    connect(button, &QToolButton::clicked, this, &BuildLogPanel::assemblyChosen);
}

void BuildLogPanel::showAssembly()
{
    pages_->buttonOf(assembly_)->click();
}

QWidget* BuildLogPanel::makeMessagesPage()
{
    auto* addFile = new QPushButton(tr("Add file…"));
    addFile->setObjectName("addFile");
    addFile->setToolTip(tr("Choose the file that the program is missing"));
    define_->setObjectName("define");
    define_->setToolTip(tr("Give the name a value, as a host program would with -D"));
    fixes_->setLayout(rowLayout({define_, addFile, spacer()}, {.margins = {8, 3, 8, 3}}));

    // The name is copied because a slot may start a build, which changes it.
    connect(define_, &QPushButton::clicked, this,
            [this] { emit defineRequested(std::string(fixSubject_)); });
    connect(addFile, &QPushButton::clicked, this,
            [this] { emit addFileRequested(std::string(fixSubject_)); });
    connect(list_, &MessageList::placeActivated, this, &BuildLogPanel::placeActivated);
    connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &BuildLogPanel::offerFixes);
    simulator_ = new QPushButton(tr("Use the Simulator"));
    simulator_->setObjectName("useSimulator");
    connect(simulator_, &QPushButton::clicked, this, &BuildLogPanel::simulatorRequested);
    return widgetWith(columnLayout({{list_, 1}, fixes_, {simulator_, 0, Qt::AlignLeft}}, tight));
}

void BuildLogPanel::clear()
{
    setResult({});
    pages_->buttonOf(log_)->hide();
    hint_->setText(tr("The program builds as you type.\nIts errors and warnings appear here."));
    pages_->setCurrentWidget(hint_);
    setStatus(StatusLine::notRun, tr("Not built yet"));
}

void BuildLogPanel::setBuilding()
{
    setStatus(StatusLine::running, tr("Building…"));
}

void BuildLogPanel::setResult(const BuildSummary& build)
{
    offersFixes_ = build.offersFixes;
    simulator_->setVisible(build.offersSimulator);
    if (std::exchange(diagnostics_, build.diagnostics) != build.diagnostics) {
        list_->clear();
        for (const Diagnostic& diagnostic : diagnostics_)
            list_->addDiagnostic(diagnostic);
        // Kernelpad's advice comes last, and names the cause of all the errors above it.
        if (!diagnostics_.empty() && diagnostics_.back().severity == Severity::Note &&
            diagnostics_.back().line == 0)
            QTimer::singleShot(0, list_, [this] { // once the list is on show, and has its size
                list_->scrollToItem(list_->item(list_->count() - 1),
                                    QAbstractItemView::PositionAtTop);
            });
    }
    offerFixes();
    kernels_->setKernels(build.kernels, build.knowsPrivateMemory);
    showText(*log_, build.log.empty() ? tr("The driver wrote nothing.").toStdString() : build.log);
    hint_->setText(!build.succeeded ? QString()
                   : build.needsKernel
                       ? tr("The program has no kernel. Mark a function with __kernel.")
                       : tr("These steps need no kernel of yours."));

    pages_->buttonOf(messages_)->setVisible(!build.diagnostics.empty());
    pages_->buttonOf(kernels_)->setVisible(!build.kernels.empty());
    pages_->buttonOf(log_)->show();
    if (assembly_)
        pages_->buttonOf(assembly_)->setVisible(build.succeeded ||
                                                pages_->currentWidget() == assembly_);
    // Whoever reads the raw log or the assembly while typing wants to go on reading it.
    const QWidget* shown = pages_->currentWidget();
    if (shown != log_ && shown != assembly_)
        pages_->setCurrentWidget(!build.diagnostics.empty() ? messages_
                                 : build.kernels.empty()    ? static_cast<QWidget*>(hint_)
                                                            : kernels_);

    const std::size_t errors = countOf(build, Severity::Error);
    const std::size_t warnings = countOf(build, Severity::Warning);
    if (!build.succeeded)
        setStatus(StatusLine::failed,
                  errors == 0 ? tr("Build failed")
                              : tr("Build failed, %1").arg(qt(formatCount(errors, "error"))));
    else
        setStatus(
            warnings == 0 ? StatusLine::done : StatusLine::warned,
            tr("Built in %1, %2")
                .arg(qt(formatDuration(build.seconds)),
                     warnings == 0 ? tr("no warnings") : qt(formatCount(warnings, "warning"))));
}

QString BuildLogPanel::status() const
{
    return status_->label().text();
}

void BuildLogPanel::setStatus(StatusLine::State state, const QString& text)
{
    status_->setStatus(state, text);
    status_->label().setToolTip(text);
}

/// For the chosen message if it has a fix, and otherwise for the first that has one.
void BuildLogPanel::offerFixes()
{
    const std::vector<Diagnostic>& all = diagnostics_;
    auto subject = all.begin() + std::max(list_->currentIndex().row(), 0);
    if (subject == all.end() || !hasFix(*subject))
        subject = std::ranges::find_if(all, hasFix);
    fixes_->setVisible(offersFixes_ && subject != all.end());
    if (subject == all.end())
        return;

    constexpr int widestName = 200;
    const std::string name = undeclaredName(*subject);
    fixSubject_ = name.empty() ? missingInclude(*subject) : name;
    define_->setVisible(!name.empty());
    define_->setText(
        tr("Define %1…").arg(fontMetrics().elidedText(qt(name), Qt::ElideMiddle, widestName)));
}

} // namespace kernelpad::ui
