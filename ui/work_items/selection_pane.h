#pragma once

#include <kernelpad/ui/work_items/trace_model.h>

#include <QWidget>

class QButtonGroup;
class QLabel;
class QPushButton;
class QSpinBox;
class QTableView;

namespace kernelpad::ui {

class AccessTable;
class WarpDiagram;

/// The selection in words: its accesses as a list, or a request as a diagram.
class SelectionPane : public QWidget {
    Q_OBJECT

public:
    /// `model` must outlive it.
    explicit SelectionPane(const TraceModel& model);

    void display(const TraceSelection& selection, const std::vector<Access>& accesses);

signals:
    void selected(const kernelpad::ui::TraceSelection& selection);
    void pointedOut(const kernelpad::Access& access);
    void lineActivated(const kernelpad::SourceLine& line);
    void groupRequested(std::uint64_t group);

private:
    QWidget* makeScopeBar();
    void setUpTable();
    void fitColumns(const TraceSelection& selection);

    const TraceModel& model_;
    TraceSelection selection_;
    QButtonGroup* scopes_;
    QSpinBox* turn_;
    QLabel* title_;
    QLabel* summary_;
    QPushButton* record_;
    QTableView* table_;
    AccessTable* accesses_;
    WarpDiagram* diagram_;
    QLabel* explanation_;
};

} // namespace kernelpad::ui
