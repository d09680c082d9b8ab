#pragma once

#include <kernelpad/notebook/problem.h>

#include <QScrollArea>

#include <set>

class QGridLayout;
class QLabel;
class QLineEdit;
class QMenu;

namespace kernelpad::ui {

class Document;
struct OfferedDefine;

/// The notebook's sweep: a line for each axis and one for its condition, with their errors. A
/// line's object name is "sweep.NAME".
class SweepForm : public QScrollArea {
    Q_OBJECT

public:
    explicit SweepForm(Document& document);

    /// Fills the menu with the values that could be varied and aren't yet.
    void fillMenu(QMenu* menu);
    /// Shows an error under its line until the notebook changes. False if it belongs to no line.
    bool showProblem(const Problem& problem);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Line {
        std::string name;
        QLineEdit* text;
        QLabel* error;
    };

    void refresh();
    void rebuild();
    void addLine(QGridLayout* grid, const std::string& name, bool isAxis);
    void addAxis(const std::string& name, const std::vector<std::string>& values);
    void offerSourceDefines(QMenu* menu, const std::set<std::string>& taken);
    void takeOver(const OfferedDefine& define);
    void fitHeight();

    Document& document_;
    std::vector<Line> lines_; ///< the condition's is last
};

} // namespace kernelpad::ui
