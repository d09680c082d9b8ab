#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/editor/find_bar.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include <algorithm>

namespace kernelpad::ui {
namespace {

QLineEdit* makeField(const QString& name)
{
    auto* field = new QLineEdit;
    field->setPlaceholderText(name);
    field->setAccessibleName(name);
    field->setAcceptDrops(false);
    return field;
}

QToolButton* makeTextButton(const QString& text, const QString& description)
{
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(description);
    button->setAccessibleName(description);
    return button;
}

constexpr LayoutGaps buttonGaps{.spacing = 2};

} // namespace

FindBar::FindBar(QWidget* parent)
    : QFrame(parent), find_(makeField(tr("Find"))), replacement_(makeField(tr("Replace with"))),
      matchCase_(makeTextButton("Aa", tr("Match case"))),
      wholeWords_(makeTextButton(tr("Word"), tr("Whole words only"))),
      count_(makeLabel({}, "muted"))
{
    setObjectName("findBar");
    setStyleSheet("#findBar { background: palette(window); border-top: 1px solid palette(mid); }");
    auto* previous = makeIconButton("up", tr("Previous match (Shift+F3)"));
    auto* next = makeIconButton("down", tr("Next match (F3)"));
    auto* close = makeIconButton("close", tr("Close (Esc)"));
    auto* one = makeTextButton(tr("Replace"), tr("Replace this match"));
    auto* all = makeTextButton(tr("Replace all"), tr("Replace all matches"));
    replaceButtons_ = widgetWith(rowLayout({one, all}, buttonGaps));
    count_->setObjectName("matchCount");
    count_->setAlignment(Qt::AlignCenter);
    count_->setMinimumWidth(count_->fontMetrics().horizontalAdvance(tr("No matches")) + 8);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(8, 4, 6, 4);
    grid->setSpacing(4);
    grid->addWidget(find_, 0, 0);
    grid->addWidget(
        widgetWith(rowLayout({matchCase_, wholeWords_, count_, previous, next, close}, buttonGaps)),
        0, 1);
    grid->addWidget(replacement_, 1, 0);
    grid->addWidget(replaceButtons_, 1, 1, Qt::AlignLeft);
    grid->setColumnStretch(0, 1);
    setTabOrder(find_, replacement_);

    for (QToolButton* option : {matchCase_, wholeWords_}) {
        option->setCheckable(true);
        option->setProperty("role", "tab");
        connect(option, &QToolButton::toggled, this, &FindBar::searchAsTyped);
    }
    connect(find_, &QLineEdit::textEdited, this, &FindBar::searchAsTyped);
    connect(previous, &QToolButton::clicked, this, [this] { step(false); });
    connect(next, &QToolButton::clicked, this, [this] { step(true); });
    connect(close, &QToolButton::clicked, this, &FindBar::dismiss);
    connect(one, &QToolButton::clicked, this, &FindBar::replaceOne);
    connect(all, &QToolButton::clicked, this, &FindBar::replaceAll);
    research_.setSingleShot(true);
    connect(&research_, &QTimer::timeout, this, &FindBar::search);
    hide();
}

void FindBar::setEditor(KernelEditor* editor)
{
    if (editor_) {
        editor_->highlight({});
        editor_->disconnect(this);
    }
    editor_ = editor;
    if (!editor)
        return hide();
    connect(editor, &KernelEditor::selectionChanged, this, &FindBar::showCount);
    connect(editor, &KernelEditor::textChanged, this, [this] {
        if (!isHidden())
            research_.start();
    });
    if (!isHidden())
        search();
}

void FindBar::open(bool withReplace)
{
    if (!editor_)
        return;
    const QString selected = editor_->selectedText();
    if (!selected.isEmpty() && !selected.contains('\n') && !selected.contains('\r'))
        find_->setText(selected);
    replacement_->setVisible(withReplace);
    replaceButtons_->setVisible(withReplace);
    show();
    find_->setFocus();
    find_->selectAll();
    search();
}

void FindBar::dismiss()
{
    if (editor_) {
        editor_->highlight({});
        editor_->setFocus();
    }
    hide();
}

void FindBar::step(bool forwards)
{
    if (!editor_ || find_->text().isEmpty())
        return open(false);
    show();
    search();
    const ByteRange selection = editor_->selectedRange();
    if (forwards || matches_.empty())
        return selectFrom(selection.end);
    const auto after = std::ranges::lower_bound(matches_, selection.begin, {}, &ByteRange::begin);
    editor_->selectRange(*std::prev(after == matches_.begin() ? matches_.end() : after));
}

bool FindBar::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride &&
        static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        event->accept();
        return true;
    }
    return QFrame::event(event);
}

void FindBar::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        QFrame::keyPressEvent(event);
    else if (focusWidget() == replacement_)
        replaceOne();
    else
        step(!event->modifiers().testFlag(Qt::ShiftModifier));
}

void FindBar::search()
{
    research_.stop();
    if (!editor_ || isHidden())
        return;
    matches_ = editor_->findAll(find_->text().toStdString(), matchCase_->isChecked(),
                                wholeWords_->isChecked());
    editor_->highlight(matches_);
    showCount();
}

void FindBar::searchAsTyped()
{
    search();
    selectFrom(editor_->selectedRange().begin);
}

void FindBar::selectFrom(long position)
{
    const auto match = std::ranges::lower_bound(matches_, position, {}, &ByteRange::begin);
    if (!matches_.empty())
        editor_->selectRange(match == matches_.end() ? matches_.front() : *match);
    showCount();
}

void FindBar::showCount()
{
    const auto current = std::ranges::find(matches_, editor_->selectedRange());
    const QString total = qt(formatCount(matches_.size()));
    const bool fruitless = matches_.empty() && !find_->text().isEmpty();
    if (matches_.empty())
        count_->setText(fruitless ? tr("No matches") : QString());
    else if (current == matches_.end())
        count_->setText(tr("%1 found").arg(total));
    else
        count_->setText(
            tr("%1 of %2")
                .arg(qt(formatCount(static_cast<std::size_t>(current - matches_.begin()) + 1)),
                     total));
    setRole(count_, fruitless ? "error" : "muted");
}

void FindBar::replaceOne()
{
    search();
    if (const ByteRange selection = editor_->selectedRange();
        std::ranges::count(matches_, selection) > 0)
        editor_->replaceMatches({selection}, replacement_->text().toStdString());
    step(true);
}

void FindBar::replaceAll()
{
    search();
    const std::vector<ByteRange> replaced = matches_;
    editor_->replaceMatches(replaced, replacement_->text().toStdString());
    search();
    if (!replaced.empty()) {
        count_->setText(tr("%1 replaced").arg(qt(formatCount(replaced.size()))));
        setRole(count_, "muted");
        editor_->setFocus(); // so that Ctrl+Z takes the replacements back
    }
}

} // namespace kernelpad::ui
