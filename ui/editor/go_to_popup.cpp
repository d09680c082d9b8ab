#include <kernelpad/ui/editor/go_to_popup.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTreeWidget>

namespace kernelpad::ui {

GoToPopup::GoToPopup(std::shared_ptr<const SourceIndex> index, SourcePlace caret, QWidget* parent)
    : QFrame(parent, Qt::Popup), index_(std::move(index)), caret_(std::move(caret)),
      line_(new QLineEdit), rows_(new QTreeWidget)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setProperty("role", "openCell");
    line_->setPlaceholderText(tr("A line's number, or part of a name"));
    line_->setAccessibleName(tr("Go to"));
    line_->installEventFilter(this);
    rows_->setAccessibleName(tr("Outline"));
    rows_->setColumnCount(3);
    rows_->setHeaderHidden(true);
    rows_->setUniformRowHeights(true);
    rows_->setFocusPolicy(Qt::NoFocus);
    rows_->setProperty("role", "rows");
    showAsTable(rows_, 0);
    setLayout(columnLayout({line_, {rows_, 1}}, {.margins = {5, 5, 5, 5}, .spacing = 4}));
    connect(line_, &QLineEdit::textChanged, this, &GoToPopup::list);
    connect(line_, &QLineEdit::returnPressed, this, &GoToPopup::choose);
    connect(rows_, &QTreeWidget::itemClicked, this, &GoToPopup::choose);
    list({});
    line_->setFocus();
}

void GoToPopup::list(const QString& typed)
{
    constexpr std::size_t mostRows = 2'000;
    const std::array kinds{tr("kernel"), tr("function"), tr("type"), tr("macro"), tr("constant")};
    rows_->clear();
    places_.clear();
    const auto add = [this](const QStringList& texts, const SourcePlace& place) {
        auto* row = new QTreeWidgetItem(rows_, texts);
        for (const int column : {1, 2})
            row->setForeground(column, colorsOf(palette()).muted);
        row->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
        places_.push_back(place);
        return row;
    };
    static const QRegularExpression number(R"(^\s*:?(\d{1,9})(?:[:,]\s*(\d{1,9})?)?\s*$)");
    if (const QRegularExpressionMatch place = number.match(typed); place.hasMatch())
        return rows_->setCurrentItem(
            add({tr("Go to line %1").arg(place.captured(1))},
                {caret_.file, place.captured(1).toInt(), place.captured(2).toInt()}));

    std::vector<const SourceSymbol*> symbols = index_ ? index_->outline() : decltype(symbols)();
    std::ranges::stable_partition(
        symbols, [this](const SourceSymbol* symbol) { return symbol->place.file == caret_.file; });
    for (const SourceSymbol* symbol : symbols) {
        const QString name = qt(symbol->name);
        if (!name.contains(typed.trimmed(), Qt::CaseInsensitive) || places_.size() == mostRows)
            continue;
        const bool isHere = symbol->place.file == caret_.file;
        QTreeWidgetItem* row = add({name, kinds.at(static_cast<std::size_t>(symbol->kind)),
                                    (isHere ? "" : qt(symbol->place.file).section('/', -1) + ':') +
                                        QString::number(symbol->place.line)},
                                   symbol->place);
        row->setToolTip(0, plainToolTip(qt(symbol->declaration)));
        QFont bold = font();
        bold.setBold(symbol->kind == SourceSymbol::Kind::Kernel);
        row->setFont(0, bold);
        if (!rows_->currentItem() || name == typed.trimmed() ||
            (typed.isEmpty() && isHere && symbol->place.line <= caret_.line))
            rows_->setCurrentItem(row);
    }
}

void GoToPopup::choose()
{
    const int row = rows_->currentIndex().row();
    if (row < 0)
        return;
    close();
    emit chosen(places_.at(static_cast<std::size_t>(row)));
}

bool GoToPopup::eventFilter(QObject* watched, QEvent* event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp ||
        key == Qt::Key_PageDown)
        return QCoreApplication::sendEvent(rows_, event);
    return QFrame::eventFilter(watched, event);
}

} // namespace kernelpad::ui
