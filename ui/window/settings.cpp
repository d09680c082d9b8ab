#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/window/settings.h>

#include <QGuiApplication>

namespace kernelpad::ui {
namespace {

constexpr int settingsFormat = 1;

/// The settings of a later format are left to the Kernelpad that wrote them.
QString baseName()
{
    const QSettings usual(QSettings::IniFormat, QSettings::UserScope, "kernelpad", "kernelpad");
    return usual.value("format").toInt() > settingsFormat
               ? QString("kernelpad-%1").arg(settingsFormat)
               : "kernelpad";
}

} // namespace

Settings::Settings()
    : QSettings(QSettings::IniFormat, QSettings::UserScope, "kernelpad", baseName())
{
    if (!contains("format"))
        setValue("format", settingsFormat);
}

void Settings::addRecentFile(const QString& file)
{
    constexpr qsizetype kept = 10;
    QStringList files = recentFiles();
    files.removeAll(file);
    files.prepend(file);
    setValue("recent", files.mid(0, kept));
}

Theme Settings::theme() const
{
    const bool dark =
        contains("theme") ? value("theme") == "dark" : colorsOf(QGuiApplication::palette()).dark;
    return dark ? Theme::Dark : Theme::Light;
}

} // namespace kernelpad::ui
