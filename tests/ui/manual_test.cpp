#include "support/test.h"
#include "window_driver.h"

#include <kernelpad/ui/help/manual_window.h>

#include <QListWidget>
#include <QScrollBar>
#include <QTextBrowser>

using namespace kernelpad;

class ManualTest : public QObject {
    Q_OBJECT

private slots:
    void helpOpensTheManualAndItsLinksLeadOn()
    {
        test::WindowDriver user;
        user.press(Qt::Key_F1);
        auto* pages = user.window().findChild<QSplitter*>({}, Qt::FindDirectChildrenOnly);
        QVERIFY(pages && pages->isVisible());
        auto* page = pages->findChild<QTextBrowser*>();
        QVERIFY(page->toPlainText().startsWith("A ten-minute tour"));
        QVERIFY(page->document()
                    ->resource(QTextDocument::ImageResource, QUrl("images/tour-wrong.png"))
                    .value<QImage>()
                    .width() > 700);
        emit page->anchorClicked(QUrl("notebook-format.md#limits"));
        QCOMPARE(pages->findChild<QListWidget*>()->currentItem()->text(), "The notebook format");
        QVERIFY(page->verticalScrollBar()->value() > 0);
    }

    void everyPageIsListedAndEveryLinkHasItsTarget()
    {
        ui::ManualWindow manual;
        QVERIFY(!manual.showPage("docs/window.md#no-such-heading"));
        QStringList pages{"README.md"};
        for (const QString& page : QDir(":/manual/docs").entryList({"*.md"}))
            pages << "docs/" + page;
        QCOMPARE(manual.findChild<QListWidget*>()->count(), pages.size());

        const QRegularExpression code("```.*?```|`[^`]*`",
                                      QRegularExpression::DotMatchesEverythingOption);
        const QRegularExpression link(R"(\]\((?!http)(.+?)\))");
        QStringList broken;
        for (const QString& page : pages) {
            QFile file(":/manual/" + page);
            QVERIFY(file.open(QIODevice::ReadOnly));
            for (const QRegularExpressionMatch& match :
                 link.globalMatch(QString(file.readAll()).remove(code))) {
                const QString target =
                    QUrl('/' + page).resolved(match.captured(1)).toString().mid(1);
                if (!(target.endsWith(".png") || target.endsWith(".kpad")
                          ? QFile::exists(":/manual/" + target)
                          : manual.showPage(target)))
                    broken << page + ": " + target;
            }
        }
        QCOMPARE(broken.join('\n'), "");
    }
};

KERNELPAD_TEST(ManualTest)
#include "manual_test.moc"
