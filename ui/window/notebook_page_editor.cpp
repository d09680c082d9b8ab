// Joins the page's editor to the document, the builds and Clang's index.

#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/ui/cells/cell_widget.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/cells/field_editor.h>
#include <kernelpad/ui/check/check_panel.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/log/build_log_panel.h>
#include <kernelpad/ui/session/indexer.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/tuning/shared_files.h>
#include <kernelpad/ui/window/notebook_page.h>
#include <kernelpad/ui/work_items/work_item_panel.h>

#include <QTabWidget>

namespace kernelpad::ui {

void NotebookPage::connectEditor()
{
    connect(&document_, &Document::changed, this, &NotebookPage::showSources);
    connect(&document_, &Document::sourceChanged, this,
            [this](const std::filesystem::path& file) { changedSource_ = file; });
    connect(&document_, &Document::replaced, this, [this] {
        editor_->setSources({});
        isNewNotebook_ = true;
    });
    // Queued, as `setSources` itself changes the tab.
    connect(
        editor_, &EditorPanel::currentChanged, this,
        [this] {
            if (showsText()) {
                showSources();
                showResults();
            }
        },
        Qt::QueuedConnection);
    connect(new Indexer(session_, this), &Indexer::indexed, this, &NotebookPage::takeIndex);
    connect(buildLog_, &BuildLogPanel::kernelActivated, this, [this](const std::string& name) {
        if (const SourceSymbol* kernel = editor_->kernelNamed(name))
            editor_->showPlace(kernel->place.file, kernel->place.line, kernel->place.column);
    });
    connect(check_, &CheckPanel::placeActivated, editor_, &EditorPanel::showPlace);
    connect(workItems_, &WorkItemPanel::placeActivated, editor_, &EditorPanel::showPlace);
    connect(check_, &CheckPanel::marksChanged, this, [this](const std::vector<Diagnostic>& marks) {
        checkMarks_ = marks;
        showMarks();
        const bool found = std::ranges::count(marks, Severity::Error, &Diagnostic::severity) > 0;
        if (found)
            raiseLogs();
        if (found && logs_->currentWidget() == buildLog_)
            logs_->setCurrentWidget(check_);
        emit checkFindingsChanged(found ? check_->status() : QString());
    });
    connect(editor_, &EditorPanel::sourceEdited, this,
            [this](const std::string& name, const std::string& bytes) {
                const std::vector<Document::Source> sources = document_.sources();
                const Document::Source* source = findNamed(sources, name);
                if (name == notebookTextName)
                    document_.editText(bytes);
                else if (source && source->isPython && source->file.empty())
                    document_.editPython(bytes);
                else if (source)
                    document_.editSource(source->file, bytes);
            });
    connect(editor_, &EditorPanel::ownCopyRequested, this, [this](const std::string& name) {
        const std::vector<Document::Source> sources = document_.sources();
        const std::filesystem::path copy = makeOwnCopy(document_, findNamed(sources, name)->file);
        for (const Document::Source& source : document_.sources())
            if (source.file == copy)
                editor_->showSource(source.name);
    });
    connect(&session_, &Session::buildStarted, buildLog_, &BuildLogPanel::setBuilding);
    connect(&session_, &Session::buildEnded, this, &NotebookPage::showBuild);
    connect(buildLog_, &BuildLogPanel::placeActivated, editor_, &EditorPanel::showPlace);
    connect(buildLog_, &BuildLogPanel::simulatorRequested, this, &NotebookPage::useSimulator);
    connect(buildLog_, &BuildLogPanel::defineRequested, this, &NotebookPage::define);
    connect(buildLog_, &BuildLogPanel::addFileRequested, this, &NotebookPage::sourceFileRequested);
}

void NotebookPage::showSources()
{
    changedSource_.reset();
    std::vector<EditorSource> sources;
    std::map<std::filesystem::path, QStringList> shared = sharedFiles(document_);
    for (Document::Source& source : document_.sources())
        sources.push_back({std::move(source.name), std::move(source.bytes), source.modified,
                           source.isPython ? QStringList() : shared[source.file],
                           source.isPython ? Language::Python : Language::OpenCl});
    // The notebook's text is brought up to date only while its tab is on show.
    const KernelEditor* text = editor_->editorOf(notebookTextName);
    sources.push_back({.name = notebookTextName,
                       .bytes = text && !showsText() ? text->bytes() : document_.text(),
                       .language = Language::Notebook});
    editor_->setSources(sources);
}

void NotebookPage::showBuild()
{
    const std::optional<BuildResult>& build = session_.state().build;
    showMarks();
    editor_->setDimmedLines(build ? build->skippedLines : std::vector<SourceLine>(),
                            DiagnosticMarks::Dimming::Skipped);
    if (!build)
        return buildLog_->clear();
    // In a lesson, an undeclared name is a slip, and not something that a host program supplied.
    buildLog_->setResult(
        {build->ok, build->seconds, build->diagnostics, build->log, build->kernels,
         document_.whole().lesson.empty() && !build->isExplained, build->suggestsSimulator,
         session_.device() && measuresPrivateMemory(*session_.device()),
         document_.notebook().steps.empty() || launchesKernels(document_.notebook())});
    if (!build->ok)
        logs_->setCurrentWidget(buildLog_);
}

void NotebookPage::showMarks()
{
    const std::optional<BuildResult>& build = session_.state().build;
    std::vector<Diagnostic> marks = build ? build->diagnostics : std::vector<Diagnostic>();
    marks.insert(marks.end(), checkMarks_.begin(), checkMarks_.end());
    marks.insert(marks.end(), pythonMarks_.begin(), pythonMarks_.end());
    marks.insert(marks.end(), textMarks_.begin(), textMarks_.end());
    editor_->setDiagnostics(std::move(marks));
    editor_->setDimmedLines(check_->unreached(), DiagnosticMarks::Dimming::Unreached);
}

void NotebookPage::define(const std::string& name)
{
    document_.edit(tr("Define %1").arg(qt(name)), [&](Notebook& notebook) {
        if (!findNamed(notebook.program.defines, name))
            notebook.program.defines.push_back(
                {name, findNamed(notebook.params, name) ? name : "16"});
    });
    const Place defines{Place::Section::Program, {}, "defines"};
    cells_->reveal(defines, true);
    cells_->cell(defines)
        ->field(defines.field)
        ->selectEnd(static_cast<int>(document_.notebook().program.defines.back().value.size()));
}

void NotebookPage::useSimulator()
{
    if (document_.notebook().program.options.find("-cl-std=") == std::string::npos)
        document_.edit(tr("Use OpenCL C 3.0"), [](Notebook& notebook) {
            std::string& options = notebook.program.options;
            options += options.empty() ? "-cl-std=CL3.0" : " -cl-std=CL3.0";
        });
    session_.useDevice(simulatorId);
}

void NotebookPage::showLatestChange()
{
    if (changedSource_ == notebookTextName)
        editor_->showSource(notebookTextName);
    for (const Document::Source& source : document_.sources())
        if ((source.file.empty() ? std::filesystem::path(source.name) : source.file) ==
            changedSource_)
            editor_->showSource(source.name);
}

void NotebookPage::takeIndex(const std::shared_ptr<const SourceIndex>& index)
{
    editor_->setIndex(index);
    const std::vector<StepPath> launches = stepsOfKind<KernelStep>(document_.notebook());
    if (!index || launches.empty() || !std::exchange(isNewNotebook_, false))
        return;
    // A long file opens at the kernel that the notebook is about, unless the user has moved
    // already.
    constexpr int firstScreen = 30;
    const SourceSymbol* kernel =
        editor_->kernelNamed(kernelOf(*findStep(document_.notebook(), launches.front())));
    const KernelEditor* editor = editor_->currentEditor();
    if (kernel && kernel->place.line > firstScreen && !showsText() &&
        editor->selectedRange().end == 0 && editor->firstVisibleLine() == 0)
        editor_->showLine({kernel->place.file, kernel->place.line});
}

bool NotebookPage::showsText() const
{
    return editor_->currentEditor() &&
           editor_->currentEditor() == editor_->editorOf(notebookTextName);
}

void NotebookPage::toggleText()
{
    editor_->showSource(showsText() ? document_.sources().front().name : notebookTextName);
    editor_->setFocus();
}

} // namespace kernelpad::ui
