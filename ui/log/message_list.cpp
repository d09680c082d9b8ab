#include <kernelpad/model/source/build_log.h>
#include <kernelpad/ui/log/message_list.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QKeyEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QStyledItemDelegate>

namespace kernelpad::ui {
namespace {

enum Role { FileRole = Qt::UserRole, LineRole, ColumnRole, PlaceRole, DetailRole, SeverityRole };

class MessageDelegate : public QStyledItemDelegate {
public:
    explicit MessageDelegate(MessageList* list) : QStyledItemDelegate(list), list_(list) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const int width = list_->viewport()->width();
        const int text = isHeading(index) ? option.fontMetrics.height()
                                          : heightOf(textOf(index), width - placeWidth(index)) +
                                                heightOf(index.data(DetailRole), width);
        return {width, std::max(text, iconSize) + 2 * padding};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        const Colors colors = colorsOf(option.palette);
        painter->save();
        painter->setOpacity(list_->isDimmed() ? 0.5 : 1);
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, option.palette.highlight());
        else if (isHeading(index) || option.state.testFlag(QStyle::State_MouseOver))
            painter->fillRect(option.rect, tint(colors.muted, 0.1));

        QRect rest = option.rect.adjusted(gap, padding, -gap, -padding);
        const QString text = textOf(index);
        const QString detail = index.data(DetailRole).toString();
        painter->setPen(option.palette.text().color());
        if (isHeading(index)) {
            QFont bold = option.font;
            bold.setBold(true);
            painter->setFont(bold);
            const QString title =
                painter->fontMetrics().elidedText(text, Qt::ElideLeft, rest.width());
            painter->drawText(rest, Qt::AlignVCenter, title);
            rest.setLeft(rest.left() + painter->fontMetrics().horizontalAdvance(title) + gap);
            painter->setFont(codeFont());
            painter->setPen(colors.muted);
            painter->drawText(rest, Qt::AlignVCenter,
                              shortened(detail, painter->fontMetrics(), rest.width()));
        } else {
            severityIcon(static_cast<Severity>(index.data(SeverityRole).toInt()), option.palette)
                .paint(painter, {rest.topLeft(), QSize(iconSize, iconSize)});
            rest.setLeft(rest.left() + iconSize + gap);
            painter->drawText(rest.adjusted(0, 0, -placeWidth(index), 0), Qt::TextWordWrap, text);
            painter->setPen(colors.muted);
            painter->drawText(rest, Qt::AlignRight, placeOf(index));
            rest.setTop(rest.top() + heightOf(text, option.rect.width() - placeWidth(index)));
            painter->drawText(rest, Qt::TextWordWrap, detail);
        }
        painter->restore();
    }

private:
    static constexpr int iconSize = 16;
    static constexpr int padding = 4;
    static constexpr int gap = 8;

    static bool isHeading(const QModelIndex& index) { return !index.data(SeverityRole).isValid(); }

    /// With an id such as (1, 0) kept on one line.
    static QString textOf(const QModelIndex& index)
    {
        static const QRegularExpression withinId(R"((?<=\d,) (?=\d))");
        return index.data().toString().replace(withinId, QChar(QChar::Nbsp));
    }

    QString placeOf(const QModelIndex& index) const
    {
        return list_->fontMetrics().elidedText(index.data(PlaceRole).toString(), Qt::ElideLeft,
                                               list_->width() / 3);
    }

    int placeWidth(const QModelIndex& index) const
    {
        const QString place = placeOf(index);
        return place.isEmpty() ? 0 : list_->fontMetrics().horizontalAdvance(place) + gap;
    }

    int heightOf(const QVariant& text, int rowWidth) const
    {
        const QRect room(0, 0, rowWidth - iconSize - 3 * gap, QWIDGETSIZE_MAX);
        return text.toString().isEmpty()
                   ? 0
                   : list_->fontMetrics()
                         .boundingRect(room, Qt::TextWordWrap, text.toString())
                         .height();
    }

    const MessageList* list_;
};

} // namespace

QColor severityColor(Severity severity, const QPalette& palette)
{
    const Colors colors = colorsOf(palette);
    return std::array{colors.muted, colors.warning, colors.error}.at(
        static_cast<std::size_t>(severity));
}

QIcon severityIcon(Severity severity, const QPalette& palette)
{
    return icon(qt(severityName(severity)), severityColor(severity, palette));
}

MessageList::MessageList(const QString& name)
{
    setAccessibleName(name);
    setItemDelegate(new MessageDelegate(this));
    setFrameShape(NoFrame);
    setResizeMode(Adjust);
    setWordWrap(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListWidget::itemClicked, this, &MessageList::activate);
}

void MessageList::addDiagnostic(const Diagnostic& diagnostic, const QString& detail)
{
    addMessage(diagnostic.severity, qt(diagnostic.message), detail);
    QListWidgetItem* row = item(count() - 1);
    row->setData(FileRole, qt(diagnostic.file));
    row->setData(LineRole, diagnostic.line);
    row->setData(ColumnRole, diagnostic.column);
    if (diagnostic.line > 0)
        row->setData(PlaceRole, qt(diagnostic.file + ':' + std::to_string(diagnostic.line)));
    row->setData(Qt::AccessibleTextRole, qt(formatDiagnostic(diagnostic)));
    row->setToolTip(plainToolTip(qt(formatDiagnostic(diagnostic))));
}

void MessageList::addHeading(const QString& title, const QString& code, const std::string& file,
                             int line)
{
    auto* heading = new QListWidgetItem(title, this);
    heading->setData(DetailRole, code);
    heading->setData(FileRole, qt(file));
    heading->setData(LineRole, line);
}

void MessageList::addMessage(Severity severity, const QString& message, const QString& detail)
{
    const QListWidgetItem* above = item(count() - 1);
    auto* row = new QListWidgetItem(message, this);
    row->setData(DetailRole, detail);
    row->setData(Qt::AccessibleDescriptionRole, detail);
    row->setData(SeverityRole, static_cast<int>(severity));
    for (const Role role : {FileRole, LineRole})
        row->setData(role, above ? above->data(role) : QVariant());
}

void MessageList::setDimmed(bool dimmed)
{
    dimmed_ = dimmed;
    viewport()->update();
}

void MessageList::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        activate(currentItem());
    else
        QListWidget::keyPressEvent(event);
}

void MessageList::activate(const QListWidgetItem* item)
{
    if (!item || item->data(LineRole).toInt() <= 0)
        return;
    emit placeActivated(item->data(FileRole).toString().toStdString(), item->data(LineRole).toInt(),
                        item->data(ColumnRole).toInt());
    emit rowActivated(row(item));
}

} // namespace kernelpad::ui
