#include <kernelpad/ui/cells/cell_header.h>
#include <kernelpad/ui/cells/cell_widget.h>
#include <kernelpad/ui/cells/field_editor.h>
#include <kernelpad/ui/cells/param_slider.h>
#include <kernelpad/ui/cells/problem_list.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace kernelpad::ui {

CellWidget::CellWidget(Document& document)
    : document_(document), header_(new CellHeader),
      menuButton_(makeIconButton("more", tr("More actions"))), form_(new QWidget),
      grid_(new QGridLayout(form_)), source_(new QToolButton), more_(new QToolButton),
      detail_(makeWrappedLabel({}, "muted")), problems_(makeProblemList())
{
    connect(header_, &CellHeader::clicked, this, &CellWidget::toggled);
    auto* menu = new QMenu(this);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(menu); });
    menuButton_->setMenu(menu);
    menuButton_->setPopupMode(QToolButton::InstantPopup);
    header_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(header_, &QWidget::customContextMenuRequested, menu,
            [this, menu](const QPoint& point) { menu->popup(header_->mapToGlobal(point)); });

    grid_->setContentsMargins(4, 2, 2, 2);
    grid_->setHorizontalSpacing(8);
    grid_->setVerticalSpacing(4);
    grid_->setColumnStretch(1, 1);
    detail_->setMinimumWidth(1);
    detail_->setContentsMargins(4, 0, 0, 2);
    source_->setText(tr("Open Source"));
    source_->setToolTip(tr("Copies the kernel for this device into a new variant, to study"));
    source_->setIcon(icon("folder"));
    source_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(source_, &QToolButton::clicked, this, &CellWidget::sourceRequested);
    more_->setProperty("role", "tab");
    more_->setObjectName("folded");
    more_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    more_->setMinimumWidth(1);
    connect(more_, &QToolButton::clicked, this, [this] {
        showsRare_ = !showsRare_;
        showRows();
    });

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(5, 1, 4, 2);
    layout->setHorizontalSpacing(2);
    layout->setVerticalSpacing(2);
    layout->addWidget(header_, 0, 0);
    layout->addWidget(menuButton_, 0, 2);
    // Rows 1 and 2 are for a parameter's long value and its slider.
    layout->addWidget(problems_, 3, 0, 1, 3);
    layout->addWidget(form_, 4, 0, 1, 3);
    layout->addWidget(more_, 5, 0, 1, 3, Qt::AlignLeft);
    layout->addWidget(detail_, 6, 0, 1, 3);
    layout->addWidget(source_, 7, 0, 1, 3, Qt::AlignLeft);
    layout->setColumnStretch(0, 1);
}

ProblemList* CellWidget::makeProblemList()
{
    auto* list = new ProblemList;
    connect(list, &ProblemList::fixRequested, this,
            [this](const Place& place, const Fix& fix) { document_.apply(place, fix); });
    return list;
}

void CellWidget::setContent(CellSpec spec, CellStatus status, bool open)
{
    spec_ = std::move(spec);
    status_ = std::move(status);
    if (spec_.firstFieldInHeader && !status_.givenValue.isEmpty()) {
        spec_.fields.front().value = status_.givenValue;
        spec_.guess = false;
    }
    showsRare_ = showsRare_ && open;
    setRole(this, open ? "openCell" : "cell");
    header_->setContent(spec_, status_);
    menuButton_->setVisible(spec_.place.section != Place::Section::Notebook);

    // A closed cell has no form, so a long notebook stays quick.
    std::vector<const FieldSpec*> fields;
    for (const FieldSpec& field : spec_.fields)
        if (open || (spec_.firstFieldInHeader && fields.empty()))
            fields.push_back(&field);
    updateRows(fields);
    for (std::size_t i = 0; i < rows_.size(); ++i)
        rows_[i].editor->setSpec(*fields[i]);
    form_->setVisible(open);
    source_->setVisible(open && spec_.hasSource);
    detail_->setText(status_.detail);
    detail_->setVisible(open && !status_.detail.isEmpty());
    showParam();
    showRows();
    showProblems();
}

void CellWidget::showParam()
{
    if (!spec_.firstFieldInHeader)
        return;
    const std::string value = spec_.fields.front().value.toStdString();
    const bool isFree = status_.givenValue.isEmpty();
    // A long value goes below the name. A value that the mouse pans is always below, so that the
    // cell keeps its height during a drag.
    constexpr int room = 13;
    FieldEditor* editor = rows_.front().editor;
    auto* grid = static_cast<QGridLayout*>(layout());
    const bool isBelow =
        editor->text().size() > room || (spec_.control && spec_.control->mouse == "pan");
    if (QLayoutItem* there = grid->itemAtPosition(isBelow ? 1 : 0, 1);
        !there || there->widget() != editor) {
        grid->removeWidget(editor);
        editor->setContentsMargins(isBelow ? 24 : 0, 0, 0, 0);
        isBelow ? grid->addWidget(editor, 1, 0, 1, 3) : grid->addWidget(editor, 0, 1);
    }
    const int width = room * fontMetrics().horizontalAdvance('0');
    editor->setMinimumWidth(width);
    editor->setMaximumWidth(isBelow ? QWIDGETSIZE_MAX : width);

    std::function<void(const QPoint&)> onDrag;
    if (isFree && plainValue(value))
        onDrag = [this](const QPoint& offset) {
            if (offset.isNull())
                draggedFrom_ = spec_.fields.front().value.toStdString();
            else
                setParam(qt(draggedValue(draggedFrom_, spec_.control ? &*spec_.control : nullptr,
                                         offset.x(), -offset.y())));
        };
    header_->setDragHandler(onDrag);
    if (spec_.control && !slider_) {
        slider_ = new ParamSlider;
        grid->addWidget(slider_, 2, 0, 1, 3);
        connect(slider_, &ParamSlider::moved, this, &CellWidget::setParam);
        connect(slider_, &ParamSlider::glideToggled, this, &CellWidget::glideToggled);
    }
    if (slider_) {
        slider_->setContent(spec_.control, plainValue(value) ? value : status_.number);
        slider_->setEnabled(isFree);
    }
}

void CellWidget::setParam(const QString& value)
{
    apply(rows_.front().editor, value);
}

void CellWidget::setGliding(bool gliding)
{
    if (slider_)
        slider_->setGliding(gliding);
}

void CellWidget::unfold(const std::string& key)
{
    const FieldEditor* editor = field(key);
    showsRare_ = showsRare_ || (editor && editor->isHidden());
    showRows();
}

void CellWidget::updateRows(const std::vector<const FieldSpec*>& fields)
{
    // Rows that still suit are kept, and with them the focus.
    std::size_t kept = 0;
    while (kept < std::min(rows_.size(), fields.size()) && rows_[kept].editor->suits(*fields[kept]))
        ++kept;
    const std::vector<Row> old(rows_.begin() + static_cast<std::ptrdiff_t>(kept), rows_.end());
    rows_.resize(kept);
    for (const Row& row : old) {
        row.editor->disconnect(this);
        for (QWidget* widget :
             std::initializer_list<QWidget*>{row.label, row.editor, row.problems}) {
            if (widget) {
                widget->hide();
                widget->deleteLater();
            }
        }
    }

    for (std::size_t i = kept; i < fields.size(); ++i) {
        Row& row = rows_.emplace_back(Row{nullptr, new FieldEditor(*fields[i]), nullptr});
        connect(row.editor, &FieldEditor::edited, this,
                [this, editor = row.editor](const QString& text) { apply(editor, text); });
        connect(row.editor, &FieldEditor::browseRequested, this, &CellWidget::browseRequested);
        if (i == 0 && spec_.firstFieldInHeader)
            continue;
        row.label = makeLabel({}, "muted");
        row.problems = makeProblemList();
        const int line = 3 * static_cast<int>(i); // the field, then room for two lists of problems
        row.label->setContentsMargins(0, 4, 0, 0);
        grid_->addWidget(row.label, line, 0, Qt::AlignTop);
        grid_->addWidget(row.editor, line, 1);
        grid_->addWidget(row.problems, line + (fields[i]->problemsAfterNext ? 5 : 1), 0, 1, 2);
    }
}

void CellWidget::showRows()
{
    QStringList folded;
    for (const Row& row : rows_) {
        if (!row.label)
            continue;
        const FieldSpec& field = row.editor->spec();
        const bool isUnset = field.kind == FieldSpec::Kind::Choice || field.value.isEmpty();
        const auto isOfField = [&](const Problem& problem) {
            return problem.place.field == field.key;
        };
        const bool visible = showsRare_ || !field.rare || !isUnset || row.editor->hasFocus() ||
                             std::ranges::any_of(status_.errors, isOfField) ||
                             std::ranges::any_of(status_.warnings, isOfField);
        if (!visible)
            folded << field.label;
        row.label->setMaximumWidth(14 * fontMetrics().horizontalAdvance('0'));
        row.label->setText(field.label);
        row.label->setToolTip(
            plainToolTip(field.guess ? tr("Guessed from the kernel's signature") : field.help));
        setRole(row.label, field.guess ? "guess" : "muted");
        row.label->setVisible(visible);
        row.editor->setVisible(visible);
    }
    more_->setVisible(!folded.isEmpty() || showsRare_);
    if (more_->isHidden())
        return;
    const QString names = folded.join(", ");
    more_->setIcon(icon(showsRare_ ? "up" : "right"));
    more_->setText(showsRare_ ? tr("Less")
                              : plainCaption(shortened(tr("More: %1").arg(names), fontMetrics(),
                                                       32 * fontMetrics().horizontalAdvance('0'))));
    more_->setToolTip(showsRare_ ? "" : plainToolTip(tr("At their defaults: %1").arg(names)));
}

void CellWidget::showProblems()
{
    std::vector<Problem> errors = status_.errors;
    std::vector<Problem> warnings = status_.warnings;
    const auto take = [](std::vector<Problem>& from, const std::string& key) {
        const auto others =
            std::stable_partition(from.begin(), from.end(), [&](const Problem& problem) {
                return problem.place.field == key;
            });
        std::vector<Problem> taken(from.begin(), others);
        from.erase(from.begin(), others);
        return taken;
    };
    for (const Row& row : rows_) {
        if (!row.problems) {
            row.editor->setInvalid(!errors.empty());
            row.editor->setEnabled(status_.givenValue.isEmpty());
            continue;
        }
        std::vector<Problem> own = take(errors, row.editor->spec().key);
        if (!row.editor->refusal().isEmpty())
            own = {{ErrorKind::Input, row.editor->refusal().toStdString()}};
        row.editor->setInvalid(!own.empty());
        row.problems->setProblems(own, take(warnings, row.editor->spec().key));
    }
    problems_->setProblems(errors, warnings);
}

void CellWidget::apply(FieldEditor* editor, const QString& text)
{
    const FieldSpec field = editor->spec();
    const QString mergeKey = field.kind == FieldSpec::Kind::Choice
                                 ? ""
                                 : QString::number(reinterpret_cast<quintptr>(editor));
    try {
        document_.edit(
            tr("Change %1").arg(field.label),
            [&](Notebook& notebook) { field.apply(notebook, text.toStdString()); }, mergeKey);
    } catch (const Error& error) {
        editor->refuse(error.what());
    }
    showProblems();
}

void CellWidget::fillMenu(QMenu* menu)
{
    menu->clear();
    emit menuOpening(menu);
    if (spec_.hasSource)
        menu->addAction(source_->text(), this, &CellWidget::sourceRequested);
    menu->addSeparator();
    for (const CellAction& action : spec_.actions)
        menu->addAction(action.label, this,
                        [this, action] { emit actionChosen(CellAction(action)); });
    // The actions go by position, and another program may change the notebook's file meanwhile.
    connect(&document_, &Document::changed, menu, &QMenu::close, Qt::UniqueConnection);
}

FieldEditor* CellWidget::field(const std::string& key) const
{
    const auto row =
        std::ranges::find(rows_, key, [](const Row& each) { return each.editor->spec().key; });
    return rows_.empty() ? nullptr : (row == rows_.end() ? rows_.front() : *row).editor;
}

void CellWidget::commitEdits()
{
    for (const Row& row : std::vector(rows_))
        row.editor->commit();
}

} // namespace kernelpad::ui
