#pragma once

#include <kernelpad/export/export.h>

#include <QDialog>

class QButtonGroup;
class QLabel;
class QLineEdit;

namespace kernelpad::ui {

class Document;
class Session;

/// Why no host program can be written from the latest inspection; empty if one can.
QString whyNoProgram(const Session& session);

/// Asks for a kind of program and a folder, and saves it there.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(const Document& document, const Session& session, host::Target target,
                 QWidget* parent);

    /// It stays open while files are being written.
    void reject() override;

private:
    struct Outcome {
        std::vector<std::string> written;
        std::vector<std::string> atRisk;
        std::string error;
    };

    host::Target target() const;
    std::filesystem::path folder() const;
    QString suggestedFolder() const;
    void startAfresh();
    void updateButton();
    void save();
    void showOutcome(const Outcome& outcome);
    void say(const QString& text, const char* role);

    const Document& document_;
    const Session& session_;
    QWidget* form_;
    QButtonGroup* targets_;
    QLineEdit* folder_;
    QLabel* message_;
    QPushButton* save_;
    QPushButton* open_;
    QPushButton* close_;
    bool saving_ = false;
    bool mayReplace_ = false;
};

} // namespace kernelpad::ui
