#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/work_items/access_table.h>
#include <kernelpad/ui/work_items/selection_pane.h>
#include <kernelpad/ui/work_items/trace_text.h>
#include <kernelpad/ui/work_items/warp_diagram.h>

#include <QButtonGroup>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>
#include <QToolButton>

namespace kernelpad::ui {

using Kind = TraceSelection::Kind;

SelectionPane::SelectionPane(const TraceModel& model)
    : model_(model), scopes_(new QButtonGroup(this)), turn_(new QSpinBox),
      title_(makeLabel({}, "heading")), summary_(makeWrappedLabel({}, "muted")),
      record_(new QPushButton(tr("Trace This Work-Group"))), table_(new QTableView),
      accesses_(new AccessTable(model, table_)), diagram_(new WarpDiagram),
      explanation_(makeWrappedLabel())
{
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    title_->setObjectName("selectionTitle");
    title_->setMinimumWidth(1);
    summary_->setObjectName("selectionSummary");
    explanation_->setToolTip(plainToolTip(qt(describeHardwareModel())));
    connect(record_, &QPushButton::clicked, this,
            [this] { emit groupRequested(model_.range().groupOf(selection_.item)); });
    turn_->setObjectName("turn");
    turn_->setPrefix(tr("Time "));
    turn_->setAccessibleName(tr("Which time the warp gets to this line"));
    turn_->setToolTip(turn_->accessibleName());
    connect(turn_, &QSpinBox::valueChanged, this, [this](int turn) {
        TraceSelection next = selection_;
        next.turn = static_cast<std::size_t>(turn - 1);
        emit selected(next);
    });
    setUpTable();

    QLayout* words =
        columnLayout({title_, summary_, {record_, 0, Qt::AlignLeft}, {diagram_, 1}, explanation_},
                     {.margins = {8, 4, 8, 4}, .spacing = 1});
    setLayout(columnLayout({makeScopeBar(), words, {table_, 1}, spacer()}, tight));
}

QWidget* SelectionPane::makeScopeBar()
{
    QHBoxLayout* row = rowLayout({}, {.margins = {4, 2, 6, 2}, .spacing = 0});
    for (const auto& [kind, name, tip] :
         {std::tuple(Kind::Item, tr("Work-item"), tr("One work-item (click)")),
          std::tuple(Kind::Warp, tr("Warp"),
                     tr("The %1 neighbouring work-items that a GPU runs in step (Shift+click)")
                         .arg(hardware::warpSize)),
          std::tuple(Kind::Group, tr("Group"), tr("The whole work-group (Ctrl+click)"))}) {
        QToolButton* button = makeTabButton(name, tip);
        button->setFocusPolicy(Qt::StrongFocus);
        scopes_->addButton(button, static_cast<int>(kind));
        row->addWidget(button);
    }
    scopes_->setExclusive(false);
    connect(scopes_, &QButtonGroup::idClicked, this, [this](int kind) {
        TraceSelection next = selection_;
        if (next.kind == Kind::Element && accesses_->rowCount() > 0)
            next.item = accesses_->at(std::max(0, table_->currentIndex().row())).item;
        next.kind = static_cast<Kind>(kind);
        emit selected(next);
    });
    row->addStretch();
    row->addWidget(turn_);
    return makeFrame("bar", row);
}

void SelectionPane::setUpTable()
{
    table_->setObjectName("accesses");
    table_->setAccessibleName(tr("Accesses of the selection"));
    table_->setModel(accesses_);
    table_->setFrameShape(QFrame::NoFrame);
    table_->setShowGrid(false);
    shortenCellsOf(table_);
    table_->setWordWrap(false);
    table_->setTabKeyNavigation(false);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setMinimumSectionSize(1);
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    QHeaderView* header = table_->horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setHighlightSections(false);
    header->setStretchLastSection(true);
    header->setResizeContentsPrecision(64);
    header->setStyleSheet("QHeaderView::section { padding: 2px 0 2px 3px; }");
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) {
                if (index.isValid())
                    emit pointedOut(accesses_->at(index.row()));
            });
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        connect(table_, signal, this, [this](const QModelIndex& index) {
            emit lineActivated(model_.trace().lines[accesses_->at(index.row()).line]);
        });
}

void SelectionPane::fitColumns(const TraceSelection& selection)
{
    table_->setColumnHidden(AccessTable::Item, selection.kind == Kind::Item);
    for (int column = 0; column < AccessTable::Value; ++column) {
        table_->resizeColumnToContents(column);
        table_->setColumnWidth(column, table_->columnWidth(column) + 6);
    }
    table_->setColumnWidth(AccessTable::Value, 40);
    table_->scrollToTop();
}

void SelectionPane::display(const TraceSelection& selection, const std::vector<Access>& accesses)
{
    selection_ = selection;
    const bool isRecorded = model_.recordedGroupOf(selection.item) != nullptr;
    const bool isRequest = selection.kind == Kind::Request && isRecorded;
    for (QAbstractButton* button : scopes_->buttons())
        button->setChecked(scopes_->id(button) == static_cast<int>(selection.kind));
    QString title = selectionTitle(model_, selection);
    if (isRequest) {
        const LineCounts& line = model_.sites()[selection.site].line;
        title += ' ' + accessVerb(line.kind) + ' ' + qt(line.array);
        const QString explanation = requestText(model_, accesses);
        explanation_->setText(explanation);
        diagram_->display({model_, accesses}, explanation, touch::of(line.kind));
        const QSignalBlocker blocker(turn_);
        turn_->setRange(1, std::max(1, static_cast<int>(model_.requestsOf(selection).size())));
        turn_->setSuffix(tr(" of %1").arg(turn_->maximum()));
        turn_->setValue(static_cast<int>(selection.turn) + 1);
    }
    title_->setText(title);
    summary_->setText(selectionSummary(model_, selection, accesses));
    accesses_->setAccesses(accesses);
    summary_->setVisible(!isRequest);
    record_->setVisible(!isRecorded && selection.kind != Kind::Element);
    table_->setVisible(!isRequest && !accesses.empty());
    diagram_->setVisible(isRequest);
    explanation_->setVisible(isRequest);
    turn_->setVisible(isRequest && turn_->maximum() > 1);
    static_cast<QVBoxLayout*>(layout())->setStretch(1, isRequest ? 1 : 0);
    fitColumns(selection);
}

} // namespace kernelpad::ui
