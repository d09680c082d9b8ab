#include "support/test.h"
#include "window_driver.h"

#include <kernelpad/io/files.h>
#include <kernelpad/ui/editor/kernel_editor.h>

#include <QListWidget>
#include <QRegularExpression>
#include <QTextBrowser>

using namespace kernelpad;
using namespace kernelpad::test;

class TourTest : public QObject {
    Q_OBJECT

private slots:
    /// The code that is typed comes from the page itself.
    void eachStepOfTheTourDoesWhatThePageSays()
    {
        QStringList code;
        const QRegularExpression block("```c\n([^`]*)\n```");
        for (const QRegularExpressionMatch& match :
             block.globalMatch(QString::fromStdString(io::readResource(":/manual/docs/tour.md"))))
            code << match.captured(1);
        QCOMPARE(code.size(), 3);

        WindowDriver user;
        const auto shows = [&](const char* text) {
            for (const auto* list : user.window().findChildren<QListWidget*>())
                if (list->isVisible() && !list->findItems(text, Qt::MatchContains).isEmpty())
                    return true;
            return user.shown().find(text) != std::string::npos;
        };
        const auto comesToShow = [&](const char* text) {
            return QTest::qWaitFor([&] { return shows(text); }, patience);
        };
        user.press(Qt::Key_F1);
        auto* manual = user.window().findChild<QSplitter*>({}, Qt::FindDirectChildrenOnly);
        emit manual->findChild<QTextBrowser*>()->anchorClicked(QUrl("tour.kpad"));
        manual->close();
        QVERIFY(user.settle() && user.run() && user.settle());
        QCOMPARE(user.verdict(), "0 of 1 checks hold");
        user.press(Qt::SHIFT | Qt::Key_F4);
        QVERIFY(comesToShow("Work-item (0, 1), after line 8"));

        user.retype("float value = src[y * height + x];", code[0]);
        QVERIFY(user.run() && user.settle());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
        user.press(Qt::CTRL | Qt::Key_B);
        user.press(Qt::CTRL | Qt::Key_F7);
        QVERIFY(comesToShow("Writing dest is uncoalesced") && comesToShow("GPU time 17."));
        user.press(Qt::CTRL | Qt::Key_F7);

        const std::string source = user.notebook().program.source;
        const std::size_t start = source.find("int x");
        user.retype(source.substr(start, source.rfind("\n}") - start), code[1].replace('\n', ' '));
        QVERIFY(user.run() && user.settle());
        QVERIFY(comesToShow("with no barrier between"));

        user.retype("dest[(left", code[2] + "dest[(left");
        QVERIFY(user.run() && user.settle());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
        QVERIFY(comesToShow("the baseline"));
        user.press(Qt::CTRL | Qt::Key_F7);
        QVERIFY(comesToShow("GPU time 6."));
        QVERIFY(!shows("uncoalesced"));
    }
};

KERNELPAD_TEST(TourTest)
#include "tour_test.moc"
