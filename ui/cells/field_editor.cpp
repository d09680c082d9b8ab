#include <kernelpad/ui/cells/field_editor.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QScopedValueRollback>

namespace kernelpad::ui {

using Kind = FieldSpec::Kind;

FieldEditor::FieldEditor(const FieldSpec& spec) : spec_(spec)
{
    QWidget* control = nullptr;
    if (spec.kind == Kind::Choice) {
        control = choice_ = new QComboBox;
        choice_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        choice_->setFocusPolicy(Qt::StrongFocus);
        choice_->setMaxVisibleItems(20);
        connect(choice_, &QComboBox::textActivated, this, &FieldEditor::announce);
    } else if (spec.kind == Kind::Text || spec.kind == Kind::Code) {
        control = text_ = new QPlainTextEdit;
        text_->setUndoRedoEnabled(false);
        text_->setTabChangesFocus(true);
        if (spec.kind == Kind::Code) {
            text_->setFont(codeFont());
            text_->setLineWrapMode(QPlainTextEdit::NoWrap);
        }
        text_->setFixedHeight(7 * fontMetrics().lineSpacing());
        connect(text_, &QPlainTextEdit::textChanged, this,
                [this] { announce(text_->toPlainText()); });
    } else {
        control = makeLine();
    }
    control->setObjectName(qt(spec.key));
    control->installEventFilter(this);
    setFocusProxy(control);
    setLayout(rowLayout({control}));
    setSpec(spec);
    showValue();
}

QWidget* FieldEditor::makeLine()
{
    line_ = new QLineEdit;
    line_->setMaxLength(INT_MAX);
    if (spec_.kind == Kind::Line)
        connect(line_, &QLineEdit::textEdited, this, &FieldEditor::announce);
    else
        connect(line_, &QLineEdit::editingFinished, this, &FieldEditor::commit);
    if (spec_.kind == Kind::File) {
        QAction* browse = line_->addAction(icon("folder"), QLineEdit::TrailingPosition);
        browse->setText(tr("Choose a file (Alt+Down)"));
        connect(browse, &QAction::triggered, this, &FieldEditor::browseRequested);
    } else if (!spec_.choices.isEmpty()) {
        QAction* open = line_->addAction(QIcon(":/icons/choose.svg"), QLineEdit::TrailingPosition);
        open->setText(tr("Suggestions (Alt+Down)"));
        connect(open, &QAction::triggered, this, &FieldEditor::suggest);
    }
    return line_;
}

bool FieldEditor::suits(const FieldSpec& other) const
{
    return other.key == spec_.key && other.kind == spec_.kind &&
           other.choices.isEmpty() == spec_.choices.isEmpty();
}

void FieldEditor::setSpec(const FieldSpec& spec)
{
    const bool changedElsewhere = !announcing_ && spec.value != spec_.value;
    const bool hasNewChoices = choice_ && spec.choices != spec_.choices;
    spec_ = spec;
    focusProxy()->setAccessibleName(spec.label);
    focusProxy()->setToolTip(plainToolTip(spec.help));
    if (line_)
        line_->setPlaceholderText(spec.placeholder);
    if (text_)
        text_->setPlaceholderText(spec.placeholder);
    if (changedElsewhere || hasNewChoices)
        showValue();
}

void FieldEditor::showValue()
{
    refusal_.clear();
    const QSignalBlocker quiet(focusProxy());
    if (line_) {
        line_->setText(spec_.value);
        if (!line_->hasFocus())
            line_->setCursorPosition(0);
    } else if (text_) {
        text_->setPlainText(spec_.value);
    } else {
        choice_->clear();
        choice_->addItems(spec_.choices);
        choice_->setCurrentText(spec_.value);
    }
}

void FieldEditor::selectEnd(int characters)
{
    if (line_)
        line_->setSelection(static_cast<int>(line_->text().size()) - characters, characters);
}

void FieldEditor::setInvalid(bool invalid)
{
    setRole(focusProxy(), invalid ? "error" : "");
}

void FieldEditor::commit()
{
    if (line_ && spec_.kind != Kind::Line && line_->isModified()) {
        line_->setModified(false);
        announce(line_->text());
    }
}

void FieldEditor::announce(const QString& text)
{
    const QScopedValueRollback guard(announcing_, true);
    refusal_.clear();
    emit edited(text);
}

void FieldEditor::suggest()
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const QString& choice : spec_.choices)
        menu->addAction(plainCaption(choice), this, [this, choice] {
            line_->setText(choice);
            announce(choice);
        });
    menu->popup(line_->mapToGlobal(line_->rect().bottomLeft()));
}

bool FieldEditor::eventFilter(QObject* watched, QEvent* event)
{
    // Scrolling the cells must not change a choice that passes under the pointer.
    if (event->type() == QEvent::Wheel && choice_ && !choice_->hasFocus()) {
        event->ignore();
        return true;
    }
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return QWidget::eventFilter(watched, event);
    const auto* key = static_cast<QKeyEvent*>(event);
    // The document has the one undo stack, but knows nothing yet of a name that is being typed.
    const bool isPending = line_ && spec_.kind != Kind::Line && line_->text() != spec_.value;
    if (!isPending && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo))) {
        event->ignore();
        return true;
    }
    if (event->type() == QEvent::KeyPress && line_ && !line_->actions().isEmpty() &&
        key->keyCombination() == (Qt::ALT | Qt::Key_Down)) {
        line_->actions().constFirst()->trigger();
        return true;
    }
    if (event->type() == QEvent::KeyPress && key->key() == Qt::Key_Escape && line_ &&
        line_->text() != spec_.value) {
        showValue();
        announce(spec_.value);
    }
    return false;
}

} // namespace kernelpad::ui
