#include <kernelpad/io/read.h>
#include <kernelpad/io/write.h>
#include <kernelpad/notebook/edits.h>
#include <kernelpad/notebook/file_kind.h>
#include <kernelpad/notebook/operations.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/loader/load_dialog.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/window/banner.h>
#include <kernelpad/ui/window/file_commands.h>
#include <kernelpad/ui/window/notebook_page.h>
#include <kernelpad/ui/window/settings.h>

#include <QDateTime>
#include <QFileDialog>
#include <QMessageBox>

namespace kernelpad::ui {
namespace {

namespace fs = std::filesystem;

constexpr auto sourcePatterns = "*.cl *.clh *.ocl *.h";
constexpr auto newSource =
    R"(__kernel void my_kernel(__global const float *a,
                        __global float *result)
{
    int i = get_global_id(0);
    result[i] = a[i];
}
)";

QString arrayPatterns()
{
    QStringList patterns;
    for (const std::string& extension : io::readableExtensions())
        patterns << "*." + qt(extension);
    return patterns.join(' ');
}

FileKind kindOf(const QString& file)
{
    return kindOfFile(file.toStdString());
}

/// A name typed without an extension gets that of the chosen filter.
QString askWhereToSave(QWidget* window, const QString& title, const QString& suggestion,
                       const QStringList& filters)
{
    QFileDialog dialog(window, title, suggestion);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto follow = [&dialog](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
    };
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, follow);
    follow(filters.front());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().constFirst() : QString();
}

} // namespace

FileCommands::FileCommands(Document& document, Session& session, NotebookPage& page,
                           Banners& banners, QWidget* window)
    : document_(document), session_(session), page_(page), banners_(banners), window_(window),
      recovery_(document)
{
    connect(&page.cells(), &CellsPanel::loadRequested, this, &FileCommands::chooseArrayFile);
    connect(&page.cells(), &CellsPanel::saveRequested, this, &FileCommands::saveArray);
    connect(&page.plots(), &PlotPanel::saveRequested, this,
            [this](const QString& name) { saveArray(name.toStdString()); });
    connect(&page, &NotebookPage::sourceFileRequested, this, &FileCommands::chooseSourceFile);
    connect(&document, &Document::dataFileChanged, this, &FileCommands::askForMissingFiles);
    connect(&document, &Document::conflicted, this, &FileCommands::askAboutConflict);
    connect(&document, &Document::replaced, this, [this] {
        banners_.dismiss("file");
        askForMissingFiles();
    });
}

bool FileCommands::guarded(const std::function<void()>& action)
{
    banners_.dismiss("fileError");
    try {
        action();
        return true;
    } catch (const std::runtime_error& error) {
        banners_.post("fileError", error.what());
        return false;
    }
}

QString FileCommands::startFolder() const
{
    return qt(document_.folder().string());
}

void FileCommands::start(const QString& file)
{
    document_.reset(loadExample("hello"), {}, fs::current_path());
    const QStringList copies = Recovery::abandoned();
    if (file.isEmpty()) {
        if (!copies.isEmpty() && guarded([&] { recovery_.restore(copies.front()); }))
            banners_.post(
                "fileRestored",
                tr("Kernelpad did not close properly. This is the work that was unsaved."));
    } else if (kindOf(file) == FileKind::Array) {
        document_.complete({}, [&](Notebook& notebook) {
            giveFile(notebook.arrays.front(), pathFrom(document_.folder(), file.toStdString()));
            notebook.notes = "The file's values go to the device, where one work-item doubles "
                             "each. Press **F5**.";
        });
    } else {
        openNow({file});
    }
    offerRecovery();
}

void FileCommands::offerRecovery()
{
    const QStringList copies = Recovery::abandoned();
    if (copies.isEmpty())
        return;
    const QString& copy = copies.front();
    const auto restore = [this, copy] {
        if (confirmDiscard())
            guarded([&] { recovery_.restore(copy); });
        offerRecovery();
    };
    const auto discard = [this, copy] {
        if (QFile::remove(copy))
            offerRecovery();
    };
    banners_.post(
        "recovery",
        tr("There is unsaved work from %1, when Kernelpad did not close properly.")
            .arg(QLocale().toString(QFileInfo(copy).lastModified(), QLocale::ShortFormat)),
        {{tr("Restore"), restore}, {tr("Discard"), discard}});
}

void FileCommands::createNotebook()
{
    if (!confirmDiscard())
        return;
    document_.reset({{.program = {.source = newSource}}}, {}, document_.folder());
    session_.guessFirstStep();
}

void FileCommands::openExample(const std::string& name)
{
    if (confirmDiscard())
        document_.reset(loadExample(name), {}, document_.folder());
}

void FileCommands::chooseAndOpen()
{
    open(QFileDialog::getOpenFileNames(window_, tr("Open"), startFolder(),
                                       tr("Notebooks, kernels and arrays (*.kpad %1 %2);;Notebooks "
                                          "(*.kpad);;Kernels (%1);;All files (*)")
                                           .arg(sourcePatterns, arrayPatterns())));
}

void FileCommands::open(const QStringList& files)
{
    if (files.isEmpty())
        return;
    if (kindOf(files.front()) != FileKind::Array) {
        if (confirmDiscard())
            openNow(files);
        return;
    }
    for (const QString& file : files)
        previewArray(file, likelyTarget(file, files.size() == 1));
}

/// The array of the file's name, or else the one on show or the first, unless that is an output.
std::string FileCommands::likelyTarget(const QString& file, bool isOnlyFile) const
{
    const std::vector<ArrayDef>& arrays = document_.notebook().arrays;
    const ArrayDef* array = findNamed(arrays, QFileInfo(file).baseName().toStdString());
    if (!array && isOnlyFile)
        array = findNamed(arrays, page_.plots().currentName().toStdString());
    if (!array && isOnlyFile && !arrays.empty())
        array = &arrays.front();
    return array && !array->isOutput() ? array->name : "";
}

void FileCommands::openNow(const QStringList& files)
{
    const fs::path first = fs::absolute(files.front().toStdString()).lexically_normal();
    guarded([&] {
        if (kindOf(files.front()) == FileKind::Notebook) {
            document_.open(first);
        } else {
            std::vector<std::string> names;
            for (const QString& file : files) {
                if (kindOf(file) != FileKind::Source)
                    continue;
                readSourceFile(
                    file.toStdString()); // to fail while the open notebook is still there
                names.push_back(pathFrom(first.parent_path(), file.toStdString()));
            }
            document_.reset({notebookForSources(names)}, {}, first.parent_path());
            session_.guessFirstStep();
        }
        Settings().addRecentFile(qt(first.string()));
    });
}

bool FileCommands::save()
{
    page_.cells().commitEdits();
    if (!saveTo(document_.path()))
        return false;
    // Who opened a .cl file and changed only that doesn't want to be asked for a notebook's name.
    const bool onlySources =
        !document_.isNotebookModified() && !document_.notebook().program.files.empty();
    return !document_.path().empty() || onlySources || saveAs();
}

bool FileCommands::saveAs()
{
    page_.cells().commitEdits();
    const std::vector<std::string>& files = document_.notebook().program.files;
    fs::path suggestion = document_.path();
    if (suggestion.empty())
        suggestion = (document_.folder() / (files.empty() ? "notebook" : files.front()))
                         .replace_extension("kpad");
    const QString file = askWhereToSave(window_, tr("Save the Notebook"), qt(suggestion.string()),
                                        {tr("Notebooks (*.kpad)")});
    return !file.isEmpty() && saveTo(file.toStdString());
}

bool FileCommands::saveTo(const fs::path& path)
{
    if (!guarded([&] { document_.save(path); }))
        return false;
    banners_.dismiss("fileConflict");
    banners_.dismiss("fileRestored");
    recovery_.flush();
    if (!path.empty())
        Settings().addRecentFile(qt(document_.path().string()));
    return true;
}

bool FileCommands::confirmDiscard()
{
    page_.cells().commitEdits();
    if (!document_.isModified())
        return true;
    QMessageBox question(QMessageBox::Warning, tr("Unsaved Changes"),
                         tr("Save the changes to “%1”?").arg(document_.displayName()),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
    question.setTextFormat(Qt::PlainText);
    QStringList changed;
    if (document_.isNotebookModified())
        changed << tr("the notebook");
    for (const auto& entry : document_.overlays())
        changed << qt(entry.first.filename().string());
    question.setInformativeText(tr("Unsaved: %1.").arg(changed.join(", ")));
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileCommands::chooseArrayFile(const std::optional<std::string>& array)
{
    const QString file =
        QFileDialog::getOpenFileName(window_, tr("Load an Array"), startFolder(),
                                     tr("Arrays (%1);;All files (*)").arg(arrayPatterns()));
    if (!file.isEmpty())
        previewArray(file, array.value_or(likelyTarget(file, true)));
}

void FileCommands::previewArray(const QString& file, const std::string& array)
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

void FileCommands::saveArray(const std::string& array)
{
    saveArrays({array});
}

void FileCommands::saveAllArrays()
{
    saveArrays(arrayNames(document_.notebook()));
}

void FileCommands::saveArrays(const std::vector<std::string>& names)
{
    std::vector<io::NamedArray> arrays;
    QStringList cautions;
    for (const PlotItem& item : plotItems(document_.notebook(), session_.findings())) {
        if (std::ranges::count(names, item.name.toStdString()) == 0)
            continue;
        arrays.push_back({item.name.toStdString(), item.after ? *item.after : *item.before});
        if (item.stale || !item.after)
            cautions << (item.stale ? tr("The saved values of %1 are out of date.")
                                    : tr("The saved values of %1 are those before any run."))
                            .arg(item.name);
    }
    if (arrays.empty())
        return banners_.post("fileError",
                             tr("There are no values to save yet. Run the notebook first."));

    QStringList filters{tr("NumPy archive (*.npz)"), tr("Table (*.csv)")};
    if (arrays.size() == 1)
        filters =
            QStringList{tr("NumPy array (*.npy)")} + filters + QStringList{tr("Picture (*.png)")};
    const QString file = askWhereToSave(
        window_, tr("Save Values"),
        startFolder() + '/' + (arrays.size() == 1 ? qt(arrays.front().name) : "results"), filters);
    if (file.isEmpty())
        return;
    banners_.post("fileSaving", tr("Saving %1…").arg(file));
    writer_.start([this, file, arrays, cautions] {
        QStringList remarks = cautions;
        try {
            for (const std::string& warning : io::writeArrays(file.toStdString(), arrays))
                remarks << qt(warning);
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

void FileCommands::chooseSourceFile()
{
    const QStringList files = QFileDialog::getOpenFileNames(
        window_, tr("Add Source Files"), startFolder(),
        tr("Kernels and headers (%1);;All files (*)").arg(sourcePatterns));
    const std::optional<BuildResult>& build = session_.findings().build;
    document_.edit(tr("Add Source File"), [&](Notebook& notebook) {
        for (const QString& file : files)
            addSourceFile(notebook.program, pathFrom(document_.folder(), file.toStdString()),
                          build ? build->diagnostics : std::vector<Diagnostic>());
    });
}

void FileCommands::askForMissingFiles()
{
    banners_.dismiss("fileMissing");
    std::vector<std::string> files = document_.notebook().program.files;
    for (const VariantDef& variant : document_.whole().variants)
        if (variant.program)
            std::ranges::copy(variant.program->files, std::back_inserter(files));
    for (const ArrayDef& array : document_.notebook().arrays)
        files.push_back(array.file);
    const auto missing = std::ranges::find_if(files, [&](const std::string& file) {
        return !file.empty() && !QFileInfo::exists(qt(document_.resolve(file).string()));
    });
    if (missing == files.end())
        return;
    const auto locate = [this, lost = *missing] {
        const QString found =
            QFileDialog::getOpenFileName(window_, tr("Where is %1?").arg(qt(lost)), startFolder());
        if (!found.isEmpty())
            document_.editWhole(tr("Locate File"), [&](Notebook& notebook) {
                replaceFile(notebook, lost, pathFrom(document_.folder(), found.toStdString()));
            });
        askForMissingFiles();
    };
    banners_.post(
        "fileMissing",
        tr("The notebook needs the file %1, which isn't there any more.").arg(qt(*missing)),
        {{tr("Locate…"), locate}});
}

void FileCommands::askAboutConflict(const fs::path& file)
{
    banners_.post("fileConflict" + qt(file.string()),
                  tr("Another program has changed %1. Saving here would overwrite its changes.")
                      .arg(qt(file.filename().string())),
                  {{tr("Reload"), [this, file] { guarded([&] { document_.reload(file); }); }},
                   {tr("Keep Mine"), {}}});
}

} // namespace kernelpad::ui
