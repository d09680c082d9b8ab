#pragma once

#include <kernelpad/notebook/problem.h>

#include <QWidget>

namespace kernelpad::ui {

class Document;
class Session;

/// The OpenCL calls behind the notebook, as a program.
class HostPanel : public QWidget {
    Q_OBJECT

public:
    HostPanel(Document& document, Session& session);

    /// Highlights the calls of this cell.
    void showCell(const Place& place);
    /// File > Export Program.
    void exportProgram();
};

} // namespace kernelpad::ui
