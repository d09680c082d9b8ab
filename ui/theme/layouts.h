#pragma once

#include <QBoxLayout>
#include <QWidget>

// Rows and columns, written as lists:
//
//     setLayout(columnLayout({bar, {view, 1}, rowLayout({spacer(), button})}, tight));

namespace kernelpad::ui {

/// One entry of a row or column: a widget, a nested layout, or with neither an empty space. The
/// entries share the spare room in proportion to their `stretch`.
struct LayoutPart {
    // NOLINTBEGIN(google-explicit-constructor): written as `widget` or `{widget, 1}`
    LayoutPart(QWidget* content, int share = 0, Qt::Alignment side = {})
        : widget(content), stretch(share), alignment(side)
    {
    }
    LayoutPart(QLayout* content, int share = 0) : layout(content), stretch(share) {}
    // NOLINTEND(google-explicit-constructor)

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch;
    Qt::Alignment alignment;
};

using LayoutParts = std::initializer_list<LayoutPart>;

/// The room around a layout's entries, and between them.
struct LayoutGaps {
    QMargins margins;
    int spacing = -1; ///< by default that of the enclosing layout, or else the style's
};

inline constexpr LayoutGaps tight{.spacing = 0};

/// An empty space that grows.
LayoutPart spacer(int stretch = 0);

QHBoxLayout* rowLayout(LayoutParts parts, const LayoutGaps& gaps = {});
QVBoxLayout* columnLayout(LayoutParts parts, const LayoutGaps& gaps = {});

/// A plain widget that holds the layout.
QWidget* widgetWith(QLayout* layout);

/// A plain widget with the parts from the top down, and no room around them.
inline QWidget* makeColumn(LayoutParts parts)
{
    return widgetWith(columnLayout(parts, tight));
}

} // namespace kernelpad::ui
