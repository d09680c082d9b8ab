#pragma once

#include <kernelpad/notebook/problem.h>

#include <QWidget>

namespace kernelpad::ui {

/// Errors and warnings, each with its fixes as buttons. It hides itself when there are none.
class ProblemList : public QWidget {
    Q_OBJECT

public:
    ProblemList();

    void setProblems(const std::vector<Problem>& errors, const std::vector<Problem>& warnings);

signals:
    void fixRequested(const kernelpad::Place& place, const kernelpad::Fix& fix);

private:
    void add(const Problem& problem, bool isError);

    std::vector<Problem> errors_;
    std::vector<Problem> warnings_;
};

} // namespace kernelpad::ui
