#include <kernelpad/ui/devices/property_view.h>

#include <kernelpad/ui/devices/two_line_delegate.h>
#include <kernelpad/ui/theme/blocks.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <QTreeView>

namespace kernelpad::ui {
namespace {

/// Under a style sheet, a header ignores its own elide mode.
class ElidingHeader : public QHeaderView {
public:
    ElidingHeader() : QHeaderView(Qt::Horizontal)
    {
        setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        setStretchLastSection(true);
    }

protected:
    void initStyleOptionForIndex(QStyleOptionHeader* option, int section) const override
    {
        QHeaderView::initStyleOptionForIndex(option, section);
        option->text =
            fontMetrics().elidedText(option->text, Qt::ElideRight, sectionSize(section) - 16);
    }
};

QToolButton* makeSwitch(const QString& text)
{
    QToolButton* button = makeTabButton(text, {});
    button->setAutoExclusive(true);
    return button;
}

QString rowText(const QModelIndex& index)
{
    QStringList cells;
    for (int column = 0; column < index.model()->columnCount(index.parent()); ++column)
        cells << index.siblingAtColumn(column).data().toString();
    return cells.join('\t').trimmed();
}

} // namespace

PropertyView::PropertyView(QWidget* otherPicker)
    : model_(new PropertyModel(this)), search_(new QLineEdit),
      differencesOnly_(makeSwitch(tr("Differences Only"))), tally_(makeLabel({}, "muted")),
      view_(makeTwoLineView(model_, otherPicker ? tr("Comparison") : tr("Properties"))),
      nothing_(makeLabel({}, "muted"))
{
    search_->setPlaceholderText(tr("Search names, values and meanings"));
    search_->setAccessibleName(otherPicker ? tr("Search the comparison") : tr("Search properties"));
    search_->addAction(icon("search"), QLineEdit::LeadingPosition);
    search_->setClearButtonEnabled(true);
    search_->setMaximumWidth(340);
    view_->setAlternatingRowColors(!otherPicker);
    view_->installEventFilter(this);
    view_->viewport()->installEventFilter(this);
    view_->setHeader(new ElidingHeader);
    nothing_->setAlignment(Qt::AlignCenter);
    (new QVBoxLayout(view_->viewport()))->addWidget(nothing_);

    QToolButton* all = makeSwitch(tr("All"));
    QFrame* bar = makeBar({{search_, 100}, tally_, spacer(1), all, differencesOnly_});
    bar->layout()->setSpacing(6);
    all->setChecked(true);
    for (QToolButton* button : {all, differencesOnly_})
        button->setHidden(!otherPicker);
    if (otherPicker)
        bar->layout()->addWidget(otherPicker);
    setLayout(columnLayout({bar, view_}, tight));

    const auto narrow = [this] {
        model_->narrow(search_->text(), differencesOnly_->isChecked());
        arrange();
    };
    connect(search_, &QLineEdit::textChanged, this, narrow);
    connect(differencesOnly_, &QToolButton::toggled, this, narrow);
}

void PropertyView::setColumns(const std::vector<PropertyModel::Column>& columns)
{
    model_->setColumns(columns);
    arrange();
    shareWidth();
}

void PropertyView::focusSearch()
{
    search_->setFocus();
    search_->selectAll();
}

bool PropertyView::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == view_->viewport() && event->type() == QEvent::Resize)
        shareWidth();
    // A view copies one cell by itself, but a value is of little use without its name.
    if (event->type() == QEvent::KeyPress && view_->currentIndex().isValid() &&
        static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy)) {
        QApplication::clipboard()->setText(rowText(view_->currentIndex()));
        return true;
    }
    return QWidget::eventFilter(watched, event);
}

void PropertyView::arrange()
{
    int number = 0;
    for (const PropertyRow& group : model_->shown()) {
        const QModelIndex parent = model_->index(number++, 0);
        view_->expand(parent);
        int row = 0;
        for (const PropertyRow& entry : group.children)
            view_->setExpanded(model_->index(row++, 0, parent), entry.matchesInside);
    }
    tally_->setText(model_->tally());
    nothing_->setVisible(model_->shown().empty());
    if (!search_->text().isEmpty())
        nothing_->setText(tr("No property matches. Try fewer or shorter words."));
    else
        nothing_->setText(differencesOnly_->isChecked() ? tr("The two report the same values.")
                                                        : tr("The driver reported nothing."));
}

void PropertyView::shareWidth()
{
    const int values = model_->columnCount() - 1;
    const int width = view_->viewport()->width();
    const int names = width * (values > 1 ? 52 : 64) / 100;
    view_->setColumnWidth(0, names);
    for (int column = 1; column <= values; ++column)
        view_->setColumnWidth(column, (width - names) / values);
}

} // namespace kernelpad::ui
