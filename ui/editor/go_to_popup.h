#pragma once

#include <kernelpad/model/source/source_index.h>

#include <QFrame>

class QLineEdit;
class QTreeWidget;

namespace kernelpad::ui {

/// The program's outline below a line to type in. Letters narrow the outline down, and a number
/// chooses that line of the current file. It deletes itself when it closes.
class GoToPopup : public QFrame {
    Q_OBJECT

public:
    /// `index` may be null.
    GoToPopup(std::shared_ptr<const SourceIndex> index, SourcePlace caret, QWidget* parent);

signals:
    void chosen(const kernelpad::SourcePlace& place);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void list(const QString& typed);
    void choose();

    std::shared_ptr<const SourceIndex> index_;
    SourcePlace caret_;
    std::vector<SourcePlace> places_; ///< of the rows
    QLineEdit* line_;
    QTreeWidget* rows_;
};

} // namespace kernelpad::ui
