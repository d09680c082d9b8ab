#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/plots/notice_bars.h>
#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace kernelpad::ui {

FailureBar::FailureBar()
    : label_(makeLabel({}, "error")),
      firstButton_(makeTabButton(tr("First"), tr("Go to the first element that fails"), false)),
      worstButton_(makeTabButton(tr("Worst"), tr("Go to the element that is most wrong"), false)),
      whyButton_(
          makeTabButton({}, tr("Go to the work-item and the line that wrote it (Shift+F4)"), false))
{
    label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setLayout(rowLayout({{label_, 1}, firstButton_, worstButton_, whyButton_}, {{10, 1, 6, 1}, 2}));
    whyButton_->setObjectName("why");
    setRole(whyButton_, "link");
    whyButton_->setAccessibleName(tr("Why this element?"));
    connect(whyButton_, &QToolButton::clicked, this, &FailureBar::whyClicked);
    connect(firstButton_, &QToolButton::clicked, this, [this] { emit elementChosen(first_); });
    connect(worstButton_, &QToolButton::clicked, this, [this] { emit elementChosen(worst_); });
}

void FailureBar::display(const PlotItem& item, std::optional<std::size_t> chosen)
{
    chosen = chosen ? chosen : item.firstMismatch;
    const bool canAsk = chosen && item.after && item.origin == PlotItem::Origin::Run;
    setVisible(item.failed || canAsk);
    first_ = item.firstMismatch.value_or(0);
    worst_ = item.worstMismatch.value_or(first_);
    firstButton_->setVisible(item.firstMismatch.has_value());
    worstButton_->setVisible(item.worstMismatch.has_value());
    whyButton_->setVisible(canAsk);
    if (canAsk)
        whyButton_->setText(plainCaption(fontMetrics().elidedText(
            tr("Why %1[%2]?")
                .arg(fontMetrics().elidedText(item.name, Qt::ElideRight, 60),
                     indexText(*chosen, item.after->shape())),
            Qt::ElideMiddle, 170)));
    label_->setText(item.failed
                        ? tr("✕ Wrong: %1").arg(qt(formatCount(item.failedCount, "element")))
                        : QString());
}

ProgressStrip::ProgressStrip(QWidget* parent) : QWidget(parent), bar_(new QProgressBar)
{
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Window);
    bar_->setAccessibleName(tr("Progress of the plot"));
    bar_->setTextVisible(false);
    bar_->setFixedHeight(6);
    QToolButton* stop = makeIconButton("stop", tr("Stop plotting"));
    setLayout(rowLayout({makeLabel(tr("Reading the values"), "muted"), {bar_, 1}, stop},
                        {{10, 2, 6, 2}}));
    connect(stop, &QToolButton::clicked, this, &ProgressStrip::stopClicked);
    hide();
}

void ProgressStrip::display(double fraction)
{
    bar_->setValue(qRound(std::min(fraction, 1.0) * bar_->maximum()));
    const int height = sizeHint().height();
    setGeometry(0, parentWidget()->height() - height, parentWidget()->width(), height);
    raise();
    show();
}

} // namespace kernelpad::ui
