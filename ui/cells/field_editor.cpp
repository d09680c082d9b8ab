#include <kernelpad/ui/cells/field_editor.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QAbstractTextDocumentLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QScopedValueRollback>
#include <QTextBlock>

namespace kernelpad::ui {

using Kind = FieldSpec::Kind;

namespace {

/// About what a line of a cell's form shows.
constexpr qsizetype longestInLine = 28;

/// A field of one line that wraps, and is as high as its text.
class WrappingField : public QPlainTextEdit {
public:
    WrappingField()
    {
        setObjectName("longValue");
        setUndoRedoEnabled(false);
        setTabChangesFocus(true);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setMinimumWidth(1);
        document()->setDocumentMargin(3);
        connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged,
                this, &WrappingField::fitHeight);
    }

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
            QPlainTextEdit::keyPressEvent(event);
    }

    void insertFromMimeData(const QMimeData* source) override
    {
        insertPlainText(source->text().replace('\n', ' ').remove('\r'));
    }

    void resizeEvent(QResizeEvent* event) override
    {
        QPlainTextEdit::resizeEvent(event);
        fitHeight();
    }

private:
    void fitHeight()
    {
        constexpr int mostLines = 12;
        const QRectF text = blockBoundingRect(document()->firstBlock());
        const int most = mostLines * fontMetrics().lineSpacing();
        setVerticalScrollBarPolicy(text.height() > most ? Qt::ScrollBarAlwaysOn
                                                        : Qt::ScrollBarAlwaysOff);
        setFixedHeight(std::clamp(qCeil(text.height()), fontMetrics().lineSpacing(), most) + 7);
    }
};

} // namespace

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
        connect(line_, &QLineEdit::textEdited, this, [this](const QString& text) {
            if (text.size() > longestInLine || focusProxy() == long_)
                showInFittingField(text, line_->cursorPosition());
            announce(text);
        });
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

/// Shows the text in the line or, if it is too long for that, in the field that wraps.
void FieldEditor::showInFittingField(const QString& text, int caret)
{
    const bool isLong = text.size() > longestInLine;
    if (isLong && !long_) {
        long_ = new WrappingField;
        long_->installEventFilter(this);
        long_->setAccessibleName(spec_.label);
        long_->setToolTip(plainToolTip(spec_.help));
        layout()->addWidget(long_);
        connect(long_, &QPlainTextEdit::textChanged, this, [this] {
            line_->setText(long_->toPlainText());
            announce(line_->text());
        });
    }
    if (!long_)
        return;
    const QSignalBlocker quiet(long_);
    long_->setPlainText(text);
    QTextCursor cursor = long_->textCursor();
    cursor.setPosition(caret);
    long_->setTextCursor(cursor);
    QWidget* const wanted = isLong ? static_cast<QWidget*>(long_) : line_;
    QWidget* const other = isLong ? static_cast<QWidget*>(line_) : long_;
    const bool hadFocus = window()->focusWidget() == other;
    wanted->show();
    if (hadFocus)
        wanted->setFocus();
    setFocusProxy(wanted);
    other->hide();
}

QString FieldEditor::text() const
{
    return line_ ? line_->text() : text_ ? text_->toPlainText() : choice_->currentText();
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
        if (!hasFocus())
            line_->setCursorPosition(0);
        if (spec_.kind == Kind::Line)
            showInFittingField(spec_.value, line_->cursorPosition());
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
    if (!line_)
        return;
    line_->setSelection(static_cast<int>(line_->text().size()) - characters, characters);
    if (long_) {
        long_->moveCursor(QTextCursor::End);
        for (int i = 0; i < characters; ++i)
            long_->moveCursor(QTextCursor::Left, QTextCursor::KeepAnchor);
    }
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
            showInFittingField(choice, line_->cursorPosition());
            announce(choice);
        });
    menu->popup(mapToGlobal(rect().bottomLeft()));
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
