#pragma once

#include "support/folder.h"

#include <kernelpad/ui/window/main_window.h>

class QAbstractButton;
class QLineEdit;

namespace kernelpad::ui {
class KernelEditor;
}

namespace kernelpad::test {

/// Generous, as a driver compiles with a cold cache on a busy machine.
inline constexpr int patience = 120'000;

/// The real window, worked as a person would work it: by keys and clicks.
class WindowDriver {
public:
    explicit WindowDriver(const std::filesystem::path& file = {});

    ui::MainWindow& window() { return *window_; }
    const Notebook& notebook() { return window_->document().notebook(); }
    const ui::NotebookState& state() { return window_->session().state(); }
    ui::KernelEditor& editor();

    void press(const QKeySequence& keys);
    /// Selects the first `old` in the editor, and types over it.
    void retype(std::string_view old, const QString& text);
    /// Opens the cell, and types over the text of a field.
    void fill(const Place& place, const QString& text);
    QLineEdit* field(const Place& place);
    /// Clicks the visible button whose text starts so. False if there is none.
    bool click(const QString& text);
    /// Triggers an entry of a section's Add menu, or of a cell's own menu.
    bool add(Place::Section section, const QString& entry);
    bool choose(const Place& cell, const QString& entry);

    /// Waits until what is on screen follows from the notebook as it is.
    bool settle();
    /// Presses F5 and waits for the run's end.
    bool run();

    QString verdict();
    /// The visible labels, each on a line: those of a cell, or of the whole window.
    std::string shownIn(const Place& cell);
    std::string shown();
    /// The values that the plots have for an array, after the run or else before it.
    std::vector<float> plotted(const std::string& array);

    /// Calls `answer` with the next modal dialog.
    void onDialog(std::function<void(QWidget&)> answer);
    /// Types this path into the next file dialog.
    void onFileDialog(const std::filesystem::path& path);

private:
    std::unique_ptr<ui::MainWindow> window_;
};

inline QString qtPath(const std::filesystem::path& path)
{
    return QString::fromStdString(path.string());
}

inline std::filesystem::path caseFile(const char* name)
{
    return std::filesystem::absolute("tests/data") / name;
}

} // namespace kernelpad::test
