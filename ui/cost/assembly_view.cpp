#include <kernelpad/ui/cost/assembly_view.h>
#include <kernelpad/ui/editor/code_view.h>
#include <kernelpad/ui/log/log_parts.h>
#include <kernelpad/ui/session/session.h>

#include <QComboBox>

namespace kernelpad::ui {
namespace {

constexpr int linkMarker = 0;

} // namespace

AssemblyView::AssemblyView(Session& session)
    : session_(session), worker_(session.scratch()), target_(new QComboBox),
      status_(makeLabel({}, "muted")), text_(new CodeView)
{
    target_->setObjectName("assemblyTarget");
    target_->setAccessibleName(tr("GPU to compile for"));
    status_->setObjectName("assemblyStatus");
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    text_->setAccessibleName(tr("Assembly"));
    text_->setTabWidth(2);
    text_->markerDefine(CodeView::Background, linkMarker);
    setLayout(columnLayout({makeSlimBar({target_, {status_, 1}}), {text_, 1}}, tight));
    listTargets();

    connect(target_, &QComboBox::activated, this, &AssemblyView::compile);
    connect(&session, &Session::deviceChanged, this, &AssemblyView::listTargets);
    connect(&session, &Session::buildEnded, this, &AssemblyView::compile);
    connect(text_, &CodeView::cursorPositionChanged, this, [this](int row) {
        if (!text_->hasFocus() || std::cmp_greater_equal(row, assembly_.lines.size()))
            return;
        const SourceLine place = assembly_.lines[static_cast<std::size_t>(row)];
        markLine(place);
        if (place.line != 0)
            emit lineChosen(place);
    });
}

void AssemblyView::listTargets()
{
    const QVariant chosen = target_->currentData();
    const bool hasOwn = session_.device() && givesPtx(*session_.device());
    target_->clear();
    if (hasOwn)
        target_->addItem(tr("This device"), "device");
    target_->addItem(tr("NVIDIA PTX"), "ptx");
    for (const char* chip : {"gfx906", "gfx90a", "gfx1030", "gfx1100"})
        target_->addItem(tr("AMD %1").arg(chip), chip);
    target_->setCurrentIndex(hasOwn ? 0 : std::max(target_->findData(chosen), 0));
}

void AssemblyView::showEvent(QShowEvent*)
{
    if (isDue_)
        compile();
}

void AssemblyView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        markLine(marked_);
    QWidget::changeEvent(event);
}

void AssemblyView::compile()
{
    isDue_ = !isVisible();
    if (isDue_)
        return;
    status_->setText(tr("Compiling…"));
    worker_.setDrivers(session_.worker().drivers());
    const SimulationRequest request = session_.simulationRequest();
    startAssembly(worker_, request.run, request.device,
                  target_->currentData().toString().toStdString(),
                  std::bind_front(&AssemblyView::take, this), std::chrono::minutes(2));
}

/// A program that doesn't build leaves the last assembly in view, without its links.
void AssemblyView::take(const SimulationReport& report)
{
    assembly_ = report.assembly;
    const QString status = !report.errors.empty() ? qt(report.errors.front().message)
                           : assembly_.resources.empty()
                               ? tr("The driver assigns PTX its registers later")
                               : toList(assembly_.resources).join('\n');
    status_->setText(status.simplified());
    status_->setToolTip(plainToolTip(status));
    setRole(status_, report.errors.empty() ? "muted" : "warning");
    if (report.errors.empty() && text_->contents() != assembly_.text)
        text_->setContents(assembly_.text);
    markLine(marked_);
}

std::vector<int> AssemblyView::markedRows() const
{
    std::vector<int> rows;
    for (int row = text_->markerFindNext(0, 1U << linkMarker); row >= 0;
         row = text_->markerFindNext(row + 1, 1U << linkMarker))
        rows.push_back(row);
    return rows;
}

void AssemblyView::markLine(const SourceLine& place)
{
    marked_ = place;
    text_->markerDeleteAll();
    text_->setMarkerBackgroundColor(tint(colorsOf(palette()).accent, 0.18), linkMarker);
    for (std::size_t row = 0; row < assembly_.lines.size() && place.line != 0; ++row)
        if (assembly_.lines[row] == place)
            text_->markerAdd(static_cast<int>(row), linkMarker);
    if (const std::vector<int> rows = markedRows(); !rows.empty() && !text_->hasFocus())
        text_->setFirstVisibleLine(std::max(rows.front() - 1, 0));
}

} // namespace kernelpad::ui
