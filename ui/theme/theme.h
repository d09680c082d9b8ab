#pragma once

class QApplication;

namespace kernelpad::ui {

enum class Theme { Light, Dark };

/// Sets the style, palette and style sheet of the whole application.
///
/// The style sheet knows the dynamic property "role": "title", "heading", "muted", "error",
/// "warning" and "success" on a QLabel, "bar" on a QFrame that heads a panel, "tab" on a checkable
/// QToolButton in a row of views, and "primary" on a button.
/// `scale` enlarges all text and icons, for a projector.
void applyTheme(QApplication& application, Theme theme, double scale = 1);

} // namespace kernelpad::ui
