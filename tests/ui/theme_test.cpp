#include "support/test.h"

#include <kernelpad/ui/theme/colors.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QLabel>

using namespace kernelpad::ui;

class ThemeTest : public QObject {
    Q_OBJECT

private slots:
    void openWidgetsAndIconsFollowTheTheme()
    {
        QLabel label("text");
        label.show();
        const QIcon stop = icon("stop");
        for (const Theme theme : {Theme::Light, Theme::Dark, Theme::Light}) {
            applyTheme(*qApp, theme);
            QTRY_COMPARE(colorsOf(label.palette()).dark, theme == Theme::Dark);
            QCOMPARE(stop.pixmap(16).toImage().pixelColor(8, 8), label.palette().text().color());
        }
    }
};

KERNELPAD_TEST(ThemeTest)
#include "theme_test.moc"
