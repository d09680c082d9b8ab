#pragma once

#include <kernelpad/ui/cells/cell_spec.h>

#include <QWidget>

class QComboBox;
class QLineEdit;
class QPlainTextEdit;

namespace kernelpad::ui {

/// The control for one field. Its object name is the field's key.
class FieldEditor : public QWidget {
    Q_OBJECT

public:
    explicit FieldEditor(const FieldSpec& spec);

    const FieldSpec& spec() const { return spec_; }
    /// Whether `setSpec` can turn this control into one for the other field.
    bool suits(const FieldSpec& other) const;
    /// Keeps what the user is typing, unless something else has changed the value.
    void setSpec(const FieldSpec& spec);
    void selectEnd(int characters);
    /// What the control holds, which is the value unless that is refused or still being typed.
    QString text() const;
    void setInvalid(bool invalid);
    /// Why the text in the control isn't in the notebook; empty if it is.
    const QString& refusal() const { return refusal_; }
    void refuse(const QString& reason) { refusal_ = reason; }
    /// Applies a name that is still being typed.
    void commit();

signals:
    void edited(const QString& text);
    void browseRequested();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* makeLine();
    void showInFittingField(const QString& text, int caret);
    void suggest();
    void announce(const QString& text);
    void showValue();

    FieldSpec spec_;
    QString refusal_;
    bool announcing_ = false;
    QLineEdit* line_ = nullptr;
    QPlainTextEdit* long_ = nullptr; ///< takes the line's place while the value is too long for it
    QComboBox* choice_ = nullptr;
    QPlainTextEdit* text_ = nullptr;
};

} // namespace kernelpad::ui
