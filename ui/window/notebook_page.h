#pragma once

#include <kernelpad/notebook/problem.h>

#include <QSplitter>

#include <filesystem>

class QSettings;
class QTabWidget;

namespace kernelpad::ui {

class BuildLogPanel;
class CellsPanel;
class Document;
class EditorPanel;
class OutputPanel;
class PlotPanel;
class Session;
class TimingPanel;

/// The notebook's panels side by side, kept up to date with the document and the session.
class NotebookPage : public QSplitter {
    Q_OBJECT

public:
    NotebookPage(Document& document, Session& session);

    CellsPanel& cells() const { return *cells_; }
    EditorPanel& editor() const { return *editor_; }
    PlotPanel& plots() const { return *plots_; }

    /// Shows the cell, or for a build error the place in the source.
    void showCause(const Place& place, bool focus);
    /// After an undo or redo, brings the source that it changed to the front.
    void showLatestChange();
    void focusNextPanel();
    void saveLayout(QSettings& settings) const;
    /// Without stored sizes, the default ones.
    void restoreLayout(const QSettings& settings);

signals:
    void sourceFileRequested();

private:
    void connectEditor();
    void connectRuns();
    void showSources();
    void showBuild();
    void showResults();
    void showRunEnd();
    void showArrayOf(const Place& place);
    void define(const std::string& name);

    Document& document_;
    Session& session_;
    CellsPanel* cells_;
    EditorPanel* editor_;
    QTabWidget* logs_;
    BuildLogPanel* buildLog_;
    OutputPanel* output_;
    PlotPanel* plots_;
    TimingPanel* timing_;
    QSplitter* middle_;
    QSplitter* right_;
    std::optional<std::filesystem::path> changedSource_; ///< by the latest change, if one was
    std::size_t dropped_ = 0;
};

} // namespace kernelpad::ui
