#pragma once

#include <QWidget>

#include <optional>

class QPushButton;

namespace kernelpad::ui {

class SpeedTracker;
class TextTable;

/// The runs so far, with what changed and what came of it. Any of them can be pinned, read or
/// brought back.
class HistoryView : public QWidget {
public:
    explicit HistoryView(SpeedTracker& tracker);

private:
    std::optional<std::size_t> selected() const;
    void refresh();
    void updateButtons();
    void showSource();

    SpeedTracker& tracker_;
    TextTable* table_;
    QPushButton* pin_;
    QPushButton* source_;
    QPushButton* restore_;
};

} // namespace kernelpad::ui
