#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/editor/find_bar.h>
#include <kernelpad/ui/editor/go_to_popup.h>
#include <kernelpad/ui/log/message_list.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

#include <algorithm>

namespace kernelpad::ui {
namespace {

std::string nameOf(const KernelEditor& editor)
{
    return editor.property("source").toByteArray().toStdString();
}

/// The entries for one editor's file, by line.
template <typename Note>
std::map<int, Note> linesOf(const KernelEditor& editor, const std::map<SourceLine, Note>& notes)
{
    std::map<int, Note> own;
    for (const auto& [place, note] : notes)
        if (place.file == nameOf(editor))
            own.emplace(place.line, note);
    return own;
}

/// The file's own name, or its whole path if another source shares that.
QString titleOf(const EditorSource& source, const std::vector<EditorSource>& all)
{
    const auto fileName = [](const EditorSource& one) { return qt(one.name).section('/', -1); };
    QString title = std::ranges::count(all, fileName(source), fileName) > 1 ? qt(source.name)
                                                                            : fileName(source);
    if (!source.sharedWith.isEmpty())
        title += EditorPanel::tr(" (shared)");
    return plainCaption(title) + (source.modified ? " •" : "");
}

} // namespace

EditorPanel::EditorPanel(QWidget* parent)
    : QWidget(parent), tabs_(new QTabWidget), findBar_(new FindBar),
      empty_(makeWrappedLabel(tr("There is no source yet. Open a .cl file, or drop one here."),
                              "muted")),
      outline_(makeIconButton("outline", tr("The outline, and go to a line (Ctrl+G)")))
{
    tabs_->setDocumentMode(true);
    outline_->setObjectName("outline");
    outline_->setProperty("role", "tab");
    outline_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    outline_->setFocusPolicy(Qt::NoFocus);
    tabs_->setCornerWidget(outline_);
    connect(outline_, &QToolButton::clicked, this, &EditorPanel::askWhereToGo);
    tabs_->tabBar()->setAccessibleName(tr("Source files"));
    tabs_->hide();
    empty_->setAlignment(Qt::AlignCenter);
    setLayout(columnLayout({{tabs_, 1}, {empty_, 1}, makeSharingBar(), findBar_}, tight));

    connect(tabs_, &QTabWidget::currentChanged, findBar_, [this] {
        findBar_->setEditor(currentEditor());
        setFocusProxy(currentEditor());
        updateSharingBar();
        showFunction();
        emit currentChanged();
    });
}

QWidget* EditorPanel::makeSharingBar()
{
    sharing_ = makeWrappedLabel();
    sharing_->setMinimumWidth(1);
    auto* copy = new QPushButton(tr("Make It This Variant's Own"));
    copy->setObjectName("ownCopy");
    connect(copy, &QPushButton::clicked, this,
            [this] { emit ownCopyRequested(nameOf(*currentEditor())); });
    QFrame* bar = makeFrame("banner", rowLayout({{sharing_, 1}, copy}, {.margins = {12, 5, 6, 5}}));
    bar->hide();
    return bar;
}

void EditorPanel::updateSharingBar()
{
    const KernelEditor* editor = currentEditor();
    const QStringList others =
        editor ? editor->property("sharedWith").toStringList() : QStringList();
    sharing_->setText(tr("An edit of this file also changes %1.").arg(others.join(", ")));
    sharing_->parentWidget()->setHidden(others.isEmpty());
}

void EditorPanel::setSources(const std::vector<EditorSource>& sources)
{
    const KernelEditor* shown = currentEditor();
    for (int index = tabs_->count() - 1; index >= 0; --index) {
        KernelEditor* editor = editorAt(index);
        if (std::ranges::count(sources, nameOf(*editor), &EditorSource::name) == 0) {
            tabs_->removeTab(index);
            editor->disconnect(this);
            editor->deleteLater();
        }
    }
    int index = 0;
    for (const EditorSource& source : sources) {
        if (KernelEditor* editor = editorOf(source.name)) {
            editor->setBytes(source.bytes);
            tabs_->tabBar()->moveTab(tabs_->indexOf(editor), index);
        } else {
            tabs_->insertTab(index, makeEditor(source), {});
        }
        editorAt(index)->setProperty("sharedWith", source.sharedWith);
        if (const QString title = titleOf(source, sources); title != tabs_->tabText(index))
            tabs_->setTabText(index, title);
        tabs_->setTabToolTip(
            index++,
            plainToolTip(qt(source.name) + (source.modified ? tr(" (not saved)") : QString())));
    }
    // In place of a source that has gone, show the program, and not whatever tab was beside it.
    if (shown != currentEditor())
        tabs_->setCurrentIndex(0);
    tabs_->setVisible(!sources.empty());
    empty_->setVisible(sources.empty());
    updateSharingBar();
    updateTabIcons();
}

void EditorPanel::setDiagnostics(std::vector<Diagnostic> diagnostics)
{
    diagnostics_ = std::move(diagnostics);
    for (int index = 0; index < tabs_->count(); ++index)
        editorAt(index)->setDiagnostics(diagnosticsOf(*editorAt(index)));
    updateTabIcons();
}

void EditorPanel::setDimmedLines(const std::vector<SourceLine>& lines, DiagnosticMarks::Dimming why)
{
    for (int index = 0; index < tabs_->count(); ++index) {
        std::vector<int> own;
        for (const SourceLine& place : lines)
            if (place.file == nameOf(*editorAt(index)))
                own.push_back(place.line);
        editorAt(index)->setDimmedLines(own, why);
    }
}

void EditorPanel::setIndex(std::shared_ptr<const SourceIndex> index)
{
    index_ = std::move(index);
    if (!index_)
        jumpedFrom_.clear();
    for (int tab = 0; tab < tabs_->count(); ++tab)
        editorAt(tab)->setIndex(index_, nameOf(*editorAt(tab)));
    showFunction();
}

const SourceSymbol* EditorPanel::kernelNamed(const std::string& name) const
{
    return index_ ? index_->symbolAt({}, name) : nullptr;
}

void EditorPanel::showFunction()
{
    const KernelEditor* editor = currentEditor();
    const SourceSymbol* function =
        editor && index_ ? index_->functionAt(nameOf(*editor), editor->caretLine()) : nullptr;
    const QString name =
        function ? shortened(qt(function->name), fontMetrics(), width() / 4) : tr("Go to");
    outline_->setText(name);
    // The tab widget keeps a corner at the height that its bar had while it was empty.
    outline_->setMinimumHeight(outline_->sizeHint().height());
}

void EditorPanel::askWhereToGo()
{
    const KernelEditor* editor = currentEditor();
    if (!editor)
        return;
    auto* popup = new GoToPopup(index_, editor->placeAt(editor->selectedRange().end), this);
    connect(popup, &GoToPopup::chosen, this, &EditorPanel::jumpTo);
    popup->setGeometry(
        {editor->mapToGlobal(QPoint(20, 0)),
         QSize(editor->width() - 40, std::min(editor->height(), 22 * fontMetrics().height()))});
    popup->show();
}

void EditorPanel::jumpTo(const SourcePlace& place)
{
    const SourcePlace from = currentEditor()->placeAt(currentEditor()->selectedRange().end);
    std::string file = place.file;
    // An #include has only the end of its header's name.
    const std::string end = '/' + std::filesystem::path(file).filename().string();
    for (int tab = 0; tab < tabs_->count() && !editorOf(file); ++tab)
        if (('/' + nameOf(*editorAt(tab))).ends_with(end))
            file = nameOf(*editorAt(tab));
    if (showPlace(file, place.line, place.column))
        jumpedFrom_.push_back(from);
}

void EditorPanel::goBack()
{
    if (jumpedFrom_.empty())
        return;
    showPlace(jumpedFrom_.back().file, jumpedFrom_.back().line, jumpedFrom_.back().column);
    jumpedFrom_.pop_back();
}

void EditorPanel::setStep(const SourceLine& current,
                          const std::map<SourceLine, std::string>& values)
{
    for (int index = 0; index < tabs_->count(); ++index) {
        KernelEditor& editor = *editorAt(index);
        std::map<int, QString> own;
        for (const auto& [line, text] : linesOf(editor, values))
            own[line] = qt(text);
        if (current.line > 0)
            editor.notes().forgetLastStep();
        editor.notes().setStep(current.file == nameOf(editor) ? current.line : 0, std::move(own));
    }
}

std::optional<SourceLine> EditorPanel::lastStep() const
{
    for (int index = 0; index < tabs_->count(); ++index)
        if (const int line = editorAt(index)->notes().lastStepLine())
            return SourceLine{nameOf(*editorAt(index)), line};
    return std::nullopt;
}

void EditorPanel::setFigures(const std::map<SourceLine, LineFigures>& figures)
{
    for (int index = 0; index < tabs_->count(); ++index)
        editorAt(index)->notes().setFigures(linesOf(*editorAt(index), figures));
}

std::map<SourceLine, QString> EditorPanel::breakpoints() const
{
    std::map<SourceLine, QString> all;
    for (int index = 0; index < tabs_->count(); ++index)
        for (const auto& [line, condition] : editorAt(index)->notes().breakpoints())
            all[{nameOf(*editorAt(index)), line}] = condition;
    return all;
}

void EditorPanel::showLine(const SourceLine& place)
{
    if (KernelEditor* editor = editorOf(place.file)) {
        tabs_->setCurrentWidget(editor);
        editor->goTo(place.line, 0);
    }
}

void EditorPanel::showSource(const std::string& name)
{
    if (KernelEditor* editor = editorOf(name))
        tabs_->setCurrentWidget(editor);
}

bool EditorPanel::showPlace(const std::string& file, int line, int column)
{
    KernelEditor* editor = editorOf(file);
    if (!editor)
        return false;
    tabs_->setCurrentWidget(editor);
    editor->goTo(line, column);
    editor->setFocus();
    return true;
}

KernelEditor* EditorPanel::currentEditor() const
{
    return editorAt(tabs_->currentIndex());
}

KernelEditor* EditorPanel::editorOf(const std::string& name) const
{
    for (int index = 0; index < tabs_->count(); ++index)
        if (nameOf(*editorAt(index)) == name)
            return editorAt(index);
    return nullptr;
}

void EditorPanel::find()
{
    findBar_->open(false);
}

void EditorPanel::replace()
{
    findBar_->open(true);
}

void EditorPanel::findNext()
{
    findBar_->step(true);
}

void EditorPanel::findPrevious()
{
    findBar_->step(false);
}

void EditorPanel::toggleComment()
{
    if (KernelEditor* editor = currentEditor())
        editor->toggleComment();
}

void EditorPanel::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Find))
        find();
    else if (event->matches(QKeySequence::Replace) ||
             event->keyCombination() == (Qt::CTRL | Qt::Key_H))
        replace();
    else if (event->key() == Qt::Key_F3)
        findBar_->step(!event->modifiers().testFlag(Qt::ShiftModifier));
    else if (event->key() == Qt::Key_Escape && !findBar_->isHidden())
        findBar_->dismiss();
    else
        QWidget::keyPressEvent(event);
}

void EditorPanel::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        updateTabIcons();
    QWidget::changeEvent(event);
}

KernelEditor* EditorPanel::editorAt(int index) const
{
    return qobject_cast<KernelEditor*>(tabs_->widget(index));
}

KernelEditor* EditorPanel::makeEditor(const EditorSource& source)
{
    auto* editor = new KernelEditor(nullptr, source.language);
    editor->setIndex(index_, source.name);
    editor->setProperty("source", QByteArray::fromStdString(source.name));
    editor->setAccessibleDescription(qt(source.name));
    editor->setBytes(source.bytes);
    editor->setDiagnostics(diagnosticsOf(*editor));
    if (const KernelEditor* current = currentEditor())
        editor->send(CodeView::SCI_SETZOOM, current->send(CodeView::SCI_GETZOOM));

    connect(editor, &KernelEditor::edited, this,
            [this, editor] { emit sourceEdited(nameOf(*editor), editor->bytes()); });
    connect(editor, &KernelEditor::cursorPositionChanged, this, [this, editor](int line) {
        showFunction();
        emit caretMoved({nameOf(*editor), line + 1});
    });
    connect(editor, &KernelEditor::definitionRequested, this, &EditorPanel::jumpTo);
    connect(editor, &KernelEditor::SCN_ZOOM, this, [this, editor] {
        for (int index = 0; editor == currentEditor() && index < tabs_->count(); ++index)
            if (editorAt(index) != editor)
                editorAt(index)->send(CodeView::SCI_SETZOOM, editor->send(CodeView::SCI_GETZOOM));
    });
    return editor;
}

std::vector<Diagnostic> EditorPanel::diagnosticsOf(const KernelEditor& editor) const
{
    std::vector<Diagnostic> own;
    std::ranges::copy_if(
        diagnostics_, std::back_inserter(own),
        [name = nameOf(editor)](const Diagnostic& one) { return one.file == name; });
    return own;
}

void EditorPanel::updateTabIcons()
{
    for (int index = 0; index < tabs_->count(); ++index) {
        Severity worst = Severity::Note;
        for (const Diagnostic& diagnostic : diagnosticsOf(*editorAt(index)))
            worst = std::max(worst, diagnostic.severity);
        tabs_->setTabIcon(index,
                          worst == Severity::Note ? QIcon() : severityIcon(worst, palette()));
    }
}

} // namespace kernelpad::ui
