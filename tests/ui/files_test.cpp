#include "support/test.h"
#include "ui/window_driver.h"

#include <kernelpad/io/read.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/runner/examples.h>
#include <kernelpad/ui/cells/cell_widget.h>
#include <kernelpad/ui/cells/cells_panel.h>
#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/plots/plot_canvas.h>
#include <kernelpad/ui/plots/plot_panel.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/window/file_commands.h>
#include <kernelpad/ui/window/notebook_page.h>

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QStandardPaths>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;
using Section = Place::Section;

namespace {

constexpr auto scaleKernel =
    "__kernel void scale(__global const float *in, __global float *out, int n)\n"
    "{\n    int i = get_global_id(0);\n    if (i < n) out[i] = GAIN;\n}\n";

void drop(QWidget& window, const std::filesystem::path& file)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(qtPath(file))});
    QDragEnterEvent enter({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QVERIFY(enter.isAccepted());
    QDropEvent release({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &release);
}

void loadWhenRead(QWidget& dialog)
{
    auto* load = dialog.findChild<QPushButton*>("load");
    QTRY_VERIFY_WITH_TIMEOUT(load->isEnabled(), patience);
    QTest::mouseClick(load, Qt::LeftButton);
}

void answer(WindowDriver& user, QMessageBox::StandardButton button)
{
    user.onDialog(
        [button](QWidget& dialog) { dynamic_cast<QMessageBox&>(dialog).button(button)->click(); });
}

QDir recoveryFolder()
{
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
            "/kernelpad/recovery"};
}

} // namespace

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(*qApp, Theme::Light); }

    void aDroppedTableIsPreviewedRunAndSaved()
    {
        const Folder folder;
        WindowDriver user;
        QVERIFY(user.settle());
        user.onDialog(loadWhenRead);
        drop(user.window(), caseFile("arrays/spreadsheet-german.csv"));
        QTRY_VERIFY_WITH_TIMEOUT(!user.notebook().arrays.front().file.empty(), patience);
        QVERIFY(user.settle());
        QCOMPARE(user.plotted("a"), (std::vector<float>{1.5, -2.25, 3, 4, 5.5, 1250.75}));
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");

        user.onFileDialog(folder / "doubled");
        QVERIFY(user.choose({Section::Arrays, {0}}, "Save Values…"));
        QTRY_VERIFY(std::filesystem::exists(folder / "doubled.npy"));
        const Array saved = io::readArray(folder / "doubled.npy").array;
        QCOMPARE(saved.shape(), (Shape{2, 3}));
        QCOMPARE(saved.values<float>()[5], 2501.5F);
    }

    void aTablesHeadingsNameItsCurves()
    {
        const Folder folder;
        WindowDriver user;
        user.onDialog(loadWhenRead);
        const QString table = "place,volts,amps\n" + QString("A,1,2\nB,3,4\n").repeated(20);
        drop(user.window(), folder.put("log.csv", table.toStdString()));
        QTRY_VERIFY_WITH_TIMEOUT(!user.notebook().arrays.front().file.empty(), patience);
        QVERIFY(user.run());
        const auto legend = [&] {
            QStringList names;
            for (const auto* canvas : user.window().findChildren<ui::PlotCanvas*>())
                if (canvas->isVisible())
                    for (const ui::LegendEntry& entry : canvas->legendEntries())
                        names << entry.text;
            return names.join(' ');
        };
        QTRY_COMPARE_WITH_TIMEOUT(legend(), "volts amps", patience);
    }

    void theLoaderNamesAFaultAndLetsAColumnBeChosen()
    {
        WindowDriver user;
        user.onDialog([](QWidget& dialog) {
            QTRY_VERIFY_WITH_TIMEOUT(dialog.findChild<QLabel*>("status")->text().contains("ine 3"),
                                     patience);
            QVERIFY(!dialog.findChild<QPushButton*>("load")->isEnabled());
            dialog.close();
        });
        user.window().files().open({qtPath(caseFile("arrays/ragged.csv"))});
        QVERIFY(!user.window().isWindowModified());

        user.onFileDialog(caseFile("arrays/clean.csv"));
        user.onDialog([](QWidget& dialog) {
            auto* key = dialog.findChild<QComboBox*>("key");
            QVERIFY(key);
            QTRY_VERIFY_WITH_TIMEOUT(key->isVisible(), patience);
            QTest::keyClicks(key, "y");
            loadWhenRead(dialog);
        });
        user.press(Qt::CTRL | Qt::Key_L);
        QVERIFY(user.settle());
        const ArrayResult* loaded = findNamed(user.state().inspection->outcome.report.arrays, "a");
        QVERIFY(loaded);
        QCOMPARE(loaded->before->summary.max, 5.5);
        QCOMPARE(loaded->shape, Shape{2});
    }

    void aKernelFileRunsAfterItsMissingDefineIsGiven()
    {
        const Folder folder;
        WindowDriver user(folder.put("scale.cl", scaleKernel));
        QVERIFY(user.settle());
        QVERIFY(user.click("Define GAIN"));
        QTest::keyClicks(user.window().focusWidget(), "2.5");
        QVERIFY(user.run());
        QCOMPARE(user.plotted("out"), std::vector<float>(4096, 2.5));
        QVERIFY(isGuess(user.notebook().paramComments, "n"));

        QTest::keyClick(user.field({Section::Params, {0}, "value"}), Qt::Key_Escape);
        QVERIFY(isGuess(user.notebook().paramComments, "n"));
        user.fill({Section::Params, {0}, "value"}, "3");
        QVERIFY(!isGuess(user.notebook().paramComments, "n"));
        QVERIFY(user.run());
        QCOMPARE(user.plotted("out"), std::vector<float>(3, 2.5));
    }

    void aKernelFileRunsAfterItsSiblingIsAdded()
    {
        const Folder folder;
        WindowDriver user(folder.put("scale.cl", scaleKernel));
        QVERIFY(user.settle());
        user.onFileDialog(folder.put("gain.cl", "#define GAIN 7\n"));
        QVERIFY(user.click("Add file"));
        QVERIFY(user.run());
        QCOMPARE(user.plotted("out").at(0), 7.0F);
    }

    void savingAKernelFileKeepsItsBytesAndAsksNothing()
    {
        const Folder folder;
        const std::string before = "\xEF\xBB\xBF// gr\xF6\xDF"
                                   "e\r\n#define GAIN 1\r\n" +
                                   std::string(scaleKernel);
        WindowDriver user(folder.put("scale.cl", before));
        QVERIFY(user.run());
        QVERIFY(!user.window().isWindowModified());
        user.retype("GAIN 1", "GAIN 2");
        QVERIFY(user.run());
        QCOMPARE(user.plotted("out").at(0), 2.0F);
        QCOMPARE(folder.read("scale.cl"), before);

        user.press(QKeySequence::Save);
        std::string after = before;
        QCOMPARE(folder.read("scale.cl"), after.replace(after.find("GAIN 1"), 6, "GAIN 2"));
        QVERIFY(!user.window().isWindowModified());
    }

    void aHeaderChangedByAnotherEditorRebuildsAndNeverOverwritesEdits()
    {
        const Folder folder;
        folder.put("gain.h", "#define GAIN 1\n");
        WindowDriver user(
            folder.put("scale.cl", "#include \"gain.h\"\n" + std::string(scaleKernel)));
        QVERIFY(user.run());
        EditorPanel& editors = user.window().page().editor();

        folder.put("gain.h", "#define GAIN 22\n");
        QTRY_COMPARE(editors.editorOf("gain.h")->bytes(), "#define GAIN 22\n");
        QCOMPARE(user.verdict(), "Out of date: press F5");
        QVERIFY(user.run());
        QCOMPARE(user.plotted("out").at(0), 22.0F);

        QVERIFY(editors.showPlace("gain.h", 1, 1));
        user.retype("22", "33");
        folder.put("gain.h", "#define GAIN 444\n");
        QTRY_VERIFY(user.shown().find("Another program or window has changed gain.h") !=
                    std::string::npos);
        QCOMPARE(user.editor().bytes(), "#define GAIN 33\n");
        QVERIFY(user.click("Reload"));
        QCOMPARE(user.editor().bytes(), "#define GAIN 444\n");
        user.press(QKeySequence::Undo);
        QCOMPARE(user.editor().bytes(), "#define GAIN 33\n");
    }

    void twoWindowsOnOneNotebookEraseNoWork()
    {
        const Folder folder;
        const std::filesystem::path file = folder.put("two.kpad", loadExample("hello").text);
        WindowDriver first(file);
        first.retype("2 * a[i]", "3 * a[i]");
        WindowDriver second(file);
        second.retype("2 * a[i]", "4 * a[i]");
        // The second save comes before its window can have heard of the first.
        first.window().document().save(file);
        VERIFY_ERROR(Input, "Nothing was saved", second.window().document().save(file));
        second.press(QKeySequence::Save);
        VERIFY_CONTAINS(folder.read("two.kpad"), "3 * a[i]");

        QVERIFY(second.click("Keep Mine"));
        VERIFY_CONTAINS(second.shown(), "kept as two.other.kpad");
        second.press(QKeySequence::Save);
        VERIFY_CONTAINS(folder.read("two.kpad"), "4 * a[i]");
        VERIFY_CONTAINS(folder.read("two.other.kpad"), "3 * a[i]");
    }

    void aSourceFileChangedElsewhereIsNotSavedOver()
    {
        const Folder folder;
        WindowDriver user(folder.put("scale.cl", scaleKernel));
        user.retype("GAIN", "9");
        folder.put("scale.cl", "// theirs\n");
        user.press(QKeySequence::Save);
        QCOMPARE(folder.read("scale.cl"), "// theirs\n");
        QVERIFY(user.click("Keep Mine"));
        user.press(QKeySequence::Save);
        VERIFY_CONTAINS(folder.read("scale.cl"), "= 9;");
        QCOMPARE(folder.read("scale.other.cl"), "// theirs\n");
    }

    void aPictureThatDoesNotFitIsConvertedWithOneClick()
    {
        WindowDriver user(caseFile("defaults/invert.cl"));
        QVERIFY(user.settle());
        user.onDialog(loadWhenRead);
        drop(user.window(), caseFile("defaults/files/rgb.png"));
        QTRY_VERIFY_WITH_TIMEOUT(user.shown().find("has 3 channels") != std::string::npos,
                                 patience);
        QVERIFY(user.click("Convert in to grey"));
        QVERIFY(user.run());
        QCOMPARE(findNamed(user.state().results->outcome.report.arrays, "in")->shape,
                 (Shape{64, 96}));
    }

    void aCheckOfAChangedInputIsMendedWithOneClick()
    {
        WindowDriver user(caseFile("defaults/no-before.kpad"));
        QVERIFY(user.run());
        QVERIFY(user.click("Use a.before"));
        VERIFY_CONTAINS(user.notebook().checks.at(0).equals, "a.before");
    }

    void aSourceFileThatVanishesCanBeSavedBack()
    {
        const Folder folder;
        const std::string source = "#define GAIN 1\n" + std::string(scaleKernel);
        WindowDriver user(folder.put("scale.cl", source));
        QVERIFY(user.settle());
        QVERIFY(std::filesystem::remove(folder / "scale.cl"));
        QTRY_VERIFY(user.window().isWindowModified());
        QVERIFY(user.run());
        QCOMPARE(user.plotted("out").at(0), 1.0F);
        user.press(QKeySequence::Save);
        QCOMPARE(folder.read("scale.cl"), source);
        QVERIFY(!user.window().isWindowModified());
    }

    void aMovedDataFileIsAskedForAndSaveAsKeepsFindingIt()
    {
        const Folder folder;
        Notebook notebook = loadExample("hello").notebook;
        notebook.arrays.front().init.clear();
        notebook.arrays.front().file = "gone.csv";
        WindowDriver user(folder.put("data.kpad", formatNotebook(notebook)));
        VERIFY_CONTAINS(user.shown(), "needs the file gone.csv");
        user.onFileDialog(folder.put("here.csv", "1\n2\n3\n"));
        QVERIFY(user.click("Locate"));

        QVERIFY(std::filesystem::create_directory(folder / "below"));
        user.onFileDialog(folder / "below/data.kpad");
        QVERIFY(user.window().files().saveAs());
        VERIFY_CONTAINS(folder.read("below/data.kpad"), "file = \"../here.csv\"");
        QVERIFY(user.run());
        QCOMPARE(user.plotted("a"), (std::vector<float>{2, 4, 6}));

        folder.put("here.csv", "5\n6\n");
        QTRY_COMPARE_WITH_TIMEOUT(user.plotted("a"), (std::vector<float>{5, 6}), patience);
    }

    void badFilesAndFailedSavesLoseNothing()
    {
        const Folder folder;
        WindowDriver user;
        user.retype("2 *", "5 *");
        const Notebook work = user.notebook();

        answer(user, QMessageBox::Cancel);
        QVERIFY(!user.window().close());
        answer(user, QMessageBox::Discard);
        user.window().files().open({qtPath(folder.put("bad.kpad", "format = 1\ntitel = 'x'\n"))});
        VERIFY_CONTAINS(user.shown(), "line 2");
        QVERIFY(user.notebook() == work);

        VERIFY_ERROR(Input, "x.kpad", user.window().document().save(folder / "no/x.kpad"));
        QVERIFY(user.window().isWindowModified());
        QVERIFY(user.window().document().path().empty());
    }

    void unsavedWorkComesBackAfterAKill()
    {
        const Folder folder;
        const std::filesystem::path source = folder.put("scale.cl", scaleKernel);
        Notebook work;
        QByteArray left;
        {
            WindowDriver user(source);
            user.retype("GAIN", "9");
            QVERIFY(user.settle());
            user.fill({Section::Params, {0}, "value"}, "5");
            work = user.notebook();
            // A kill leaves the copy as it is at that moment, and no owner for it.
            QTRY_VERIFY(std::ranges::any_of(recoveryFolder().entryInfoList({"*.json"}),
                                            [&](const QFileInfo& copy) {
                                                QFile file(copy.filePath());
                                                return file.open(QIODevice::ReadOnly) &&
                                                       (left = file.readAll()).contains("n = 5");
                                            }));
            QVERIFY(Recovery::abandoned().isEmpty());
        }
        QVERIFY(recoveryFolder().isEmpty());
        const std::string newer = scaleKernel + std::string("// written since\n");
        folder.put("scale.cl", newer);
        QVERIFY(QFile::copy(qtPath(folder.put("left.json", left.toStdString())),
                            recoveryFolder().filePath("left.json")));

        WindowDriver user;
        VERIFY_CONTAINS(user.shown(), "This is the work that was unsaved");
        QVERIFY(user.notebook() == work);
        QVERIFY(user.window().isWindowModified());
        VERIFY_CONTAINS(user.shown(), "Another program or window has changed scale.cl");
        QCOMPARE(folder.read("scale.cl"), newer);
        QVERIFY(!user.window().document().undoStack().canUndo());
        QVERIFY(user.run());
        QCOMPARE(user.plotted("out"), std::vector<float>(5, 9));
    }

    void afterALoadARunShowsItsOutputAndSizesAreNoGuess()
    {
        const Folder folder;
        WindowDriver user(folder.put("scale.cl", "#define GAIN 1\n" + std::string(scaleKernel)));
        QVERIFY(user.settle());
        user.onDialog(loadWhenRead);
        user.window().files().open({qtPath(folder.put("in.csv", "1\n2\n3\n"))});
        QVERIFY(user.settle());
        QCOMPARE(user.window().page().plots().currentName(), "in");
        const QWidget* size = user.window().page().cells().cell({Section::Params, {0}});
        QVERIFY(!size->findChild<QWidget*>("header")->toolTip().contains("Guessed"));
        QVERIFY(user.run());
        QCOMPARE(user.window().page().plots().currentName(), "out");

        user.window().page().plots().showArray("in");
        QVERIFY(user.run());
        QCOMPARE(user.window().page().plots().currentName(), "in");
    }

    void aNewNotebookRunsAtOnce()
    {
        WindowDriver user;
        user.press(QKeySequence::New);
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "Ran, with no checks");
        QCOMPARE(user.plotted("result").size(), 4096U);
        QCOMPARE(user.plotted("result"), user.plotted("a"));
    }
};

KERNELPAD_TEST(FilesTest)
#include "files_test.moc"
