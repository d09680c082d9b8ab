#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/ui/debugger/value_grid.h>
#include <kernelpad/ui/log/log_parts.h>
#include <kernelpad/ui/plots/color_map.h>
#include <kernelpad/ui/theme/blocks.h>

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QToolButton>

#include <cmath>

namespace kernelpad::ui {
namespace {

/// More values than this start as a picture.
constexpr std::size_t fewValues = 64;
constexpr int idleRole = Qt::UserRole;

/// An idle cell is hatched as well as grey.
class GridDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        if (!index.flags().testFlag(Qt::ItemIsEnabled))
            return;
        const Colors colors = colorsOf(option.palette);
        const QRect box = option.rect.adjusted(0, 0, option.rect.width() > 5 ? -1 : 0,
                                               option.rect.height() > 5 ? -1 : 0);
        const auto color = index.data(Qt::BackgroundRole).value<QColor>();
        const bool isIdle = index.data(idleRole).toBool();
        painter->fillRect(box, color.isValid() && !isIdle ? color : tint(colors.muted, 0.1));
        if (isIdle)
            painter->fillRect(box, QBrush(tint(colors.muted, 0.35), Qt::BDiagPattern));
        painter->setPen(isIdle            ? colors.muted
                        : color.isValid() ? ColorMap::inkOn(color.rgb())
                                          : option.palette.color(QPalette::Text));
        if (box.width() > 30)
            painter->drawText(
                box, Qt::AlignCenter,
                shortened(index.data().toString(), option.fontMetrics, box.width() - 2));
        if (option.state & QStyle::State_Selected) {
            painter->setPen(option.palette.color(QPalette::Base));
            painter->drawRect(box.adjusted(1, 1, -2, -2));
            painter->setPen(option.palette.color(QPalette::Text));
            painter->drawRect(box.adjusted(0, 0, -1, -1));
        }
    }
};

} // namespace

class ValueGrid::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const GridValues& values() const { return values_; }
    std::size_t numberOf(const QModelIndex& index) const
    {
        return static_cast<std::size_t>(index.row()) * columns_ +
               static_cast<std::size_t>(index.column());
    }
    QModelIndex indexOf(std::size_t number) const
    {
        return index(static_cast<int>(number / columns_), static_cast<int>(number % columns_));
    }
    QString range() const
    {
        return low_ < high_ ? tr("all: %1 to %2").arg(low_, 0, 'g', 4).arg(high_, 0, 'g', 4)
                            : QString();
    }

    void setValues(GridValues values)
    {
        values_ = std::move(values);
        low_ = HUGE_VAL;
        high_ = -HUGE_VAL;
        for (std::size_t i = 0; i < values_.cells.size(); ++i)
            if (const double number = values_.cells[i].number().value_or(NAN);
                std::isfinite(number) && !isIdle(i))
                std::tie(low_, high_) = std::pair(std::min(low_, number), std::max(high_, number));
    }

    /// The view keeps its place unless the shape changes.
    void setColumns(std::size_t columns)
    {
        if (columns == columns_ && count_ == values_.cells.size())
            return;
        beginResetModel();
        columns_ = columns;
        count_ = values_.cells.size();
        endResetModel();
    }

    int rowCount(const QModelIndex& = {}) const override
    {
        return static_cast<int>(divUp(count_, columns_));
    }
    int columnCount(const QModelIndex& = {}) const override { return static_cast<int>(columns_); }
    Qt::ItemFlags flags(const QModelIndex& index) const override
    {
        return numberOf(index) < values_.cells.size() ? Qt::ItemIsEnabled | Qt::ItemIsSelectable
                                                      : Qt::NoItemFlags;
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        const bool wraps = values_.columns == 0;
        if (role != Qt::DisplayRole)
            return {};
        return orientation == Qt::Horizontal
                   ? (wraps ? "+" : "") + QString::number(section)
                   : QString::number(section * (wraps ? columnCount() : 1));
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (numberOf(index) >= values_.cells.size())
            return {};
        const Datum& cell = values_.cells[numberOf(index)];
        if (role == Qt::DisplayRole)
            return qt(cell.text()).replace("undefined", "?");
        if (role == Qt::AccessibleTextRole)
            return qt(cell.name + ": " + cell.text()) +
                   (isIdle(numberOf(index)) ? tr(" (sits this line out)") : "");
        if (role == idleRole)
            return isIdle(numberOf(index));
        if (const double number = cell.number().value_or(NAN);
            role == Qt::BackgroundRole && std::isfinite(number))
            return QColor(colors_.at(high_ > low_ ? (number - low_) / (high_ - low_) : 0.5));
        return {};
    }

private:
    bool isIdle(std::size_t number) const
    {
        return !values_.isIdle.empty() && values_.isIdle[number];
    }

    GridValues values_;
    std::size_t columns_ = 1;
    std::size_t count_ = 0;
    double low_ = 0;
    double high_ = 0;
    ColorMap colors_ = ColorMap::viridis();
};

ValueGrid::ValueGrid()
    : model_(new Model(this)), title_(makeLabel()),
      picture_(makeTabButton(tr("Picture"), tr("Show all values at once, as colours"))),
      table_(new QTableView), readOut_(makeLabel({}, "muted"))
{
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    for (QLabel* label : {title_, readOut_})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    picture_->setFocusPolicy(Qt::TabFocus);
    table_->setObjectName("valueGrid");
    table_->setAccessibleName(tr("Values across the work-group"));
    table_->setModel(model_);
    table_->setItemDelegate(new GridDelegate(table_));
    table_->setFrameShape(QFrame::NoFrame);
    table_->setShowGrid(false);
    table_->setTabKeyNavigation(false);
    table_->setMouseTracking(true);
    table_->setCornerButtonEnabled(false);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    for (QHeaderView* header : {table_->horizontalHeader(), table_->verticalHeader()}) {
        header->setMinimumSectionSize(1);
        header->setSectionResizeMode(QHeaderView::Fixed);
        header->setHighlightSections(false);
        header->setStyleSheet("QHeaderView::section { padding: 0 3px; }");
    }
    setLayout(columnLayout({rowLayout({{title_, 1}, picture_}), {table_, 1}, readOut_},
                           {.margins = {8, 2, 6, 2}, .spacing = 2}));

    connect(picture_, &QToolButton::clicked, this, [this] {
        isPictureChosen_ = true;
        arrange();
    });
    connect(table_, &QTableView::entered, this, &ValueGrid::readOut);
    connect(table_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &ValueGrid::readOut);
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        connect(table_, signal, this,
                [this](const QModelIndex& index) { emit cellChosen(model_->numberOf(index)); });
}

const GridValues& ValueGrid::values() const
{
    return model_->values();
}

void ValueGrid::display(GridValues values)
{
    title_->setText(values.title);
    if (!isPictureChosen_)
        picture_->setChecked(values.cells.size() > fewValues &&
                             std::ranges::any_of(values.cells, [](const Datum& cell) {
                                 return cell.number().has_value();
                             }));
    model_->setValues(std::move(values));
    arrange();
}

void ValueGrid::arrange()
{
    const bool isPicture = picture_->isChecked();
    std::size_t longest = 3;
    for (const Datum& cell :
         std::span(values().cells)
             .first(isPicture ? 0 : std::min(values().cells.size(), 4 * fewValues)))
        longest = std::max(
            longest, std::min<std::size_t>(cell.text().size(), cell.partCount() > 0 ? 24 : 7));
    const int cellWidth = fontMetrics().horizontalAdvance('0') * static_cast<int>(longest) + 12;
    std::size_t wrapped =
        isPicture
            ? 32
            : std::bit_floor(static_cast<std::size_t>(std::max((width() - 56) / cellWidth, 1)));
    while (isPicture && 2 * wrapped * wrapped < values().cells.size())
        wrapped *= 2;
    model_->setColumns(values().columns != 0
                           ? values().columns
                           : std::clamp<std::size_t>(values().cells.size(), 1, wrapped));

    const int across = std::max((table_->width() - 2) / model_->columnCount(), 2);
    const int down = std::max((table_->height() - 2) / std::max(model_->rowCount(), 1), 2);
    table_->horizontalHeader()->setDefaultSectionSize(isPicture ? std::min({across, 2 * down, 28})
                                                                : cellWidth);
    table_->verticalHeader()->setDefaultSectionSize(isPicture ? std::min({down, 2 * across, 28})
                                                              : fontMetrics().height() + 4);
    table_->horizontalHeader()->setHidden(isPicture);
    table_->verticalHeader()->setHidden(isPicture);
    if (values().current)
        table_->setCurrentIndex(model_->indexOf(*values().current));
    readOut(table_->currentIndex());
    table_->viewport()->update();
}

void ValueGrid::readOut(const QModelIndex& index)
{
    QStringList parts{index.isValid() ? index.data(Qt::AccessibleTextRole).toString() : QString(),
                      model_->range()};
    parts.removeAll({});
    readOut_->setText(parts.join(" · "));
}

void ValueGrid::resizeEvent(QResizeEvent*)
{
    arrange();
}

} // namespace kernelpad::ui
