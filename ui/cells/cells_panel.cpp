#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/editing/python_edits.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/notebook/guessing/guess_operation.h>
#include <kernelpad/runner/open_operation.h>
#include <kernelpad/ui/cells/cell_widget.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/cells/field_editor.h>
#include <kernelpad/ui/cells/notes_view.h>
#include <kernelpad/ui/cells/problem_list.h>
#include <kernelpad/ui/play/player.h>
#include <kernelpad/ui/session/session.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/timing/speed_tracker.h>

#include <QKeyEvent>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QScrollBar>
#include <QTimer>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

using Section = Place::Section;

constexpr int loopIndent = 14;

std::size_t cellCount(const Notebook& notebook, Section section)
{
    return section == Section::Params   ? notebook.params.size()
           : section == Section::Arrays ? notebook.arrays.size()
           : section == Section::Steps  ? notebook.steps.size()
                                        : notebook.checks.size();
}

/// Like the last array, as the next one most often is.
void addArray(Notebook& notebook, std::string_view wish, std::string init)
{
    ArrayDef array{.name = unusedName(notebook, wish),
                   .dtype = DType::Float32,
                   .shape = {{"1024"}},
                   .init = std::move(init)};
    if (!notebook.arrays.empty()) {
        const ArrayDef& last = notebook.arrays.back();
        array.dtype = last.dtype.value_or(DType::Float32);
        array.shape = last.shape.value_or(std::vector{last.name + ".size"});
    }
    notebook.arrays.push_back(array);
}

void addCheck(Notebook& notebook)
{
    const auto output = std::ranges::find_if(notebook.arrays, &ArrayDef::isOutput);
    const std::vector<std::string> all = arrayNames(notebook);
    const bool hasImplied = all.size() > notebook.arrays.size();
    notebook.checks.push_back({.array = output != notebook.arrays.end() ? output->name
                                        : hasImplied                    ? all.back()
                                        : all.empty()                   ? ""
                                                                        : all.front()});
}

std::map<std::string, ArrayType> arrayTypesIn(const NotebookState& state)
{
    std::map<std::string, ArrayType> types;
    if (state.inspection)
        for (const ArrayResult& array : state.inspection->outcome.report.arrays)
            types[array.name] = {array.dtype, array.shape};
    return types;
}

} // namespace

CellsPanel::CellsPanel(Document& document, Session& session, const SpeedTracker& tracker,
                       Player& player)
    : document_(document), session_(session), tracker_(tracker), player_(player),
      column_(columnLayout({}, {.margins = {6, 6, 6, 10}, .spacing = 0})), notes_(new NotesView)
{
    setAccessibleName(tr("Cells"));
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(260);
    setWidget(widgetWith(column_));

    addGroup(Section::Notebook, {}, {});
    column_->addWidget(notes_);
    addGroup(Section::Params, tr("Parameters"),
             tr("Add a number that sizes and arguments can use."));
    addGroup(Section::Arrays, tr("Arrays"), tr("Add an array, or drop a file here."));
    addGroup(Section::Program, tr("Program"), {});
    addGroup(Section::Python, {}, {});
    addGroup(Section::Steps, tr("Steps"),
             tr("Add a step to launch a kernel or a built-in operation."));
    addGroup(Section::Checks, tr("Checks"), tr("Add a check to see whether the result is right."));
    column_->addStretch();

    connect(&session, &Session::stateChanged, this, &CellsPanel::refresh);
    connect(&tracker, &SpeedTracker::changed, this, &CellsPanel::refresh);
    connect(&player, &Player::changed, this, [this] {
        const std::vector<Definition>& params = document_.notebook().params;
        const std::vector<CellWidget*>& cells = groups_[Section::Params].cells;
        for (std::size_t i = 0; i < std::min(params.size(), cells.size()); ++i)
            cells[i]->setGliding(params[i].name == player_.gliding());
    });
    connect(&document, &Document::replaced, this, [this] {
        open_.reset();
        // After the new cells have been made: closing the old one can move the focus, which
        // scrolls.
        QTimer::singleShot(0, this, [this] { verticalScrollBar()->setValue(0); });
    });
    refresh();
}

void CellsPanel::addGroup(Section section, const QString& title, const QString& hint)
{
    if (!title.isEmpty()) {
        QToolButton* button =
            makeMenuButton("add", tr("Add to %1").arg(title),
                           [this, section](QMenu* menu) { fillAddMenu(menu, section); });
        column_->addLayout(rowLayout({{makeLabel(title.toUpper(), "section"), 1}, button},
                                     {.margins = {8, 8, 5, 0}}));
    }
    Group& group = groups_[section];
    group = {columnLayout({}, {.spacing = 1}), makeWrappedLabel(hint, "muted")};
    group.hint->setContentsMargins(8, 0, 8, 2);
    column_->addWidget(group.hint);
    column_->addLayout(group.layout);
}

void CellsPanel::fillAddMenu(QMenu* menu, Section section)
{
    menu->clear();
    // Choosing an entry adds its cell, and puts the caret in `field`.
    const auto offer = [=, this](const QString& label, const std::string& field, const Edit& edit) {
        return menu->addAction(label, this, [=, this] {
            document_.edit(tr("Add %1").arg(label), edit);
            reveal({section, {cellCount(document_.notebook(), section) - 1}, field}, true);
        });
    };
    // An entry that adds a Python function puts the caret in that function instead.
    const auto offerPython = [=, this](const QString& label, const Edit& edit) {
        connect(offer(label, "python", edit), &QAction::triggered, this,
                &CellsPanel::functionAdded);
    };
    if (section == Section::Params) {
        offer(tr("Parameter"), "name", [](Notebook& notebook) {
            notebook.params.push_back({unusedName(notebook, "n"), "1024"});
        });
    } else if (section == Section::Arrays) {
        offer(tr("Generated Array"), "name",
              [](Notebook& notebook) { addArray(notebook, "b", "random"); });
        offer(tr("Output Array"), "name",
              [](Notebook& notebook) { addArray(notebook, "out", ""); });
        offerPython(tr("Array from Python"), [](Notebook& notebook) {
            addArray(notebook, "x", "");
            fillByPython(notebook, notebook.arrays.size() - 1);
        });
        menu->addAction(tr("Array from a File…"), this, [this] { emit loadRequested({}); });
    } else if (section == Section::Program) {
        menu->addAction(tr("Source File…"), this, &CellsPanel::sourceFileRequested);
    } else if (section == Section::Steps) {
        const NotebookState& state = session_.state();
        const std::string source = state.build ? programText(*state.build) : "";
        for (const KernelSignature& kernel : state.kernels)
            offer(
                tr("Launch of %1").arg(qt(kernel.name)), "global",
                [kernel, source](Notebook& notebook) { addGuessedStep(notebook, kernel, source); });
        if (state.kernels.empty())
            menu->addAction(tr("No kernel has been built yet"))->setEnabled(false);
        offer(tr("Loop"), "repeat",
              [](Notebook& notebook) { notebook.steps.push_back({.kind = LoopStep{"10"}}); });
        offerPython(tr("Python Step"), addPythonStep);
        menu->addSeparator();
        menu->setToolTipsVisible(true);
        for (const OperationInfo& operation : builtInOperations()) {
            const Edit edit = [&operation, types = arrayTypesIn(state)](Notebook& notebook) {
                addOperationStep(notebook, operation, types);
            };
            offer(tr("Built-in %1").arg(qt(operation.title)), "op", edit)
                ->setToolTip(qt(operation.summary));
        }
    } else {
        offer(tr("Check of an Array"), "equals", addCheck);
        offerPython(tr("Check against Python"), [](Notebook& notebook) {
            addCheck(notebook);
            checkByPython(notebook, notebook.checks.size() - 1);
        });
        offer(tr("Check of a Value"), "value",
              [](Notebook& notebook) { notebook.checks.emplace_back(); });
    }
}

void CellsPanel::openSource(const StepPath& path)
{
    const auto onEnd = [this, path, asked = document_.notebook()](const RunOutcome& outcome) {
        task_.end();
        if (document_.notebook() != asked)
            return;
        try {
            Notebook whole = document_.whole();
            const OpenedOperation opened =
                openOperation(whole, document_.variant(), path, outcome.report);
            open_.reset();
            document_.editWhole(
                tr("Open Source"), [&](Notebook& notebook) { notebook = whole; }, opened.variant);
            emit sourceOpened(opened.line);
        } catch (const Error& error) {
            auto* box = new QMessageBox(QMessageBox::Warning, tr("Open Source"),
                                        tr("The source can't be opened yet. %1").arg(error.what()),
                                        QMessageBox::Ok, this);
            box->setTextFormat(Qt::PlainText);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->open();
        }
    };
    task_ = session_.beginTask(tr("Opening the source"), [this] { session_.worker().abandon(); });
    startRun(session_.worker(), requestToOpenOperations(session_.request()), {.onEnd = onEnd});
}

CellWidget* CellsPanel::makeCell()
{
    auto* widget = new CellWidget(document_);
    const auto arrayName = [this, widget] {
        return document_.notebook().arrays.at(widget->place().path.front()).name;
    };
    connect(widget, &CellWidget::toggled, this, [this, widget] {
        const Place place = widget->place();
        commitEdits();
        if (open_ && open_->sameCell(place)) {
            open_.reset();
            refresh();
        } else {
            reveal(place);
        }
    });
    connect(widget, &CellWidget::actionChosen, this, [this](const CellAction& action) {
        open_.reset(); // another cell may be about to take its place
        document_.edit(action.label, action.edit);
    });
    connect(widget, &CellWidget::glideToggled, this, [this, widget](bool on) {
        player_.glide(on ? document_.notebook().params.at(widget->place().path.front()).name : "");
    });
    connect(widget, &CellWidget::sourceRequested, this,
            [this, widget] { openSource(widget->place().path); });
    connect(widget, &CellWidget::browseRequested, this, [this, widget, arrayName] {
        if (widget->place().section == Section::Arrays)
            emit loadRequested(arrayName());
        else
            emit sourceFileRequested();
    });
    connect(widget, &CellWidget::menuOpening, this, [this, widget, arrayName](QMenu* menu) {
        commitEdits();
        if (widget->place().section == Section::Program)
            menu->addAction(tr("Add Source File…"), this, &CellsPanel::sourceFileRequested);
        if (widget->place().section != Section::Arrays)
            return;
        const std::string name = arrayName();
        menu->addAction(tr("Load from a File…"), this, [this, name] { emit loadRequested(name); });
        menu->addAction(tr("Save Values…"), this, [this, name] { emit saveRequested(name); });
    });
    return widget;
}

void CellsPanel::refresh()
{
    // Hiding a field can end its editing, which edits the notebook and comes back here.
    refreshAgain_ = true;
    if (refreshing_)
        return;
    refreshing_ = true;
    while (std::exchange(refreshAgain_, false))
        showCells();
    refreshing_ = false;
}

void CellsPanel::showCells()
{
    const Notebook notebook = document_.notebook();
    notes_->setNotes(qt(notebook.notes));
    std::map<Section, std::size_t> used;
    for (CellSpec& spec :
         describeCells(notebook, session_.state().kernels, session_.state().functions)) {
        Group& group = groups_[spec.place.section];
        const std::size_t position = used[spec.place.section]++;
        if (position == group.cells.size()) // each cell has a row of its own, to indent it
            group.layout->addLayout(rowLayout({group.cells.emplace_back(makeCell())}));
        const int depth = std::max(static_cast<int>(spec.place.path.size()) - 1, 0);
        group.layout->itemAt(static_cast<int>(position))
            ->layout()
            ->setContentsMargins(std::min(depth, 4) * loopIndent, 0, 0, 0);
        CellStatus status =
            cellStatus(spec.place, notebook, session_.state(), tracker_.stepTimes());
        const bool isOpen = open_ && open_->sameCell(spec.place);
        group.cells[position]->setContent(std::move(spec), std::move(status), isOpen);
    }
    for (auto& [section, group] : groups_) {
        for (; group.cells.size() > used[section]; group.cells.pop_back()) {
            delete group.layout->takeAt(group.layout->count() - 1);
            group.cells.back()->setContent({}, {}, false); // drops what is being typed into it
            group.cells.back()->hide();
            group.cells.back()->deleteLater();
        }
        group.hint->setVisible(group.cells.empty() && !group.hint->text().isEmpty());
    }
}

CellWidget* CellsPanel::cell(const Place& place) const
{
    for (CellWidget* widget : groups_.at(place.section).cells)
        if (widget->place().sameCell(place))
            return widget;
    return nullptr;
}

void CellsPanel::reveal(const Place& place, bool focus)
{
    open_ = place;
    refresh();
    CellWidget* widget = cell(place);
    if (!widget)
        return;
    widget->unfold(place.field);
    if (FieldEditor* field = focus ? widget->field(place.field) : nullptr)
        field->setFocus(Qt::TabFocusReason);
    // Its size is known once the layouts have run. By then it may be another notebook's cell.
    QTimer::singleShot(30, widget, [this, widget] {
        if (open_ && open_->sameCell(widget->place()))
            scrollTo(*widget);
    });
    emit opened(place);
}

/// Of a cell that is taller than the panel, what matters most is the caret, and then a problem.
void CellsPanel::scrollTo(CellWidget& cell)
{
    constexpr int margin = 4;
    ensureWidgetVisible(&cell, 0, margin);
    verticalScrollBar()->setValue(std::min(verticalScrollBar()->value(), cell.y() - margin));
    const QList<ProblemList*> lists = cell.findChildren<ProblemList*>();
    if (const auto shown = std::ranges::find_if(lists, &QWidget::isVisible); shown != lists.end())
        ensureWidgetVisible(*shown, 0, margin);
    if (QWidget* focus = window()->focusWidget(); cell.isAncestorOf(focus))
        ensureWidgetVisible(focus, 0, 4 * margin);
}

bool CellsPanel::isBeingEdited() const
{
    const QWidget* focus = window()->focusWidget();
    return focus && isAncestorOf(focus) && qobject_cast<const FieldEditor*>(focus->parent());
}

void CellsPanel::commitEdits()
{
    if (CellWidget* widget = open_ ? cell(*open_) : nullptr)
        widget->commitEdits();
}

void CellsPanel::keyPressEvent(QKeyEvent* event)
{
    std::vector<CellWidget*> cells;
    for (const auto& entry : groups_)
        std::ranges::copy(entry.second.cells, std::back_inserter(cells));
    std::ranges::sort(cells, {}, &QWidget::y);
    if (event->key() == Qt::Key_Up)
        std::ranges::reverse(cells);
    const auto current = std::ranges::find_if(
        cells, [this](const CellWidget* each) { return each->isAncestorOf(focusWidget()); });
    if ((event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) || cells.end() - current < 2)
        return QScrollArea::keyPressEvent(event);
    auto* header = (*(current + 1))->findChild<QWidget*>("header");
    header->setFocus(Qt::TabFocusReason);
    ensureWidgetVisible(header);
}

bool CellsPanel::focusNextPrevChild(bool next)
{
    orderTabs();
    return QScrollArea::focusNextPrevChild(next);
}

/// Qt goes by the order in which widgets were made, and cells and their forms come and go.
void CellsPanel::orderTabs()
{
    std::vector<std::pair<std::pair<int, int>, QWidget*>> stops;
    for (QWidget* child : widget()->findChildren<QWidget*>()) {
        const QPoint left = child->mapTo(widget(), QPoint(0, std::min(child->height() / 2, 12)));
        if (child->isVisible() && !child->focusProxy() && (child->focusPolicy() & Qt::TabFocus))
            stops.push_back({{left.y(), left.x()}, child});
    }
    // Controls of one line differ by a few pixels in height.
    std::ranges::sort(stops);
    for (std::size_t i = 1; i < stops.size(); ++i)
        if (stops[i].first.first - stops[i - 1].first.first < 8)
            stops[i].first.first = stops[i - 1].first.first;
    std::ranges::sort(stops);
    for (std::size_t i = 1; i < stops.size(); ++i)
        setTabOrder(stops[i - 1].second, stops[i].second);
}

} // namespace kernelpad::ui
