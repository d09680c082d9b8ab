#pragma once

#include <kernelpad/export/host_program.h>

#include <QWidget>

class QButtonGroup;
class QComboBox;
class QLabel;

namespace kernelpad::ui {

class Document;
class HostView;
class Session;
class SpeedTracker;

/// The Host tab, which shows the OpenCL calls behind the notebook as a program.
class HostPanel : public QWidget {
    Q_OBJECT

public:
    HostPanel(Document& document, Session& session, const SpeedTracker& tracker);

    /// Highlights the calls of this cell.
    void showCell(const Place& place);
    /// File > Export Program.
    void exportProgram();

protected:
    void showEvent(QShowEvent* event) override;

private:
    host::Language language() const;
    void refresh();
    void rewrite();
    void showTimes();

    Document& document_;
    Session& session_;
    const SpeedTracker& tracker_;
    QButtonGroup* languages_;
    QComboBox* sections_;
    QLabel* note_;
    HostView* view_;
    host::Program program_;
    Place cell_;
    bool wantsCell_ = false; ///< the view has yet to scroll to it
};

} // namespace kernelpad::ui
