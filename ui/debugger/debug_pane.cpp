#include <kernelpad/ui/debugger/debug_pane.h>
#include <kernelpad/ui/debugger/debugger.h>
#include <kernelpad/ui/debugger/variable_tree.h>
#include <kernelpad/ui/log/log_parts.h>
#include <kernelpad/ui/theme/blocks.h>

#include <QSplitter>
#include <QToolButton>

namespace kernelpad::ui {

DebugPane::DebugPane(Debugger& debugger)
    : debugger_(debugger), title_(makeLabel({}, "heading")), note_(makeWrappedLabel()),
      tree_(new VariableTree(debugger)), grid_(new ValueGrid)
{
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    setFocusProxy(tree_);
    setMinimumHeight(200);
    title_->setObjectName("debugTitle");
    title_->setMinimumWidth(1);
    note_->setObjectName("debugNote");
    note_->setMinimumWidth(1);
    note_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* halves = new QSplitter;
    halves->addWidget(tree_);
    halves->addWidget(grid_);
    halves->setHandleWidth(1);
    halves->setChildrenCollapsible(false);
    halves->setSizes({4400, 3700});
    setLayout(
        columnLayout({makeButtons(),
                      rowLayout({title_, {note_, 1}}, {.margins = {8, 3, 8, 3}, .spacing = 12}),
                      {halves, 1}},
                     tight));

    connect(tree_, &VariableTree::rowChosen, this, [this] { grid_->display(tree_->gridValues()); });
    connect(grid_, &ValueGrid::cellChosen, tree_, &VariableTree::chooseCell);
}

QWidget* DebugPane::makeButtons()
{
    QHBoxLayout* row = rowLayout({}, {.margins = {4, 2, 6, 2}, .spacing = 0});
    for (const MoveOffer& offer : debugMoves()) {
        if (offer.button.isEmpty())
            continue;
        QToolButton* button = makeTabButton(
            offer.button, withKey(QString(offer.title).remove('&'), offer.key), false);
        setRole(button, "link");
        button->setFocusPolicy(Qt::NoFocus);
        connect(button, &QToolButton::clicked, this,
                [this, move = offer.move] { debugger_.move(move); });
        if (offer.move == DebugMove::Continue || offer.move == DebugMove::Return)
            row->addSpacing(12);
        if (offer.move == DebugMove::Continue)
            row->addWidget(makeLabel(tr("Run to:"), "muted"));
        row->addWidget(button);
        return_ = offer.move == DebugMove::Return ? button : return_;
    }
    QToolButton* close = makeIconButton("close", tr("Stop stepping"));
    connect(close, &QToolButton::clicked, &debugger_, &Debugger::close);
    row->addStretch();
    row->addWidget(close);
    QFrame* bar = makeFrame("bar", row);
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return bar;
}

void DebugPane::refresh()
{
    tree_->refresh();
    const Replay* replay = debugger_.replay();
    if (!replay)
        return grid_->display({});
    grid_->display(tree_->gridValues());
    return_->setVisible(debugger_.canReturn());

    const Cursor at = debugger_.cursor();
    const CodeStep& step = replay->stepAt(at);
    QString title = tr("Work-item %1, after line %2")
                        .arg(qt(formatId(debugger_.idOf(at.item))))
                        .arg(step.place.line);
    if (replay->placeAt(at).depth > 0)
        title += tr(" in %1, called on line %2")
                     .arg(qt(step.function))
                     .arg(replay->placeAt(at).caller.line);
    title_->setText(title);
    const bool isOutdated = debugger_.isOutdated();
    const QString note = debugger_.isBusy()               ? tr("Recording…")
                         : !debugger_.message().isEmpty() ? debugger_.message()
                         : isOutdated ? tr("Out of date: any step records it again")
                                      : QString();
    note_->setText(note.isEmpty() ? tr("The values are the simulator's") : note);
    setRole(note_, note.isEmpty() || debugger_.isBusy() ? "muted" : "warning");
}

void DebugPane::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange && debugger_.replay())
        QMetaObject::invokeMethod(this, &DebugPane::refresh, Qt::QueuedConnection);
    QWidget::changeEvent(event);
}

} // namespace kernelpad::ui
