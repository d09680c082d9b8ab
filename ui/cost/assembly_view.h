#pragma once

#include <kernelpad/runner/probe.h>

#include <QWidget>

class QComboBox;
class QLabel;

namespace kernelpad::ui {

class CodeView;
class Session;

/// The program's assembly for a chosen GPU. While it is in sight, it follows each build.
class AssemblyView : public QWidget {
    Q_OBJECT

public:
    explicit AssemblyView(Session& session);

    /// Marks the instructions that come from this line, and scrolls to them.
    void markLine(const SourceLine& place);
    /// The marked rows of the assembly, counted from 0, in order.
    std::vector<int> markedRows() const;

signals:
    /// The user has gone to an instruction of this line.
    void lineChosen(const kernelpad::SourceLine& place);

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void listTargets();
    void compile();
    void take(const SimulationReport& report);

    Session& session_;
    Client worker_;
    bool isDue_ = true; ///< it must compile when it is next shown
    Assembly assembly_;
    SourceLine marked_;
    QComboBox* target_;
    QLabel* status_;
    CodeView* text_;
};

} // namespace kernelpad::ui
