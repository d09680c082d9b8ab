#include "support/header_define.h"
#include "support/race.h"
#include "support/test.h"
#include "ui/window_driver.h"

#include <kernelpad/measure/trial_cache.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/ui/editor/editor_panel.h>
#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/theme/theme.h>
#include <kernelpad/ui/tuning/sweep_chart.h>
#include <kernelpad/ui/tuning/taken_defines.h>
#include <kernelpad/ui/tuning/tune_panel.h>
#include <kernelpad/ui/tuning/variant_bar.h>

#include <QAbstractItemModelTester>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTabBar>
#include <QTabWidget>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;

namespace {

using Names = std::vector<std::string>;

struct Tuner : WindowDriver {
    using WindowDriver::WindowDriver;

    template <typename Widget>
    Widget& find(const QString& name = {})
    {
        return *window().findChild<Widget*>(name);
    }
    Document& document() { return window().document(); }
    const SweepResult& result() { return find<TunePanel>().result(); }

    void type(const QString& field, const QString& text)
    {
        find<QLineEdit>(field).selectAll();
        QTest::keyClicks(&find<QLineEdit>(field), text);
    }

    void name(const QString& variant)
    {
        type("variantName", variant);
        QTest::keyClick(&find<QLineEdit>("variantName"), Qt::Key_Return);
    }

    bool pick(const QString& menuName, const QString& entry)
    {
        auto& menu = find<QMenu>(menuName);
        emit menu.aboutToShow();
        const QList<QAction*> actions = menu.actions();
        const auto action = std::ranges::find_if(actions, [&](const QAction* each) {
            return each->isEnabled() && each->text().remove('&').startsWith(entry);
        });
        if (action != actions.end())
            (*action)->trigger();
        return action != actions.end();
    }

    void showTab(int index)
    {
        auto& tabs = find<QTabBar>("variants");
        QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(index).center());
    }

    bool tune()
    {
        settle();
        press(Qt::Key_F8);
        return QTest::qWaitFor([&] { return result().end != SweepResult::End::NotYet; }, patience);
    }
};

/// Trials of these times over the axes, last axis fastest; a time of zero is a wrong one.
SweepResult invented(const std::vector<SweepDimension>& axes, const std::vector<double>& times)
{
    SweepResult result{.spaces = {{"", axes}}};
    Shape sizes;
    for (const SweepDimension& axis : axes) {
        sizes.push_back(axis.values.size());
        result.variesSize |= axis.changesSize;
    }
    for (std::size_t i = 0; i < times.size(); ++i) {
        SweepTrial trial{.position = unravelIndex(i, sizes),
                         .status = times[i] > 0 ? VariantStatus::Ok : VariantStatus::Wrong,
                         .time = {.median = times[i]},
                         .work = {.bytes = 1}};
        for (std::size_t axis = 0; axis < axes.size(); ++axis)
            trial.values.push_back({axes[axis].name, axes[axis].values[trial.position[axis]]});
        result.trials.push_back(trial);
    }
    return result;
}

} // namespace

class TuningTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(*qApp, Theme::Light); }
    void init() { std::filesystem::remove(TrialCache::userFile()); } // in the tests' own folder

    void variantsAreTabsWhoseEveryChangeCanBeUndone()
    {
        const Folder folder;
        Tuner user(folder.put("a.kpad", raceNotebook("")));
        Document& document = user.document();
        const Notebook original = document.whole();
        QVERIFY(!user.find<VariantBar>().isVisible());
        user.find<VariantBar>().addVariant();
        user.name("main");
        VERIFY_CONTAINS(user.shown(), "Another variant is called 'main'.");
        user.name("quick");
        user.retype("turns < waste", "false");
        QCOMPARE(variantNames(document.whole()), (Names{"", "quick"}));
        QCOMPARE(document.whole().program, original.program);

        user.showTab(0);
        QCOMPARE(user.editor().bytes(), original.program.source);
        QVERIFY(!user.pick("variantMenu", "Remove"));
        document.undoStack().undo();
        QCOMPARE(user.find<QTabBar>("variants").currentIndex(), 1);
        document.undoStack().redo();
        VERIFY_CONTAINS(user.editor().bytes(), "while (false");

        QVERIFY(user.pick("variantMenu", "Its Own Value of waste"));
        user.fill({Place::Section::Params, {1}, "value"}, "5");
        document.save(document.path());
        const Notebook saved = readNotebook(document.path()).notebook;
        QCOMPARE(saved.params, original.params);
        QCOMPARE(saved.variants.at(0).params, (std::vector<Definition>{{"waste", "5"}}));
        user.showTab(0);
        QVERIFY(!document.isModified());

        user.showTab(1);
        QVERIFY(user.pick("variantMenu", "Remove"));
        QVERIFY(!user.find<VariantBar>().isVisible());
        document.undoStack().undo();
        QCOMPARE(document.whole(), saved);
        QCOMPARE(document.variant(), "quick");
        document.undoStack().setIndex(0);
        QCOMPARE(document.whole(), original);
    }

    void aCopyOfAProgramInAFileLeavesTheFileAlone()
    {
        const Folder folder;
        folder.put("cl/one.h", "#define ONE 1\n");
        folder.put("cl/k.cl",
                   "#include \"one.h\"\n__kernel void k(__global int *a) { a[0] = ONE; }\n");
        Tuner user(folder.put("a.kpad", R"(format = 1
            arrays.a = { dtype = "int32", shape = 1 }
            steps = [{ kernel = "k", global = 1 }]
            checks = [{ array = "a", equals = 2 }]
            variants.only.program.files = ["cl/k.cl"])"));
        QCOMPARE(user.document().variant(), "only");
        QVERIFY(user.find<VariantBar>().isVisible());
        user.find<VariantBar>().addVariant();
        user.retype("= ONE", "= 2 * ONE");
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
        QVERIFY(user.document().overlays().empty());
    }

    void aSharedFileIsMarkedAndBecomesTheVariantsOwn_data()
    {
        QTest::addColumn<bool>("included");
        QTest::newRow("listed") << false;
        QTest::newRow("included by another shared file") << true;
    }

    void aSharedFileIsMarkedAndBecomesTheVariantsOwn()
    {
        QFETCH(const bool, included);
        const Folder folder;
        std::filesystem::copy(caseFile("defaults/variant-shares-header"), folder.path());
        if (included) {
            folder.put("all.h", "#include \"config.h\"\n");
            folder.put("nb.kpad", QString::fromStdString(folder.read("nb.kpad"))
                                      .replace("config.h", "all.h")
                                      .toStdString());
        }
        Tuner user(folder / "nb.kpad");
        QVERIFY(user.settle());
        user.find<VariantBar>().addVariant();
        user.name("two");
        QVERIFY(user.settle());
        QVERIFY(user.find<EditorPanel>().showPlace("config.h", 1, 1));
        VERIFY_CONTAINS(user.shown(), "An edit of this file also changes main.");
        QVERIFY(user.click("Make It This Variant's Own"));
        QVERIFY(user.settle());
        QVERIFY(user.shown().find("also changes") == std::string::npos);
        user.retype("V 1", "V 2");
        QVERIFY(user.run());
        QCOMPARE(user.plotted("a").at(0), 2.0F);

        user.press(QKeySequence::Save);
        QCOMPARE(folder.read("config.two.h"), "#define V 2\n");
        user.showTab(0);
        QVERIFY(user.run());
        QCOMPARE(user.verdict(), "1 of 1 checks hold");
    }

    void aSweepThatTheSourceOverridesTakesItOver()
    {
        Tuner user(caseFile("defaults/sweep-shadowed.kpad"));
        QVERIFY(user.tune());
        QCOMPARE(user.result().trials.at(user.result().best.value()).label, "T = 4");
        QCOMPARE(std::ranges::count_if(user.result().trials, &SweepTrial::isOk), 1);
        QVERIFY(!user.document().isModified());
    }

    void applyingAHeadersDefineGivesTheTunedProgram_data()
    {
        QTest::addColumn<bool>("fromMenu");
        QTest::newRow("taken over in the form") << true;
        QTest::newRow("swept by the file") << false;
    }

    void applyingAHeadersDefineGivesTheTunedProgram()
    {
        QFETCH(const bool, fromMenu);
        const Folder folder;
        const std::string header = "#define V 4\n#define HALF 0.5f\n";
        folder.put("c.h", header);
        Tuner user(folder.put("a.kpad", headerDefineNotebook(fromMenu ? "" : "sweep.V = [4, 2]")));
        QVERIFY(user.settle());
        QVERIFY(!user.pick("sweepMenu", "HALF"));
        QCOMPARE(user.pick("sweepMenu", "V\t#define in c.h"), fromMenu);
        QVERIFY(user.tune());
        QVERIFY(user.click("Apply"));
        QVERIFY(user.run());
        QCOMPARE(user.plotted("a").at(0), 2.0F);
        QCOMPARE(user.find<QPushButton>("applyBest").text(), "In Use");
        QCOMPARE(folder.read("c.h"), header);

        user.document().undoStack().undo();
        QVERIFY(!user.find<TunePanel>().isOutdated());
        if (fromMenu)
            user.document().undoStack().undo();
        QVERIFY(!user.document().isModified());
    }

    void aCommentInPythonIsNotOfferedAsADefine()
    {
        Document document;
        document.edit("Add", [](Notebook& notebook) {
            notebook.program.source = "#define V 4\n";
            notebook.python.source = "#define W 2\n";
        });
        const std::vector<OfferedDefine> offers = offeredDefines(document);
        QCOMPARE(offers.size(), 1U);
        QCOMPARE(offers.front().name, "V");
    }

    void anEditOfThePythonReferenceOutdatesTheResults()
    {
        const Folder folder;
        folder.put("want.py", "def want(a): return 1 + 0 * a\n");
        Tuner user(folder.put("a.kpad", R"toml(format = 1
params = { w = 1 }
arrays.a = { shape = 4 }
program.source = "kernel void k(global float *a) { a[get_global_id(0)] = 1; }"
python.files = ["want.py"]
steps = { kernel = "k", global = 4 }
checks = { array = "a", python = "want" }
sweep.w = [1, 2]
)toml"));
        QVERIFY(user.tune());
        QVERIFY(user.result().best && !user.find<TunePanel>().isOutdated());
        folder.put("want.py", "def want(a): return 2 + 0 * a\n");
        QTRY_VERIFY(user.find<TunePanel>().isOutdated());
    }

    void trialsAreReusedExportedAndForgotten()
    {
        const Folder folder;
        Tuner user(folder.put("a.kpad", raceNotebook(raceCheck + "sweep.fault = [0, 1]")));
        QVERIFY(!user.pick("tuneMenu", "Export as CSV"));
        QVERIFY(user.tune());
        QVERIFY(user.tune());
        VERIFY_CONTAINS(user.shown(), "2 were reused from an earlier Tune.");
        user.onFileDialog(folder / "t.csv");
        QVERIFY(user.pick("tuneMenu", "Export as CSV"));
        VERIFY_CONTAINS(folder.read("t.csv"), R"("fault = 1",1,wrong,)");
        user.onFileDialog(folder / "t.json");
        QVERIFY(user.pick("tuneMenu", "Export as T4"));
        VERIFY_CONTAINS(folder.read("t.json"), R"("invalidity": "correctness")");

        QVERIFY(user.pick("tuneMenu", "Tune Afresh"));
        QTRY_VERIFY_WITH_TIMEOUT(user.result().end != SweepResult::End::NotYet, patience);
        QCOMPARE(describeTally(user.result()), "Tried 2: 1 wrong.");
    }

    void aSweepIsWrittenRunAndAppliedInThePanel()
    {
        const Folder folder;
        Tuner user(
            folder.put("a.kpad", raceNotebook(raceCheck + "variants.wrong.params.fault = 1")));
        const QAbstractItemModelTester tester(&user.find<TrialModel>());
        auto& panel = user.find<TunePanel>();
        user.find<QTabWidget>("views").setCurrentWidget(&panel);
        QVERIFY(user.pick("sweepMenu", "waste"));
        QCOMPARE(user.find<QLineEdit>("sweep.waste").text(), "500, 1000, 2000, 4000, 8000");
        user.type("sweep.waste", "50, 200000, 9"); // too far apart for noise to reorder
        user.type("sweep.where", "wast > 10");
        VERIFY_CONTAINS(user.shown(), "Did you mean 'waste'?");
        user.type("sweep.where", "waste < 0");
        QVERIFY(user.tune());
        VERIFY_CONTAINS(user.shown(), "No combination");
        user.type("sweep.where", "waste > 10");
        user.showTab(1);
        QVERIFY(user.tune());
        VERIFY_CONTAINS(user.shown(), "Best: main, waste = 50, in ");
        VERIFY_CONTAINS(user.shown(), "The notebook as it stands is wrong. Tried 4: 2 wrong.");
        QVERIFY(!user.window().session().task());

        auto& plot = user.find<SweepChart>("sweepPlot");
        plot.grab();
        QCOMPARE(plot.grid().rows, (Names{"main", "wrong"}));
        QVERIFY(plot.areaOf(0).top() > plot.areaOf(1).top());
        QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.areaOf(2).center().toPoint());
        VERIFY_CONTAINS(user.shown(), "b[7]");

        QVERIFY(user.click("Apply"));
        QCOMPARE(user.document().variant(), "");
        QCOMPARE(findNamed(user.notebook().params, "waste")->value, "50");
        QVERIFY(!panel.isOutdated() && !user.find<QPushButton>("applyBest").isEnabled());
        user.document().undoStack().undo();
        QCOMPARE(findNamed(user.notebook().params, "waste")->value, "2000");
        QVERIFY(user.find<QPushButton>("applyBest").isEnabled());
        user.retype("int i", "int  i");
        VERIFY_CONTAINS(user.shown(), "These results are out of date");
        QVERIFY(!user.find<QPushButton>("applyBest").isEnabled());
    }

    void resultsShowAsTheyComeAndOutliveStop()
    {
        const Folder folder;
        Tuner user(folder.put("a.kpad", raceNotebook("sweep.fault = [0, 3]")));
        user.type("sweepLimit", "9999");
        user.press(Qt::Key_F8); // before the devices are known
        QTRY_COMPARE_WITH_TIMEOUT(user.find<TrialModel>().rowCount(), 1, patience);
        QVERIFY(user.click("Stop"));
        VERIFY_CONTAINS(user.shown(), "Tried 1 of 2 before the stop.");
        QVERIFY(user.run());
        user.document().reset({}, {}, folder.path());
        QCOMPARE(user.find<TrialModel>().rowCount(), 0);
    }

    void aMapShowsTheBestOverTheAxesThatItLacks()
    {
        const SweepResult sweep = invented(
            {{"x", {"8", "4"}}, {"y", {"1", "2"}}, {"z", {"0", "1"}}}, {5, 4, 0, 9, 0, 0, 1});
        const std::vector<SweepView> views = viewsOf(sweep);
        QCOMPARE(views.size(), 3U);
        QCOMPARE(views[0].title, "x × y");
        SweepChart chart;
        chart.resize(400, 300);
        chart.setSweep(std::make_shared<SweepResult>(sweep), views[0]);
        QCOMPARE(chart.grid().columns, (Names{"4", "8"}));
        QCOMPARE(chart.grid().trials,
                 (decltype(SweepGrid::trials){{{0, 0}, 4}, {{0, 1}, 1}, {{1, 0}, 6}, {{1, 1}, 3}}));
        const QImage picture = chart.grab().toImage();
        const auto brightness = [&](std::size_t trial) {
            return qGray(picture.pixel(chart.areaOf(trial).topLeft().toPoint() + QPoint(6, 6)));
        };
        QVERIFY(brightness(6) > brightness(1) && brightness(1) > brightness(3));
    }

    void sizesArePlottedAsThroughput()
    {
        const SweepResult sweep =
            invented({{"tile", {"4", "8"}}, {"n", {"1", "2"}, {}, true}}, {4, 1, 2, 8});
        const std::vector<SweepView> views = viewsOf(sweep);
        QCOMPARE(views.at(1).title, "n, for each tile");
        SweepChart chart;
        chart.setSweep(std::make_shared<SweepResult>(sweep), views[0]);
        chart.grab();
        QVERIFY(chart.areaOf(0).isEmpty());
        QVERIFY(chart.areaOf(1).top() < chart.areaOf(2).top());
    }
};

KERNELPAD_TEST(TuningTest)
#include "tuning_test.moc"
