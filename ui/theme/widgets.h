#pragma once

#include <QFont>
#include <QIcon>
#include <QString>

#include <string>
#include <string_view>

class QAbstractItemView;
class QFontMetrics;
class QFrame;
class QLabel;
class QToolButton;
class QWidget;

// Small pieces that every panel is made of.

namespace kernelpad::ui {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// resources/icons/NAME.svg in `color`; by default in the theme's text colour, following it.
QIcon icon(const QString& name, const QColor& color = {});

QFont codeFont();

/// The text, cut at its end to fit `width`. A number never loses its exponent or a digit before its
/// point, as it would then read as another: it is rounded, or else left out whole.
QString shortened(const QString& text, const QFontMetrics& metrics, int width);

/// Makes the view cut the text of its cells with `shortened`.
void shortenCellsOf(QAbstractItemView* view);

/// Sets the "role" that the style sheet looks at (see applyTheme).
void setRole(QWidget* widget, const char* role);

/// A label that shows its text as it is, never as markup, so it is safe for users' text.
QLabel* makeLabel(const QString& text = {}, const char* role = "");

/// An icon button whose `description` is its tool tip and accessible name.
QToolButton* makeIconButton(const QString& iconName, const QString& description);

/// The strip at the top of a panel, with an empty QHBoxLayout.
QFrame* makeBar();

/// Users' text made safe for a tool tip, which would otherwise read it as markup.
QString plainToolTip(const QString& text);

} // namespace kernelpad::ui
