#include "support/test.h"
#include "window_driver.h"

#include <kernelpad/io/files.h>
#include <kernelpad/model/devices/device_summary.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/ui/cells/cell_widget.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/cells/field_editor.h>
#include <kernelpad/ui/devices/device_picker.h>
#include <kernelpad/ui/document/recovery.h>
#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/log/kernel_table.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QApplication>
#include <QDir>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTextDocumentFragment>
#include <QToolButton>
#include <QToolTip>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto mathsHeader = "#pragma once\r\n"
                             "typedef float real;\r\n"
                             "typedef struct { real mass; } Body;\r\n"
                             "#define HALF(x) ((x) / 2)\r\n"
                             "// Twice as <b>much</b>, für alle.\r\n"
                             "real twice(real x) { return 2 * x; }\r\n";

/// Its kernel starts on line 52.
const std::string longSource = "#include \"lib/maths.h\"\n" + std::string(50, '\n') +
                               "__kernel void scale(__global real *a)\n"
                               "{\n"
                               "    int i = get_global_id(0);\n"
                               "#if FAST\n"
                               "    a[i] = twice(native_sin(a[i]));\n"
                               "#else\n"
                               "    /* ü */ Body body = {a[i]};\n"
                               "    { float4 i = twice(body.mass); a[0] = HALF(sin(i).x); }\n"
                               "#endif\n"
                               "}\n";

ui::EditorPanel& editorsOf(WindowDriver& driver)
{
    return driver.window().page().editor();
}

std::string caretOf(WindowDriver& driver)
{
    const SourcePlace place = driver.editor().placeAt(driver.editor().selectedRange().end);
    return fmt::format("{}:{}:{}", place.file, place.line, place.column);
}

long startOf(WindowDriver& driver, std::string_view text)
{
    return driver.editor().findAll(text, true, false).front().begin;
}

/// The tool tip, as plain text.
std::string hoverOver(WindowDriver& driver, std::string_view text)
{
    ui::KernelEditor& editor = driver.editor();
    const long at = startOf(driver, text);
    editor.selectRange({at, at});
    const QPoint point(
        static_cast<int>(editor.send(ui::CodeView::SCI_POINTXFROMPOSITION, 0, at)) + 2,
        static_cast<int>(editor.send(ui::CodeView::SCI_POINTYFROMPOSITION, 0, at)) + 5);
    QHelpEvent event(QEvent::ToolTip, point, editor.viewport()->mapToGlobal(point));
    QCoreApplication::sendEvent(editor.viewport(), &event);
    return QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText().toStdString();
}

void goBy(WindowDriver& driver, const QString& typed)
{
    driver.press(Qt::CTRL | Qt::Key_G);
    auto* line = QApplication::activePopupWidget()->findChild<QLineEdit*>();
    QTest::keyClicks(line, typed);
    QTest::keyClick(line, Qt::Key_Return);
}

std::string noteBelow(WindowDriver& driver, std::string_view text)
{
    const int line = driver.editor().placeAt(startOf(driver, text)).line;
    // QScintilla's own annotation() returns stray bytes in version 2.14.1.
    constexpr unsigned getText = ui::CodeView::SCI_ANNOTATIONGETTEXT;
    QByteArray note(driver.editor().send(getText, line - 1), '\0');
    driver.editor().SendScintilla(getText, static_cast<unsigned long>(line - 1),
                                  static_cast<void*>(note.data()));
    return note.simplified().toStdString();
}

} // namespace

/// Finding one's way in the window: the editor on real files, the notebook as text, and its looks.
class NavigationTest : public QObject {
    Q_OBJECT

    Folder folder_;

    std::filesystem::path longNotebook() const
    {
        folder_.put("lib/maths.h", mathsHeader);
        folder_.put("k.cl", longSource);
        return folder_.put("k.kpad",
                           "format = 1\nparams.fast = 0\narrays.a = { shape = 1, init = '1' }\n"
                           "program = { files = 'k.cl', defines = { FAST = 'fast' } }\n"
                           "steps = { kernel = 'scale', global = 1 }");
    }

private slots:
    void initTestCase() { ui::applyTheme(*qApp, ui::Theme::Light); }

    void namesLeadToTheirDefinitionsAndTellTheirTypes()
    {
        WindowDriver driver(longNotebook());
        QTRY_COMPARE_WITH_TIMEOUT(caretOf(driver), "k.cl:52:1", patience);
        const auto definitionOf = [&](std::string_view text) {
            driver.editor().selectRange({startOf(driver, text), startOf(driver, text)});
            const std::string from = caretOf(driver);
            driver.press(Qt::Key_F2);
            const std::string found = caretOf(driver);
            driver.press(Qt::SHIFT | Qt::Key_F2);
            return caretOf(driver) == from ? found : "no way back";
        };
        QCOMPARE(definitionOf("twice(body"), "lib/maths.h:6:6");
        QCOMPARE(definitionOf("twice(native"), "lib/maths.h:6:6");
        QCOMPARE(definitionOf("mass"), "lib/maths.h:3:23");
        QCOMPARE(definitionOf("HALF"), "lib/maths.h:4:9");
        QCOMPARE(definitionOf("i]};"), "k.cl:54:9");
        QCOMPARE(definitionOf("i).x"), "k.cl:59:14");
        QCOMPARE(definitionOf("body.mass"), "k.cl:58:18");
        QCOMPARE(definitionOf("include"), "lib/maths.h:1:1");

        QCOMPARE(hoverOver(driver, "a[0]"), "__global real *a\nits type is __global float *");
        QCOMPARE(hoverOver(driver, "twice(body"),
                 "real twice(real x)\nTwice as <b>much</b>, für alle.");
        QCOMPARE(hoverOver(driver, "HALF"), "#define HALF(x) ((x) / 2)");
        VERIFY_CONTAINS(hoverOver(driver, "sin(i)"), "Sine");
        VERIFY_CONTAINS(hoverOver(driver, "float4"), "4 32-bit floats, in 16 bytes");
        VERIFY_CONTAINS(hoverOver(driver, "__global"), "main memory");

        // A program that doesn't build still has its names, also those of its headers.
        driver.retype("a[0] =", "int fresh = oops; twi");
        QTRY_VERIFY_WITH_TIMEOUT(driver.editor().symbolAt(startOf(driver, "fresh")), patience);
        QTest::keyClicks(&driver.editor(), "c\t");
        VERIFY_CONTAINS(driver.editor().bytes(), "oops; twice ");
    }

    void theOutlineALineNumberAndTheBuildLogLeadToTheirPlaces()
    {
        WindowDriver driver(longNotebook());
        QTRY_COMPARE_WITH_TIMEOUT(caretOf(driver), "k.cl:52:1", patience);
        QCOMPARE(driver.window().findChild<QToolButton*>("outline")->text(), "scale");
        goBy(driver, "58:13");
        QCOMPARE(caretOf(driver), "k.cl:58:13");
        goBy(driver, "WIC");
        QCOMPARE(caretOf(driver), "lib/maths.h:6:6");

        QVERIFY(driver.settle());
        QVERIFY(driver.click("Kernels")); // some drivers have a warning to show first
        auto* kernels = driver.window().findChild<ui::KernelTable*>();
        QTest::mouseClick(kernels->viewport(), Qt::LeftButton, {},
                          kernels->visualItemRect(kernels->topLevelItem(0)).center());
        QCOMPARE(caretOf(driver), "k.cl:52:15");
    }

    void skippedBlocksAreGreyAndBlocksFold()
    {
        WindowDriver driver(longNotebook());
        const auto greyLines = [&] {
            std::vector<int> lines;
            for (int line = 52; line <= 61; ++line)
                if (driver.editor().marks().isDimmed(line, ui::DiagnosticMarks::Dimming::Skipped))
                    lines.push_back(line);
            return lines;
        };
        QVERIFY(driver.settle());
        QCOMPARE(greyLines(), std::vector{56});
        driver.fill({Place::Section::Params, {0}, "value"}, "1");
        QVERIFY(driver.settle());
        QCOMPARE(greyLines(), (std::vector{58, 59}));
        driver.retype("#endif", " ");
        QVERIFY(driver.settle());
        QCOMPARE(greyLines(), std::vector<int>());
        driver.press(QKeySequence::Undo);

        const auto isVisible = [&](int line) {
            return driver.editor().send(ui::CodeView::SCI_GETLINEVISIBLE, line - 1) != 0;
        };
        goBy(driver, "52");
        driver.press(Qt::CTRL | Qt::Key_F2);
        QVERIFY(isVisible(53) && !isVisible(54) && !isVisible(59));
        goBy(driver, "59");
        QVERIFY(isVisible(59));
        driver.press(Qt::CTRL | Qt::SHIFT | Qt::Key_F2);
        QVERIFY(!isVisible(54) && isVisible(driver.editor().caretLine()));
    }

    void theTextAndTheCellsStayInStep()
    {
        const std::string typed = "# mine\n" + loadExample("hello").text;
        WindowDriver driver(folder_.put("a.kpad", typed));
        driver.press(Qt::CTRL | Qt::Key_T);
        QTRY_COMPARE(driver.editor().bytes(), typed);
        driver.retype("n = 50000", "n   =   8");
        QCOMPARE(driver.notebook().params.front().value, "8");
        driver.press(QKeySequence::Save);
        VERIFY_CONTAINS(folder_.read("a.kpad"), "n   =   8");
        driver.fill({Place::Section::Params, {0}, "value"}, "16");
        VERIFY_CONTAINS(driver.editor().bytes(), "\nn = 16\n");
        VERIFY_CONTAINS(driver.editor().bytes(), "# mine");

        driver.retype("a.size\"", "a.sise\"");
        driver.retype("2 * a[i]", "2 * b[i]");
        QVERIFY(driver.settle());
        VERIFY_CONTAINS(noteBelow(driver, "2 * b[i]"), "undeclared identifier 'b'");
        VERIFY_CONTAINS(editorsOf(driver).editorOf(inlineSourceName)->bytes(), "2 * b[i]");
        driver.retype("2 * b[i]", "2 * a[i]");
        QVERIFY(driver.settle());
        VERIFY_CONTAINS(noteBelow(driver, "a.sise"), "There is no 'a.sise'");
        QCOMPARE(noteBelow(driver, "2 * a[i]"), "");
    }

    void aTextThatCantBeReadIsKeptAndNeverTakenForTheNotebook()
    {
        WindowDriver driver(folder_.put("a.kpad", loadExample("hello").text));
        QVERIFY(driver.run() && driver.settle());
        driver.press(Qt::CTRL | Qt::Key_T);
        QTRY_VERIFY(driver.editor().bytes().starts_with("format"));
        driver.retype("dtype", "dtpye");
        VERIFY_CONTAINS(noteBelow(driver, "dtpye"), "The nearest is 'dtype'");
        QCOMPARE(driver.verdict(), "The notebook's text has an error");
        driver.press(QKeySequence::Save);
        VERIFY_CONTAINS(driver.shown(), "Nothing was saved");
        QVERIFY(driver.window().isWindowModified());

        ui::Document restored;
        {
            ui::Recovery writer(driver.window().document());
            writer.flush();
            const QDir copies(qtPath(io::userDataFolder() / "recovery"));
            QTRY_VERIFY(!copies.entryList({"*.json"}).isEmpty());
            QVERIFY(QFile::copy(
                copies.entryInfoList({"*.json"}, QDir::Files, QDir::Time).front().filePath(),
                qtPath(folder_ / "copy.json")));
        }
        ui::Recovery(restored).restore(qtPath(folder_ / "copy.json"));
        VERIFY_CONTAINS(restored.text(), "dtpye");

        driver.press(QKeySequence::Undo);
        QCOMPARE(driver.editor().bytes(), loadExample("hello").text);
        QCOMPARE(driver.verdict(), "1 of 1 checks hold");
    }

    void cellsGiveLongValuesRoomAndFoldTheirDefaults()
    {
        WindowDriver driver(folder_.put("a.kpad", loadExample("heat").text));
        QVERIFY(driver.settle());
        ui::CellsPanel& cells = driver.window().page().cells();
        const Place check{Place::Section::Checks, {0}, "equals"};
        cells.reveal(check, true);
        auto* formula = qobject_cast<QPlainTextEdit*>(driver.window().focusWidget());
        QVERIFY(formula);
        QTRY_VERIFY(formula->height() > 5 * formula->fontMetrics().height());
        formula->moveCursor(QTextCursor::End);
        QTest::keyClicks(formula, " + 0\r");
        QVERIFY(driver.notebook().checks.front().equals.ends_with(", 0) + 0"));

        const Place step = stepPlace({1, 0});
        cells.reveal(step);
        const ui::CellWidget& cell = *cells.cell(step);
        QVERIFY(!cell.field("args.reach")->isHidden() && cell.field("args.rate")->isHidden());
        QVERIFY(driver.click("More: Local size, heat"));
        QVERIFY(!cell.field("args.rate")->isHidden());
    }

    void theFirstSightHasPlainNamesAndNoEmptyFigures()
    {
        WindowDriver driver;
        QVERIFY(driver.settle());
        const QString name = driver.window().findChild<ui::DevicePicker*>()->currentText();
        const bool isPocl = !measuresPrivateMemory(*driver.window().session().device());
        QVERIFY2(!isPocl || name.endsWith(" (CPU)"), qPrintable(name));
        QCOMPARE(driver.window().findChild<ui::KernelTable*>()->isColumnHidden(1), isPocl);

        for (const auto& [raw, title] :
             {std::pair("pthread-haswell-AMD EPYC 7763 64-Core Processor", "AMD EPYC 7763 (CPU)"),
              {"cpu-skylake-avx512-Intel(R) Xeon(R) Platinum 8481C CPU @ 2.70GHz",
               "Intel Xeon Platinum 8481C (CPU)"},
              {"cpu-haswell-13th Gen Intel(R) Core(TM) i7-1355U",
               "13th Gen Intel Core i7-1355U (CPU)"},
              {"basic-znver3-AMD Ryzen 7 5700U with Radeon Graphics",
               "AMD Ryzen 7 5700U (one core)"},
              {"pthread-cortex-a72", "cortex-a72 (CPU)"},
              {"llvmpipe (LLVM 19.1.7, 256 bits)", "llvmpipe"},
              {"NVIDIA H100 80GB HBM3", "NVIDIA H100 80GB HBM3"},
              {"pthread-", "pthread-"}})
            QCOMPARE(deviceTitle(raw), title);
    }

    void presentationModeEnlargesEverythingAndGoesBack()
    {
        WindowDriver driver;
        const auto sizes = [&] {
            QTest::qWait(150);
            const QWidget* header = driver.window().findChild<QWidget*>("header");
            return std::vector{
                driver.editor().textHeight(0), header->sizeHint().height(),
                driver.window().findChild<QToolButton*>("runButton")->iconSize().height(),
                driver.window().findChild<QLineEdit*>("ask")->fontMetrics().height()};
        };
        const std::vector usual = sizes();
        driver.press(Qt::CTRL | Qt::SHIFT | Qt::Key_P);
        const std::vector large = sizes();
        for (std::size_t i = 0; i < usual.size(); ++i)
            QVERIFY2(large[i] > usual[i] * 1.1, std::to_string(i).c_str());
        for (const QWidget* widget : driver.window().findChildren<QWidget*>())
            QVERIFY2(!widget->isVisible() || widget->fontMetrics().height() > usual.back(),
                     widget->metaObject()->className());
        driver.press(Qt::CTRL | Qt::SHIFT | Qt::Key_P);
        QCOMPARE(sizes(), usual);
    }
};

KERNELPAD_TEST(NavigationTest)
#include "navigation_test.moc"
