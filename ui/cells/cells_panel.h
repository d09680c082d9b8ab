#pragma once

#include <kernelpad/ui/cells/cell_spec.h>
#include <kernelpad/ui/session/task.h>

#include <QScrollArea>

class QLabel;
class QMenu;
class QVBoxLayout;

namespace kernelpad::ui {

class CellWidget;
class Document;
class NotesView;
class Player;
class Session;
class SpeedTracker;

/// The notebook from top to bottom, in the order of the OpenCL workflow. One cell is open at a
/// time.
class CellsPanel : public QScrollArea {
    Q_OBJECT

public:
    CellsPanel(Document& document, Session& session, const SpeedTracker& tracker, Player& player);

    /// Opens the cell and scrolls to it; `focus` also puts the caret in its field.
    void reveal(const Place& place, bool focus = false);
    /// Whether the caret is in a field.
    bool isBeingEdited() const;
    /// Applies a name that is still being typed.
    void commitEdits();
    /// Null if the notebook has no such cell.
    CellWidget* cell(const Place& place) const;
    /// Fills a menu with what can be added to a section.
    void fillAddMenu(QMenu* menu, Place::Section section);

signals:
    void opened(const kernelpad::Place& place);
    /// An empty name asks for a new array.
    void loadRequested(const std::string& array);
    void saveRequested(const std::string& array);
    void sourceFileRequested();
    /// A function has been added at the end of the notebook's own Python.
    void functionAdded();
    /// An operation's source has been put at this line of the program's own.
    void sourceOpened(int line);

protected:
    /// Up and Down go from cell to cell.
    void keyPressEvent(QKeyEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    struct Group {
        QVBoxLayout* layout = nullptr;
        QLabel* hint = nullptr; ///< what to do while it is empty
        std::vector<CellWidget*> cells;
    };

    void addGroup(Place::Section section, const QString& title, const QString& hint);
    void openSource(const StepPath& path);
    CellWidget* makeCell();
    void refresh();
    void showCells();
    void scrollTo(CellWidget& cell);
    void orderTabs();

    Document& document_;
    Session& session_;
    const SpeedTracker& tracker_;
    Player& player_;
    Task task_;
    QVBoxLayout* column_;
    NotesView* notes_;
    std::map<Place::Section, Group> groups_;
    std::optional<Place> open_;
    bool refreshing_ = false;
    bool refreshAgain_ = false;
};

} // namespace kernelpad::ui
