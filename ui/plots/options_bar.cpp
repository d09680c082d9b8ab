#include <kernelpad/ui/plots/options_bar.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace kernelpad::ui {
namespace {

QString originOf(const PlotItem& item)
{
    if (item.origin == PlotItem::Origin::Answer)
        return OptionsBar::tr("Answer");
    if (!item.after)
        return OptionsBar::tr("Input, before any run");
    if (item.before && sharesElements(*item.before, *item.after))
        return OptionsBar::tr("Input, not written");
    return OptionsBar::tr("Result");
}

} // namespace

OptionsBar::OptionsBar()
    : roles_{{Role::Before, makeTabButton(tr("Before"), tr("The values before the run"))},
             {Role::After, makeTabButton(tr("After"), tr("The values after the run"))},
             {Role::Difference, makeTabButton(tr("Difference"), tr("After minus before"))}},
      origin_(makeLabel({}, "muted")), stale_(makeLabel(tr("Out of date"), "warning")),
      log_(makeTabButton(tr("Log"), {})),
      fit_(makeTabButton(tr("Fit"),
                         tr("Show everything (Home, or a double click). The wheel or + and − zoom; "
                            "with Ctrl the wheel zooms the upright axis. Drag to move."),
                         false)),
      index_(new QLineEdit)
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 6, 4);
    row->setSpacing(2);
    for (const Role role : allRoles) {
        row->addWidget(roles_[role]);
        connect(roles_[role], &QToolButton::clicked, this,
                [this, role] { emit roleClicked(role); });
    }
    row->addWidget(origin_);
    row->addStretch();
    row->addWidget(stale_);
    row->addSpacing(4);
    row->addWidget(log_);
    row->addWidget(fit_);
    row->addWidget(index_);

    stale_->setToolTip(tr("The notebook has changed since these values were made. Run it again."));
    index_->setPlaceholderText(tr("Go to index"));
    index_->setAccessibleName(index_->placeholderText());
    index_->setToolTip(tr("A flat index, or one number for each axis: 3, 4"));
    index_->setMaximumWidth(120);
    connect(log_, &QToolButton::clicked, this, &OptionsBar::logToggled);
    connect(fit_, &QToolButton::clicked, this, &OptionsBar::fitClicked);
    connect(index_, &QLineEdit::returnPressed, this, [this] { emit indexEntered(index_->text()); });
}

void OptionsBar::display(const PlotItem& item, const PlotChoice& choice)
{
    const bool empty = latestOf(item).size() == 0;
    const bool table = choice.view == View::Table;
    const bool histogram = choice.view == View::Histogram;
    const bool picture = choice.view == View::Map && choice.current().axes.channels;
    std::vector<std::pair<QWidget*, bool>> wanted{{origin_, !isComparable(item)},
                                                  {stale_, item.stale},
                                                  {log_, !table && !picture},
                                                  {fit_, !table},
                                                  {index_, table && !empty}};
    for (const auto& [role, button] : roles_) {
        wanted.emplace_back(button, isComparable(item));
        button->setChecked(choice.shows(role));
    }
    roles_[Role::Before]->setText(item.showsExpected ? tr("Expected") : tr("Before"));
    roles_[Role::Before]->setToolTip(item.showsExpected ? tr("What the check expects")
                                                        : tr("The values before the run"));
    roles_[Role::After]->setText(item.showsExpected ? tr("Actual") : tr("After"));
    roles_[Role::Difference]->setToolTip(item.showsExpected ? tr("Actual minus expected")
                                                            : tr("After minus before"));
    // Hiding comes first, or for a moment the row would hold too much and push the panel wider.
    for (const bool visible : {false, true})
        for (const auto& [control, shown] : wanted)
            if (shown == visible)
                control->setVisible(visible);

    origin_->setText(originOf(item));
    log_->setChecked(histogram ? choice.style.logCounts : choice.style.logValues);
    log_->setToolTip(histogram ? tr("Logarithmic counts")
                               : tr("Logarithmic values; zeros and negative values still show"));
    fit_->setEnabled(choice.current().zoom != Zoom{} || choice.marked);
}

} // namespace kernelpad::ui
