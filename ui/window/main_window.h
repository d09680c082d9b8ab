#pragma once

#include <kernelpad/ui/session/session.h>

#include <QMainWindow>

class QActionGroup;
class QStackedWidget;

namespace kernelpad::ui {

class Banners;
class FileCommands;
class LearnPage;
class ManualWindow;
class NotebookPage;
class RunBar;

/// The application's window: its menus, the run bar and the pages, around one document and session.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `file` is a notebook, a .cl file or an array file, or empty.
    explicit MainWindow(const QString& file = {});
    ~MainWindow() override;

    Document& document() { return document_; }
    Session& session() { return session_; }
    NotebookPage& page() { return *page_; }
    FileCommands& files() { return *files_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    enum Page { NotebookIndex, DevicesIndex, BenchmarkIndex, LearnIndex };

    QWidget* makeRail();
    QWidget* makeDevicesPage();
    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addNotebookMenu();
    void addDebugMenu();
    void addHelpMenu();
    void connectCourse();
    void showPage(int index);
    void focusPanel(bool forwards);
    /// Applies pending edits, shows the notebook page, and updates the recovery copy.
    void prepareToRun();
    void chooseDevice(const QString& id);
    void reportDevices();
    void updateTitle();
    void present(bool on);
    void applyLook();

    Document document_;
    Session session_{document_};
    Banners* banners_;
    RunBar* runBar_;
    LearnPage* learn_;
    NotebookPage* page_;
    QStackedWidget* pages_;
    QActionGroup* pageActions_;
    QWidget* rail_ = nullptr;
    std::optional<Qt::WindowStates> beforePresenting_;
    std::unique_ptr<FileCommands> files_;
    ManualWindow* manual_ = nullptr; ///< made when it is first asked for
};

} // namespace kernelpad::ui
