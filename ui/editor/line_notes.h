#pragma once

#include <kernelpad/ui/editor/code_view.h>

#include <array>
#include <map>

namespace kernelpad::ui {

/// What the gutter shows of one line's cost.
struct LineFigures {
    std::array<QString, 4> columns;
    double heat = 0; ///< from 0 to 1
    QString toolTip;
};

/// What the debugger and the profile draw over an editor: breakpoints, the current line, values
/// beside their lines, and a gutter of figures. Lines count from 1.
class LineNotes {
public:
    static constexpr int numberMargin = 1;
    static constexpr int figureMargin = 2;

    explicit LineNotes(CodeView& view);

    /// Takes the debugger's current line, or 0 for none, and the values to draw beside lines.
    void setStep(int current, std::map<int, QString> values);
    int currentLine() const { return current_; }
    /// The line that was last current, wherever edits have moved it; 0 for none.
    int lastStepLine() const;
    void forgetLastStep();
    QString valuesOn(int line) const;
    /// The gutter is hidden while there are no figures.
    void setFigures(std::map<int, LineFigures> figures);
    const std::map<int, LineFigures>& figures() const { return figures_; }

    /// The condition of each breakpoint, by line. Breakpoints move with the text as it is edited.
    std::map<int, QString> breakpoints() const;
    /// An empty condition always holds. std::nullopt removes the breakpoint.
    void setBreakpoint(int line, const std::optional<QString>& condition);

    void fitMargin();
    /// Call it after the view has painted itself.
    void paint() const;
    QString toolTipAt(QPoint point) const;

private:
    QFont smallFont() const;
    int columnWidth() const;
    int marginStart(int margin) const;
    void paintFigures(QPainter& painter, const QRect& row, const LineFigures& figures) const;
    void paintValues(QPainter& painter, int line, const QString& values) const;

    CodeView& view_;
    int current_ = 0;
    std::map<int, QString> values_;
    std::map<int, LineFigures> figures_;
    std::map<int, QString> conditions_; ///< by the handle of a breakpoint's marker
};

} // namespace kernelpad::ui
