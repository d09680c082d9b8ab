#include "support/test.h"

#include <kernelpad/ui/editor/code_view.h>
#include <kernelpad/ui/log/build_log_panel.h>
#include <kernelpad/ui/log/kernel_table.h>
#include <kernelpad/ui/log/message_list.h>
#include <kernelpad/ui/log/output_panel.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QAbstractItemModelTester>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>

using namespace kernelpad;
using namespace kernelpad::ui;

namespace {

BuildSummary failure()
{
    return {.diagnostics = {{Severity::Warning, "", 0, 0, "'X' macro redefined"},
                            {Severity::Error, "k.cl", 4, 32, "use of undeclared identifier 'TILE'"},
                            {Severity::Error, "k.cl", 9, 10, "'util.h' file not found"}},
            .log = "the raw words"};
}

QAbstractButton* visibleButton(const QWidget& panel, const QString& text)
{
    for (QAbstractButton* button : panel.findChildren<QAbstractButton*>())
        if (button->text() == text && button->isVisible())
            return button;
    return nullptr;
}

CodeView* visibleText(const QWidget& panel)
{
    for (CodeView* view : panel.findChildren<CodeView*>())
        if (view->isVisible())
            return view;
    return nullptr;
}

void showSmall(QWidget& panel)
{
    panel.resize(480, 170);
    panel.show();
    QVERIFY(QTest::qWaitForWindowExposed(&panel));
}

} // namespace

class LogPanelsTest : public QObject {
    Q_OBJECT

private slots:
    void theStatusFollowsTheBuild()
    {
        BuildLogPanel panel;
        const QAbstractItemModelTester tester(panel.findChild<MessageList*>()->model());
        panel.setBuilding();
        QCOMPARE(panel.status(), "Building…");
        panel.setResult(failure());
        QCOMPARE(panel.status(), "Build failed, 2 errors");
        panel.setResult({true, 0.084});
        QCOMPARE(panel.status(), "Built in 84.0 ms, no warnings");
        panel.setResult({true, 1.5, {failure().diagnostics[0]}});
        QCOMPARE(panel.status(), "Built in 1.50 s, 1 warning");
    }

    void aClickOrEnterGoesToThePlace()
    {
        BuildLogPanel panel;
        std::vector<int> lines;
        connect(&panel, &BuildLogPanel::placeActivated, this,
                [&](const std::string&, int line) { lines.push_back(line); });
        panel.setResult(failure());
        showSmall(panel);
        auto* list = panel.findChild<MessageList*>();
        for (const int row : {0, 1})
            QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                              list->visualRect(list->model()->index(row, 0)).center());
        QTest::keyClick(list, Qt::Key_Down);
        QTest::keyClick(list, Qt::Key_Return);
        QCOMPARE(lines, (std::vector{4, 9}));
    }

    void longMessagesWrap()
    {
        BuildLogPanel panel;
        panel.setResult(
            {.diagnostics = {{.message = "short"},
                             {.message = QByteArray("long ").repeated(40).toStdString()}}});
        showSmall(panel);
        const auto* list = panel.findChild<MessageList*>();
        const auto rect = [&](int row) { return list->visualRect(list->model()->index(row, 0)); };
        QVERIFY(rect(1).height() > rect(0).height() * 3 / 2);
        QVERIFY(rect(1).width() <= list->viewport()->width());
        QCOMPARE(panel.size(), QSize(480, 170));
    }

    void theFixesAreForTheChosenMessage()
    {
        BuildLogPanel panel;
        std::string asked;
        connect(&panel, &BuildLogPanel::defineRequested, this,
                [&](const std::string& name) { asked += "define " + name; });
        connect(&panel, &BuildLogPanel::addFileRequested, this,
                [&](const std::string& name) { asked += ", add " + name; });
        panel.setResult(failure());
        showSmall(panel);
        QTest::mouseClick(visibleButton(panel, "Define TILE…"), Qt::LeftButton);
        auto* list = panel.findChild<MessageList*>();
        list->setCurrentIndex(list->model()->index(2, 0));
        QVERIFY(!visibleButton(panel, "Define TILE…"));
        QTest::mouseClick(visibleButton(panel, "Add file…"), Qt::LeftButton);
        QCOMPARE(asked, "define TILE, add util.h");
        panel.setResult({.diagnostics = {{.message = "expected ';'"}}});
        QVERIFY(!visibleButton(panel, "Add file…"));
    }

    void theRawLogIsOneClickAwayAndStaysOpen()
    {
        BuildLogPanel panel;
        panel.setResult(failure());
        showSmall(panel);
        QTest::mouseClick(visibleButton(panel, "Raw log"), Qt::LeftButton);
        QCOMPARE(std::string(visibleText(panel)->contents()), "the raw words");
        panel.setResult({.succeeded = true, .log = "newer"});
        QCOMPARE(std::string(visibleText(panel)->contents()), "newer");
    }

    void aGoodBuildShowsWhatItsKernelsUse()
    {
        BuildLogPanel panel;
        BuildSummary build{
            .succeeded = true,
            .kernels = {{.name = "k", .maxWorkGroupSize = 1024, .localMemory = 2048}}};
        panel.setResult(build);
        showSmall(panel);
        const auto* table = panel.findChild<KernelTable*>();
        QVERIFY(table->isVisible() && table->isColumnHidden(5));
        QCOMPARE(table->topLevelItem(0)->text(2), "2.00 KiB");

        build.kernels[0].registers = 32;
        panel.setResult(build);
        QVERIFY(!table->isColumnHidden(5));
        QCOMPARE(table->topLevelItem(0)->text(5), "32");
    }

    void outputArrivesInPiecesApartFromTheDrivers()
    {
        OutputPanel panel;
        showSmall(panel);
        const auto* hint = panel.findChild<QLabel*>("hint");
        QVERIFY(hint->isVisible() && !visibleButton(panel, "Driver"));
        panel.appendOutput("gr\xC3");
        panel.appendDriverMessages("1 warning generated.\n");
        panel.appendOutput("\xB6\xC3\x9F"
                           "e\n");
        QCOMPARE(visibleText(panel)->text(), "größe\n");
        visibleButton(panel, "Driver")->click();
        QCOMPARE(visibleText(panel)->text(), "1 warning generated.\n");
        panel.clear();
        QVERIFY(hint->isVisible() && panel.output().empty() && panel.driverMessages().empty());
    }

    void outputIsFollowedUntilTheReaderScrollsUp()
    {
        OutputPanel panel;
        showSmall(panel);
        const std::string lines = QByteArray("item\n").repeated(100).toStdString();
        for (int i = 0; i < 2; ++i) {
            panel.appendOutput(lines);
            QCoreApplication::processEvents();
        }
        QVERIFY(visibleText(panel)->firstVisibleLine() > 180);
        visibleText(panel)->verticalScrollBar()->setValue(5);
        panel.appendOutput(lines);
        QCOMPARE(visibleText(panel)->firstVisibleLine(), 5);
    }

    void aLongLineOfNumbersWrapsAndNoNumberIsCut()
    {
        OutputPanel panel;
        std::string numbers;
        for (int i = 0; i < 1000; ++i)
            numbers += std::to_string(i) + ' ';
        panel.appendOutput(numbers);
        QCOMPARE(qt(panel.output()).count('\n'), 1);
        QCOMPARE(qt(panel.output()).simplified(), qt(numbers).simplified());
        for (const CodeView* view : panel.findChildren<CodeView*>())
            QCOMPARE(view->wrapMode() == CodeView::WrapWord, view->length() > 0);
    }

    void aFloodIsCappedCountedAndBrokenIntoLines()
    {
        OutputPanel panel;
        showSmall(panel);
        panel.appendOutput(std::string(2 * OutputPanel::maxBytes, 'x'));
        panel.addDropped(OutputPanel::maxBytes);
        QCOMPARE(static_cast<std::size_t>(std::ranges::count(panel.output(), 'x')),
                 OutputPanel::maxBytes);
        QVERIFY(visibleText(panel)->lines() > 500);
        QCOMPARE(panel.findChild<QLabel*>("dropped")->text(),
                 "Showing the first 1.00 MiB; 2.00 MiB more was dropped.");
    }
};

KERNELPAD_TEST(LogPanelsTest)
#include "log_panels_test.moc"
