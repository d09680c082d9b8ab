#include <kernelpad/io/format.h>
#include <kernelpad/io/read.h>
#include <kernelpad/io/write.h>
#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/notebook/values/file_fit.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/loader/load_dialog.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/results/results_view.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/window/array_commands.h>
#include <kernelpad/ui/window/banner.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QFileDialog>

namespace kernelpad::ui {

ArrayCommands::ArrayCommands(Document& document, Session& session, NotebookPage& page,
                             Banners& banners, QWidget* window)
    : document_(document), session_(session), page_(page), banners_(banners), window_(window)
{
    connect(&page.cells(), &CellsPanel::loadRequested, this, &ArrayCommands::chooseAndLoad);
    connect(&page.cells(), &CellsPanel::saveRequested, this,
            [this](const std::string& name) { save({name}); });
    connect(&page.results(), &ResultsView::saveRequested, this,
            [this](const QString& name) { save({name.toStdString()}); });
}

QString ArrayCommands::patterns()
{
    return "*." + toList(io::readableExtensions()).join(" *.");
}

void ArrayCommands::load(const QStringList& files)
{
    for (const QString& file : files)
        preview(file, likelyTarget(file, files.size() == 1));
}

/// The array of the file's name, or else the one on show or the first, unless that is an output.
std::string ArrayCommands::likelyTarget(const QString& file, bool isOnlyFile) const
{
    const std::vector<ArrayDef>& arrays = document_.notebook().arrays;
    const ArrayDef* array = findNamed(arrays, QFileInfo(file).baseName().toStdString());
    if (!array && isOnlyFile)
        array = findNamed(arrays, page_.plots().currentName().toStdString());
    if (!array && isOnlyFile && !arrays.empty())
        array = &arrays.front();
    return array && !array->isOutput() ? array->name : "";
}

void ArrayCommands::chooseAndLoad(const std::optional<std::string>& array)
{
    const QString file =
        QFileDialog::getOpenFileName(window_, tr("Load an Array"), qt(document_.folder().string()),
                                     tr("Arrays (%1);;All files (*)").arg(patterns()));
    if (!file.isEmpty())
        preview(file, array.value_or(likelyTarget(file, true)));
}

void ArrayCommands::preview(const QString& file, const std::string& array)
{
    LoadDialog dialog(document_.notebook(), document_.folder(),
                      pathFrom(document_.folder(), file.toStdString()), array, session_.scratch(),
                      window_);
    if (dialog.exec() != QDialog::Accepted)
        return;
    const ArrayDef chosen = dialog.chosenArray();
    session_.offer({*dialog.input()});
    document_.edit(tr("Load %1").arg(QFileInfo(file).fileName()),
                   [&](Notebook& notebook) { applyFix(notebook, {}, {.array = chosen}); });
    const std::vector<ArrayDef>& arrays = document_.notebook().arrays;
    page_.cells().reveal(
        {Place::Section::Arrays,
         {static_cast<std::size_t>(findNamed(arrays, chosen.name) - arrays.data())}});
}

void ArrayCommands::saveAll()
{
    save(arrayNames(document_.notebook()));
}

void ArrayCommands::save(const std::vector<std::string>& names)
{
    std::vector<io::NamedArray> arrays;
    QStringList cautions;
    for (const PlotItem& item : page_.results().items()) {
        if (std::ranges::count(names, item.name.toStdString()) == 0)
            continue;
        const bool isAnswer = item.origin == PlotItem::Origin::Answer;
        arrays.push_back({isAnswer ? "answer" : item.name.toStdString(),
                          item.after ? *item.after : *item.before});
        if (item.stale || !item.after)
            cautions << (item.stale ? tr("The saved values of %1 are out of date.")
                                    : tr("The saved values of %1 are those before any run."))
                            .arg(item.name);
    }
    if (arrays.empty())
        return banners_.post("fileError",
                             tr("There are no values to save yet. Run the notebook first."));

    QStringList filters;
    for (const io::Format& format : io::formats())
        if (format.write && (format.holdsSeveral || arrays.size() == 1))
            filters << qt(format.title + " (*." + format.extensions.front() + ')');
    const QString file =
        askWhereToSave(window_, tr("Save Values"),
                       qt(document_.folder().string()) + '/' +
                           (arrays.size() == 1 ? qt(arrays.front().name) : "results"),
                       filters);
    if (file.isEmpty())
        return;
    const std::vector<io::InputSource> inputs =
        inputSources(document_.notebook(), document_.folder());
    const std::optional<Attempt>& results = session_.state().results;
    if (results && !results->outcome.report.errors.empty() &&
        io::isInput(file.toStdString(), inputs))
        return banners_.post("fileError",
                             tr("The run failed, so its input %1 was not replaced. To look at the "
                                "result, save it to another file.")
                                 .arg(file));
    banners_.post("fileSaving", tr("Saving %1…").arg(file));
    writer_.start([this, file, arrays, inputs, cautions] {
        QStringList remarks = cautions;
        try {
            remarks << toList(io::writeArrays(file.toStdString(), arrays, inputs));
        } catch (const std::exception& error) {
            remarks = QStringList{error.what()};
        }
        QMetaObject::invokeMethod(this, [this, remarks] {
            banners_.dismiss("fileSaving");
            if (!remarks.isEmpty())
                banners_.post("fileError", remarks.join(' '));
        });
    });
}

} // namespace kernelpad::ui
