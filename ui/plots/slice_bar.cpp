#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/plots/slice_bar.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QScrollBar>
#include <QSlider>
#include <QSpinBox>

namespace kernelpad::ui {
namespace {

QString nameOf(const Axes& axes, std::size_t rank)
{
    if (!axes.columns)
        return SliceBar::tr("All elements");
    if (axes.channels)
        return axes.rows ? SliceBar::tr("Picture") : SliceBar::tr("Each column");
    if (axes.rows)
        return rank == 2 ? SliceBar::tr("Rows and columns")
                         : SliceBar::tr("Axes %1 and %2").arg(*axes.rows).arg(*axes.columns);
    if (rank == 2)
        return *axes.columns == 1 ? SliceBar::tr("One row") : SliceBar::tr("One column");
    return SliceBar::tr("Along axis %1").arg(*axes.columns);
}

int toInt(std::size_t value)
{
    return static_cast<int>(std::min<std::size_t>(value, std::numeric_limits<int>::max()));
}

/// Leaves a control alone that is right already, since the user may be typing in it.
template <typename Control>
void setQuietly(Control& control, std::size_t value, std::size_t length)
{
    const QSignalBlocker blocker(control);
    if (control.maximum() != toInt(length - 1))
        control.setMaximum(toInt(length - 1));
    if (control.value() != toInt(value))
        control.setValue(toInt(value));
}

} // namespace

SliceBar::SliceBar()
    : part_(new QComboBox), axes_(new QComboBox), slider_(new QSlider(Qt::Horizontal))
{
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* content = new QWidget;
    row_ = new QHBoxLayout(content);
    row_->setContentsMargins(8, 0, 8, 4);
    row_->setSpacing(6);
    setWidget(content);

    for (const Part part : {Part::Magnitude, Part::Phase, Part::Real, Part::Imaginary}) {
        const QString name = partName(part);
        part_->addItem(name.front().toUpper() + name.mid(1));
    }
    for (const auto& [control, name] :
         {std::pair<QWidget*, QString>{part_, tr("Part of the complex numbers")},
          {axes_, tr("Axes to show")},
          {slider_, tr("Slice")}}) {
        control->setAccessibleName(name);
        control->setToolTip(name);
        row_->addWidget(control, control == slider_ ? 1 : 0);
    }
    row_->addStretch();
    axes_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    axes_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    slider_->setMinimumWidth(40);

    connect(part_, &QComboBox::activated, this,
            [this](int row) { emit partChosen(static_cast<Part>(row)); });
    connect(axes_, &QComboBox::activated, this,
            [this](int row) { emit axesChosen(Axes(ways_.at(row))); });
    connect(slider_, &QSlider::valueChanged, this,
            [this](int value) { emit positionChosen(sliderAxis_, value); });
}

void SliceBar::addAxis()
{
    const std::size_t axis = held_.size();
    const Held held{makeLabel(tr("axis %1").arg(axis), "muted"), new QSpinBox};
    held.position->setAccessibleName(tr("Position along axis %1").arg(axis));
    held.position->setToolTip(held.position->accessibleName());
    held.position->setKeyboardTracking(false);
    row_->insertWidget(row_->indexOf(slider_), held.label);
    row_->insertWidget(row_->indexOf(slider_), held.position);
    setTabOrder(held_.empty() ? static_cast<QWidget*>(axes_) : held_.back().position,
                held.position);
    connect(held.position, &QSpinBox::valueChanged, this,
            [this, axis](int value) { emit positionChosen(axis, value); });
    held_.push_back(held);
}

void SliceBar::display(const Array& array, const PlotChoice& choice)
{
    const kernelpad::Shape& shape = array.shape();
    const Axes& axes = choice.current().axes;
    const bool hasPart = isComplex(array.dtype()) && choice.view != View::Table;
    part_->setVisible(hasPart);
    if (part_->currentIndex() != static_cast<int>(choice.part))
        part_->setCurrentIndex(static_cast<int>(choice.part));

    ways_ = axesFor(choice.view, array);
    QStringList names;
    for (const Axes& way : ways_)
        names << nameOf(way, shape.size());
    if (std::exchange(wayNames_, names) != names) {
        axes_->clear();
        axes_->addItems(names);
    }
    axes_->setCurrentIndex(static_cast<int>(std::ranges::find(ways_, axes) - ways_.begin()));
    axes_->setVisible(ways_.size() > 1);

    while (held_.size() < shape.size())
        addAxis();
    int heldCount = 0;
    for (std::size_t axis = 0; axis < held_.size(); ++axis) {
        const bool held = axis < shape.size() && shape[axis] > 1 && !axes.spread(axis);
        held_[axis].label->setVisible(held);
        held_[axis].position->setVisible(held);
        if (held) {
            setQuietly(*held_[axis].position, choice.position[axis], shape[axis]);
            sliderAxis_ = axis;
            ++heldCount;
        }
    }
    slider_->setVisible(heldCount == 1);
    if (heldCount == 1)
        setQuietly(*slider_, choice.position[sliderAxis_], shape[sliderAxis_]);
    setVisible(array.size() > 0 && (hasPart || ways_.size() > 1));
    fitHeight();
}

void SliceBar::fitHeight()
{
    const QSize needed = row_->totalMinimumSize();
    setFixedHeight(needed.height() +
                   (needed.width() > width() ? horizontalScrollBar()->sizeHint().height() : 0));
}

void SliceBar::resizeEvent(QResizeEvent* event)
{
    QScrollArea::resizeEvent(event);
    fitHeight();
}

} // namespace kernelpad::ui
