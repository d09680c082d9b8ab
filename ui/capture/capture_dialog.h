#pragma once

#include <QDialog>
#include <QProcess>

class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QSpinBox;
class QTreeWidget;

namespace kernelpad::ui {

/// Runs a program under `kernelpad-cli capture`, and lists its launches to open. It keeps the list
/// while it is hidden, so that the user can come back for another launch.
class CaptureDialog : public QDialog {
    Q_OBJECT

public:
    CaptureDialog(const QString& folder, QWidget* parent);
    ~CaptureDialog() override;

signals:
    void notebookChosen(const QString& file);

private:
    QWidget* makeForm(const QString& folder);
    void startOrStop();
    void showOutcome();
    void addRow(const QJsonObject& capture);
    void updateButtons();
    void openChosen();

    QProcess process_;
    QLineEdit* command_;
    QLineEdit* folder_;
    QLineEdit* out_;
    QLineEdit* kernel_;
    QSpinBox* skip_;
    QSpinBox* count_;
    QSpinBox* limit_;
    QWidget* form_;
    QTreeWidget* launches_;
    QPlainTextEdit* output_;
    QLabel* message_;
    QPushButton* start_;
    QPushButton* open_;
    bool isStopping_ = false;
};

} // namespace kernelpad::ui
