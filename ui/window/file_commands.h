#pragma once

#include <kernelpad/ui/document/recovery.h>
#include <kernelpad/ui/window/array_commands.h>

namespace kernelpad::ui {

class CaptureDialog;

/// Opens and saves notebooks and sources: the dialogs, the questions, and the errors, which are
/// shown as banners.
class FileCommands : public QObject {
public:
    FileCommands(Document& document, Session& session, NotebookPage& page, Banners& banners,
                 QWidget* window);

    /// What the window opens on: the file if there is one, else work that was left unsaved, else
    /// the hello notebook.
    void start(const QString& file);

    void createNotebook();
    void openExample(const std::string& name);
    void openFromManual(const QString& notebook);
    void chooseAndOpen();
    /// Shows the dialog, with the launches that it captured last.
    void capture();
    /// A notebook, source files, or an array file for the open notebook.
    void open(const QStringList& files);
    /// These are false if the user cancelled or the save failed.
    bool save();
    bool saveAs();
    /// Offers to save unsaved work. False if the user would rather go on with it.
    bool confirmDiscard();

    ArrayCommands& arrays() { return arrays_; }
    void chooseSourceFile();

    /// Takes the *.lesson files that are to be opened.
    std::function<void(const std::filesystem::path&)> openLesson;
    /// Brings the recovery copy up to date, as a kernel can hang a whole machine.
    void protectWork() { recovery_.flush(); }

private:
    /// False if it threw an Error, which is then shown.
    bool guarded(const std::function<void()>& action);
    void openNow(const QStringList& files);
    bool saveTo(const std::filesystem::path& path);
    void offerRecovery();
    void askForMissingFiles();
    void askAboutConflict(const std::filesystem::path& file);

    Document& document_;
    Session& session_;
    NotebookPage& page_;
    Banners& banners_;
    QWidget* window_;
    ArrayCommands arrays_;
    Recovery recovery_;
    CaptureDialog* capture_ = nullptr;
};

} // namespace kernelpad::ui
