#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/work_items/selection_pane.h>
#include <kernelpad/ui/work_items/site_list.h>
#include <kernelpad/ui/work_items/trace_canvas.h>
#include <kernelpad/ui/work_items/trace_text.h>
#include <kernelpad/ui/work_items/trace_view.h>

#include <QAction>
#include <QEvent>
#include <QLabel>
#include <QListWidget>
#include <QSlider>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

using Kind = TraceSelection::Kind;

constexpr std::size_t mostFaultsListed = 3;

} // namespace

TraceView::TraceView(TraceModel model)
    : QSplitter(Qt::Vertical), model_(std::move(model)), canvas_(new TraceCanvas(model_)),
      phase_(new QSlider(Qt::Horizontal)), phaseName_(makeLabel()), sites_(makeSiteList(model_)),
      pane_(new SelectionPane(model_)), lower_(new QSplitter)
{
    // After a click anywhere here, the phase keys must not be typed into the editor.
    setFocusPolicy(Qt::ClickFocus);
    lower_->addWidget(makeSites());
    lower_->addWidget(pane_);
    addWidget(makeColumn({makeFaults(), {canvas_, 1}}));
    addWidget(makeColumn({makePhaseBar(), {lower_, 1}}));
    for (QSplitter* splitter : {static_cast<QSplitter*>(this), lower_}) {
        splitter->setHandleWidth(1);
        splitter->setChildrenCollapsible(false);
    }
    setSizes({3350, 2750});
    lower_->setSizes({4200, 3900});

    connect(canvas_, &TraceCanvas::selected, this, &TraceView::select);
    connect(canvas_, &TraceCanvas::selected, this, &TraceView::chosen);
    connect(pane_, &SelectionPane::selected, this, &TraceView::select);
    connect(pane_, &SelectionPane::pointedOut, canvas_, &TraceCanvas::pointOut);
    connect(pane_, &SelectionPane::lineActivated, this, &TraceView::lineActivated);
    connect(pane_, &SelectionPane::groupRequested, this, &TraceView::groupRequested);
    paintLegend();
    select(model_.firstSelection());
}

TraceView::~TraceView()
{
    // The parts refer to the model, which would otherwise go first.
    while (count() > 0)
        delete widget(0);
}

QWidget* TraceView::makeFaults()
{
    QVBoxLayout* layout = columnLayout({}, {.margins = {4, 0, 4, 0}, .spacing = 0});
    QFrame* box = makeFrame("errorBox", layout);
    const std::vector<TraceFault>& faults = model_.faults();
    for (const TraceFault& fault :
         std::span(faults).first(std::min(faults.size(), mostFaultsListed))) {
        auto* button = new QToolButton;
        button->setText(faultText(model_, fault));
        button->setIcon(icon("error", touchColor(fault.kind, palette())));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setToolTip(tr("Show the first of them"));
        button->setMinimumWidth(1);
        connect(button, &QToolButton::clicked, this,
                [this, &fault] { select(TraceModel::selectionOf(fault.first)); });
        layout->addWidget(button);
    }
    if (faults.size() > mostFaultsListed)
        layout->addWidget(makeLabel(tr("And %1 more, marked in red. Check (F7) lists them all.")
                                        .arg(faults.size() - mostFaultsListed)));
    if (faults.empty())
        box->hide();
    return box;
}

QWidget* TraceView::makePhaseBar()
{
    QFrame* bar = makeBar();
    auto* row = static_cast<QHBoxLayout*>(bar->layout());
    row->setContentsMargins(8, 2, 6, 2);
    unsigned used = touch::read | touch::write;
    for (const AccessSite& site : model_.sites())
        used |= touch::of(site.line.kind);
    for (const TraceFault& fault : model_.faults())
        used |= fault.kind;
    for (const auto& [touches, name] :
         {std::pair(touch::read, tr("read")), std::pair(touch::write, tr("write")),
          std::pair(touch::atomic, tr("atomic")), std::pair(touch::race, tr("race")),
          std::pair(touch::outside, tr("out of bounds"))}) {
        if (!(used & touches))
            continue;
        row->addWidget(legend_.emplace_back(new QLabel, touches).first);
        row->addWidget(makeLabel(name, "muted"));
        row->addSpacing(6);
    }
    phaseName_->setObjectName("phaseName");
    phaseName_->setMinimumWidth(1);
    phaseName_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    phaseName_->setToolTip(tr("A phase is what a work-group does from one barrier to the next"));
    row->addWidget(phaseName_, 1);
    const auto phases = static_cast<int>(model_.trace().phases());
    phaseName_->setProperty("role", phases > 1 ? "" : "muted");
    bar->setMinimumHeight(fontMetrics().height() + 15);

    phase_->setObjectName("phase");
    phase_->setAccessibleName(tr("Phase between barriers; 0 is all of them"));
    phase_->setRange(0, phases > 1 ? phases : 0);
    phase_->setPageStep(1);
    phase_->setFocusPolicy(Qt::StrongFocus);
    phase_->setFixedWidth(std::clamp(phases * 16, 56, 130));
    connect(phase_, &QSlider::valueChanged, this, [this](int phase) {
        TraceSelection next = selection_;
        next.phase = phase == 0 ? std::nullopt : std::optional<std::uint32_t>(phase - 1);
        next.turn = 0;
        select(next);
    });
    const auto stepper = [this](const QString& arrow, const QString& name, Qt::Key key, int step) {
        auto* action = new QAction(arrow, this);
        action->setShortcut(key);
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        action->setToolTip(withKey(name, QKeySequence(key)));
        connect(action, &QAction::triggered, this, [this, step] {
            const int stops = phase_->maximum() + 1;
            phase_->setValue((phase_->value() + step + stops) % stops);
        });
        addAction(action);
        QToolButton* button = makeActionButton(action);
        button->setAccessibleName(name);
        return button;
    };
    for (QWidget* control : std::initializer_list<QWidget*>{
             stepper("◀", tr("Previous phase"), Qt::Key_BracketLeft, -1), phase_,
             stepper("▶", tr("Next phase"), Qt::Key_BracketRight, 1)}) {
        row->addWidget(control);
        control->setVisible(phases > 1);
    }
    return bar;
}

QWidget* TraceView::makeSites()
{
    const auto choose = [this](const QModelIndex& index) {
        select(model_.withSite(selection_, static_cast<std::size_t>(index.row())));
    };
    connect(sites_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this, choose](const QItemSelection& rows) {
                if (!rows.isEmpty() && (selection_.kind != Kind::Request ||
                                        std::cmp_not_equal(selection_.site, rows.first().top())))
                    choose(rows.first().topLeft());
            });
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated})
        connect(sites_, signal, this, [this](const QModelIndex& index) {
            emit lineActivated(model_.sites()[index.row()].line.place);
        });
    QLabel* hardwareModel = makeWrappedLabel(
        model_.sites().empty()
            ? tr("The recorded work-items touch no global, constant or local memory.")
            : tr("GPU model: warps of %1, %2-byte segments, %3 banks of %4 bytes")
                  .arg(hardware::warpSize)
                  .arg(hardware::segmentBytes)
                  .arg(hardware::banks)
                  .arg(hardware::bankBytes),
        "muted");
    hardwareModel->setToolTip(plainToolTip(qt(describeHardwareModel())));
    hardwareModel->setStyleSheet("font-size: 11px; padding: 3px 4px;");
    return makeColumn({{sites_, 1}, hardwareModel});
}

void TraceView::paintLegend()
{
    for (const auto& [label, touches] : legend_)
        label->setPixmap(touchPixmap(touches, palette(), devicePixelRatioF()));
}

void TraceView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        paintLegend();
    QSplitter::changeEvent(event);
}

void TraceView::select(const TraceSelection& selection)
{
    selection_ = selection;
    std::vector<Access> accesses = model_.accessesOf(selection_);
    const QSignalBlocker blocker(phase_);
    phase_->setValue(selection_.phase ? static_cast<int>(*selection_.phase) + 1 : 0);
    phaseName_->setText(phaseText(model_, selection_));
    if (selection_.kind == Kind::Request)
        sites_->setCurrentRow(static_cast<int>(selection_.site));
    else
        sites_->clearSelection();
    pane_->display(selection_, accesses);
    canvas_->display(selection_, std::move(accesses));
}

void TraceView::setMoment(const std::optional<DrawnMoment>& moment, bool isDebugging)
{
    const bool wasDebugging = widget(1)->isHidden();
    widget(1)->setHidden(isDebugging);
    if (moment) {
        selection_ = {.kind = Kind::Item, .item = moment->item};
        canvas_->display(selection_, moment->accesses, moment->values);
    } else if (wasDebugging && !isDebugging) {
        select(TraceSelection(selection_));
    }
}

void TraceView::arrangeLike(const TraceView& other)
{
    if (!other.widget(1)->isHidden())
        restoreState(other.saveState());
    lower_->restoreState(other.lower_->saveState());
}

} // namespace kernelpad::ui
