#pragma once

#include <kernelpad/ui/theme/theme.h>

#include <QSettings>

namespace kernelpad::ui {

/// What the window remembers between starts, in kernelpad/kernelpad.ini of the user's settings.
class Settings : public QSettings {
public:
    Settings();

    /// Newest first.
    QStringList recentFiles() const { return value("recent").toStringList(); }
    void addRecentFile(const QString& file);

    /// The chosen theme or, until the user chooses one, the desktop's.
    Theme theme() const;
    void setTheme(Theme theme) { setValue("theme", theme == Theme::Dark ? "dark" : "light"); }
};

} // namespace kernelpad::ui
