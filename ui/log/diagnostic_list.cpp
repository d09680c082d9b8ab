#include <kernelpad/model/build_log.h>
#include <kernelpad/ui/log/diagnostic_list.h>
#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace kernelpad::ui {
namespace {

class DiagnosticDelegate : public QStyledItemDelegate {
public:
    explicit DiagnosticDelegate(QListView* list) : QStyledItemDelegate(list), list_(list) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect row(0, 0, list_->viewport()->width(), QWIDGETSIZE_MAX);
        const QRect text = option.fontMetrics.boundingRect(
            messageRect(row, index), Qt::TextWordWrap, index.data().toString());
        return {row.width(), std::max(text.height(), iconSize) + 2 * padding};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        const Colors colors = colorsOf(option.palette);
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected))
            painter->fillRect(option.rect, option.palette.highlight());
        else if (option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus))
            painter->fillRect(option.rect, tint(colors.muted, 0.1));

        const QRect inner = option.rect.adjusted(gap, padding, -gap, -padding);
        index.data(Qt::DecorationRole)
            .value<QIcon>()
            .paint(painter, {inner.topLeft(), QSize(iconSize, iconSize)});
        painter->setPen(option.palette.text().color());
        painter->drawText(messageRect(option.rect, index), Qt::TextWordWrap,
                          index.data().toString());
        painter->setPen(colors.muted);
        painter->drawText(inner, Qt::AlignRight, placeOf(index));
        painter->restore();
    }

private:
    static constexpr int iconSize = 16;
    static constexpr int padding = 4;
    static constexpr int gap = 8;

    QString placeOf(const QModelIndex& index) const
    {
        return list_->fontMetrics().elidedText(index.data(DiagnosticModel::placeRole).toString(),
                                               Qt::ElideLeft, list_->width() / 3);
    }

    QRect messageRect(const QRect& row, const QModelIndex& index) const
    {
        const int place = list_->fontMetrics().horizontalAdvance(placeOf(index));
        return row.adjusted(iconSize + 2 * gap, padding, -place - 2 * gap, -padding);
    }

    const QListView* list_;
};

} // namespace

QIcon severityIcon(Severity severity, const QPalette& palette)
{
    const Colors colors = colorsOf(palette);
    const std::array tones{colors.muted, colors.warning, colors.error};
    return icon(qt(severityName(severity)), tones.at(static_cast<std::size_t>(severity)));
}

void DiagnosticModel::setDiagnostics(std::vector<Diagnostic> diagnostics)
{
    beginResetModel();
    diagnostics_ = std::move(diagnostics);
    endResetModel();
}

int DiagnosticModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(diagnostics_.size());
}

QVariant DiagnosticModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Diagnostic& diagnostic = diagnostics_.at(static_cast<std::size_t>(index.row()));
    switch (role) {
    case Qt::DisplayRole:
        return qt(diagnostic.message);
    case Qt::DecorationRole:
        return severityIcon(diagnostic.severity, QApplication::palette());
    case Qt::ToolTipRole:
        return plainToolTip(qt(formatDiagnostic(diagnostic)));
    case Qt::AccessibleTextRole:
        return qt(formatDiagnostic(diagnostic));
    case placeRole:
        return diagnostic.line > 0 ? qt(diagnostic.file + ":" + std::to_string(diagnostic.line))
                                   : QString();
    default:
        return {};
    }
}

DiagnosticList::DiagnosticList(QWidget* parent)
    : QListView(parent), model_(new DiagnosticModel(this))
{
    setAccessibleName(tr("Compiler messages"));
    setModel(model_);
    setItemDelegate(new DiagnosticDelegate(this));
    setFrameShape(NoFrame);
    setResizeMode(Adjust);
    setWordWrap(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(this, &QListView::clicked, this, &DiagnosticList::activate);
}

void DiagnosticList::setDiagnostics(std::vector<Diagnostic> diagnostics)
{
    if (diagnostics != model_->diagnostics())
        model_->setDiagnostics(std::move(diagnostics));
}

void DiagnosticList::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        activate(currentIndex());
    else
        QListView::keyPressEvent(event);
}

void DiagnosticList::activate(const QModelIndex& index)
{
    if (!index.isValid())
        return;
    // A copy, since a slot may replace the list.
    const Diagnostic diagnostic = diagnostics().at(static_cast<std::size_t>(index.row()));
    if (diagnostic.line > 0)
        emit placeActivated(diagnostic.file, diagnostic.line, diagnostic.column);
}

} // namespace kernelpad::ui
