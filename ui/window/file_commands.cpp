#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/file/file_kind.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/ui/capture/capture_dialog.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/blocks.h>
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

bool isLessonFile(const QString& file)
{
    return file.endsWith(".lesson", Qt::CaseInsensitive);
}

FileKind kindOf(const QString& file)
{
    return kindOfFile(file.toStdString());
}

} // namespace

FileCommands::FileCommands(Document& document, Session& session, NotebookPage& page,
                           Banners& banners, QWidget* window)
    : document_(document), session_(session), page_(page), banners_(banners), window_(window),
      arrays_(document, session, page, banners, window), recovery_(document)
{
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

void FileCommands::start(const QString& file)
{
    document_.reset(loadExample("hello"), {}, fs::current_path());
    const QStringList copies = Recovery::abandoned();
    if (file.isEmpty()) {
        if (!copies.isEmpty() && guarded([&] { recovery_.restore(copies.front()); }))
            banners_.post(
                "fileRestored",
                tr("Kernelpad did not close properly. This is the work that was unsaved."));
    } else if (isLessonFile(file)) {
        openLesson(file.toStdString());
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

void FileCommands::openFromManual(const QString& notebook)
{
    window_->raise();
    window_->activateWindow();
    const std::string text = notebook.toStdString();
    if (confirmDiscard())
        document_.reset({parseNotebook(text, "manual"), text}, {}, document_.folder());
}

void FileCommands::capture()
{
    if (!capture_) {
        capture_ = new CaptureDialog(qt(document_.folder().string()), window_);
        connect(capture_, &CaptureDialog::notebookChosen, this,
                [this](const QString& file) { open({file}); });
    }
    capture_->open();
}

void FileCommands::chooseAndOpen()
{
    open(QFileDialog::getOpenFileNames(
        window_, tr("Open"), qt(document_.folder().string()),
        tr("Notebooks, kernels and arrays (*.kpad *.lesson %1 %2);;Notebooks "
           "(*.kpad);;Kernels (%1);;All files (*)")
            .arg(sourcePatterns, ArrayCommands::patterns())));
}

void FileCommands::open(const QStringList& files)
{
    if (files.isEmpty())
        return;
    if (isLessonFile(files.front()))
        openLesson(files.front().toStdString());
    else if (kindOf(files.front()) == FileKind::Array)
        arrays_.load(files);
    else if (confirmDiscard())
        openNow(files);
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
                // A file that can't be read must fail while the open notebook is still there.
                readSourceFile(file.toStdString());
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
    // If the user opened a .cl file and changed only that, don't ask for a notebook's name.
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
    QStringList changed;
    if (document_.isNotebookModified())
        changed << tr("the notebook");
    for (const auto& entry : document_.overlays())
        changed << qt(entry.first.filename().string());
    // All in the main text, as the informative text takes a file's name for markup.
    QMessageBox question(QMessageBox::Warning, tr("Unsaved Changes"),
                         tr("Save the changes to “%1”?\n\nUnsaved: %2.")
                             .arg(document_.displayName(), changed.join(", ")),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, window_);
    question.setTextFormat(Qt::PlainText);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileCommands::chooseSourceFile()
{
    const QStringList files = QFileDialog::getOpenFileNames(
        window_, tr("Add Source Files"), qt(document_.folder().string()),
        tr("Kernels and headers (%1);;All files (*)").arg(sourcePatterns));
    const std::optional<BuildResult>& build = session_.state().build;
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
    std::ranges::copy(document_.notebook().python.files, std::back_inserter(files));
    const auto missing = std::ranges::find_if(files, [&](const std::string& file) {
        return !file.empty() && !QFileInfo::exists(qt(document_.resolve(file).string()));
    });
    if (missing == files.end())
        return;
    const auto locate = [this, lost = *missing] {
        const QString found = QFileDialog::getOpenFileName(
            window_, tr("Where is %1?").arg(qt(lost)), qt(document_.folder().string()));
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
    const auto keepMine = [this, file] {
        guarded([&] {
            banners_.post("fileCopied", tr("The other version is kept as %1.")
                                            .arg(qt(document_.keepMine(file).filename().string())));
        });
    };
    banners_.post(
        "fileConflict" + qt(file.string()),
        tr("Another program or window has changed %1, which has unsaved changes here too.")
            .arg(qt(file.filename().string())),
        {{tr("Reload"), [this, file] { guarded([&] { document_.reload(file); }); }},
         {tr("Keep Mine"), keepMine}});
}

} // namespace kernelpad::ui
