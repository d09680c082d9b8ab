#pragma once

#include <kernelpad/ui/cells/cell_spec.h>
#include <kernelpad/ui/session/status.h>

#include <QFrame>

class QGridLayout;
class QLabel;
class QMenu;
class QToolButton;

namespace kernelpad::ui {

class CellHeader;
class Document;
class FieldEditor;
class ParamSlider;
class ProblemList;

/// One cell: a header, and below it the problems or, while it is open, a form with each problem
/// beside its field.
class CellWidget : public QFrame {
    Q_OBJECT

public:
    explicit CellWidget(Document& document);

    const Place& place() const { return spec_.place; }
    void setContent(CellSpec spec, CellStatus status, bool open);
    /// An empty or unknown key gives the first field. Null if the cell shows no fields.
    FieldEditor* field(const std::string& key) const;
    void commitEdits();
    /// Shows the folded fields, if this key is among them.
    void unfold(const std::string& key);
    void setGliding(bool gliding);

signals:
    void toggled();
    void actionChosen(const kernelpad::ui::CellAction& action);
    void browseRequested();
    void sourceRequested();
    void glideToggled(bool on);
    /// For adding the actions that need more than the notebook.
    void menuOpening(QMenu* menu);

private:
    struct Row {
        QLabel* label; ///< null for the field in the header
        FieldEditor* editor;
        ProblemList* problems;
    };

    void updateRows(const std::vector<const FieldSpec*>& fields);
    ProblemList* makeProblemList();
    void apply(FieldEditor* editor, const QString& text);
    void showParam();
    void setParam(const QString& value);
    void showRows();
    void showProblems();
    void fillMenu(QMenu* menu);

    Document& document_;
    CellSpec spec_;
    CellStatus status_;
    bool showsRare_ = false;
    std::vector<Row> rows_;
    CellHeader* header_;
    QToolButton* menuButton_;
    ParamSlider* slider_ = nullptr;
    std::string draggedFrom_; ///< the parameter's value when a drag of the header began
    QWidget* form_;
    QGridLayout* grid_;
    QToolButton* source_;
    QToolButton* more_;
    QLabel* detail_;
    ProblemList* problems_;
};

} // namespace kernelpad::ui
