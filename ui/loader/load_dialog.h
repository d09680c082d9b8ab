#pragma once

#include <kernelpad/protocol/client.h>

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace kernelpad::ui {

class PlotPanel;

/// Shows how a file reads as an array, with the choices that change that, before it goes into the
/// notebook. A worker of its own does the reading.
class LoadDialog : public QDialog {
    Q_OBJECT

public:
    /// `file` is as the notebook in `folder` would name it. An empty `target` offers a new array.
    LoadDialog(Notebook notebook, std::filesystem::path folder, std::string file,
               const std::string& target, Scratch& scratch, QWidget* parent);

    /// The array for the notebook: one of its own with the file, or a new one.
    ArrayDef chosenArray() const;
    /// What the preview read.
    const std::optional<Input>& input() const { return input_; }

private:
    QWidget* makeForm(const std::string& target);
    QComboBox* addChoice(const QString& name, const QString& label,
                         const std::vector<std::pair<QString, QString>>& choices);
    QLineEdit* addLine(const QString& name, const QString& label, const QString& placeholder);
    void showOptions(const io::FormatOptions& options);
    void takeTargetType();
    void read();
    void showResult(const ReadResult& result);

    Notebook notebook_;
    std::filesystem::path folder_;
    std::string file_;
    Client reader_;
    QTimer pause_;
    std::optional<Input> input_;

    QFormLayout* form_ = nullptr;
    QComboBox* target_ = nullptr;
    QComboBox* key_ = nullptr;
    QComboBox* dtype_ = nullptr;
    QComboBox* delimiter_ = nullptr;
    QComboBox* decimal_ = nullptr;
    QComboBox* header_ = nullptr;
    QComboBox* channels_ = nullptr;
    QComboBox* range_ = nullptr;
    QLineEdit* shape_ = nullptr;
    QLineEdit* offset_ = nullptr;
    QLabel* status_ = nullptr;
    QLabel* remarks_ = nullptr;
    PlotPanel* preview_;
    QPushButton* load_ = nullptr;
};

} // namespace kernelpad::ui
