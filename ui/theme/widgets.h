#pragma once

#include <kernelpad/ui/theme/layouts.h>

#include <QFont>
#include <QIcon>
#include <QString>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

class QAbstractItemView;
class QAction;
class QFontMetrics;
class QFrame;
class QKeySequence;
class QLabel;
class QMenu;
class QToolButton;
class QTreeView;

// Small pieces that every panel is made of.

namespace kernelpad::ui {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QStringList toList(const std::vector<std::string>& texts);

/// resources/icons/NAME.svg in `color`; by default in the theme's text colour, following it.
QIcon icon(const QString& name, const QColor& color = {});

QFont codeFont();

/// The text, cut at its end to fit `width`. A number never loses its exponent or a digit before its
/// point, as it would then read as another: it is rounded, or else left out whole.
QString shortened(const QString& text, const QFontMetrics& metrics, int width);

/// Makes the view cut the text of its cells with `shortened`.
void shortenCellsOf(QAbstractItemView* view);

/// Makes the view a frameless table. One column takes the spare width; the others fit their text.
void showAsTable(QTreeView* view, int stretchedColumn);

/// Sets the "role" that the style sheet looks at (see applyTheme).
void setRole(QWidget* widget, const char* role);

/// A label that shows its text as it is, never as markup, so it is safe for users' text.
QLabel* makeLabel(const QString& text = {}, const char* role = "");
/// The same, but it wraps.
QLabel* makeWrappedLabel(const QString& text = {}, const char* role = "");

/// Sets the label's text and role, and hides the label if the text is empty.
void showOrHide(QLabel* label, const QString& text, const char* role);

/// An icon button whose `description` is its tool tip and accessible name.
QToolButton* makeIconButton(const QString& iconName, const QString& description);

/// A button that shows the action and triggers it.
QToolButton* makeActionButton(QAction* action);

/// An icon button that opens its `menu()`. If there is a `fill`, it is called before each opening.
QToolButton* makeMenuButton(const QString& iconName, const QString& description,
                            const std::function<void(QMenu*)>& fill = {});

/// A frame that holds the layout, and is drawn as the style sheet says for `role`.
QFrame* makeFrame(const char* role, QLayout* layout);

/// The strip at the top of a panel. Its layout is a QHBoxLayout.
QFrame* makeBar(LayoutParts parts = {});

/// Users' text made safe for a menu, tab or button, where & would mark a shortcut.
QString plainCaption(QString text);

/// Users' text made safe for a tool tip, which would otherwise read it as markup.
QString plainToolTip(const QString& text);

/// "Run (F5)", for a tool tip. Without a key it is the text alone.
QString withKey(const QString& text, const QKeySequence& key);

/// Keeps a line from breaking inside "n = 4".
QString withUnbrokenEquals(QString text);

} // namespace kernelpad::ui
