#pragma once

#include <QStyledItemDelegate>

class QAbstractItemModel;
class QTreeView;

namespace kernelpad::ui {

/// What the device browser's models offer beyond Qt's own roles.
enum DeviceItemRole {
    DetailRole = Qt::UserRole, ///< a second line, in a quieter colour
    BadgeRole,                 ///< a word or two, set off at the end of the first line
    HeadingRole,               ///< true for a row that heads others
    AlertRole,                 ///< true for something that doesn't work
    MarkedRole,                ///< true for a cell that differs from its neighbour
    KeyRole,                   ///< tells rows apart, also across a refresh
};

/// Draws an item's text with its icon, detail and badge.
class TwoLineDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

/// A frameless, read-only view of `model` that draws with this delegate.
QTreeView* makeTwoLineView(QAbstractItemModel* model, const QString& accessibleName);

} // namespace kernelpad::ui
