#include "plot_driver.h"
#include "support/test.h"

#include <kernelpad/ui/plots/plot_text.h>
#include <kernelpad/ui/plots/scene_loader.h>
#include <kernelpad/ui/plots/value_table.h>
#include <kernelpad/ui/theme/theme.h>

#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>
#include <QSpinBox>
#include <QTemporaryDir>
#include <QTimer>

using namespace kernelpad;
using namespace kernelpad::ui;
using namespace kernelpad::test;

namespace {

/// Zeros that take no memory, however many: the system maps them only when they are written.
Array untouchedZeros(const Shape& shape)
{
    auto* block = static_cast<std::byte*>(std::calloc(elementCount(shape), 1));
    return {DType::UInt8, shape, {block, std::free}};
}

Scene describe(const PlotItem& item, View view = View::Line)
{
    PlotChoice choice;
    choice.adaptTo(latestOf(item));
    choice.view = view;
    return sceneOf(std::make_shared<const PlotItem>(item), choice);
}

void enterIndex(PlotDriver& plots, const QString& text)
{
    auto* field = plots.shown<QLineEdit>("Go to index");
    field->setText(text);
    QTest::keyClick(field, Qt::Key_Return);
}

/// Keeps what a loader hands over.
struct Deliveries : SceneLoader {
    Deliveries()
    {
        connect(this, &SceneLoader::ready, [this](const auto& scene) { scenes.push_back(scene); });
    }

    std::vector<std::shared_ptr<const Scene>> scenes;
};

} // namespace

class PlotPanelTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { applyTheme(*qApp, Theme::Light); }

    void withoutValuesItSaysWhatToDo()
    {
        PlotDriver plots;
        VERIFY_CONTAINS(plots.words(), "Add an array");
        QVERIFY(plots.currentName().isEmpty());
        QVERIFY(plots.draw({plotItem("out", {}, {})}));
        VERIFY_CONTAINS(plots.words(), "Press Run");
        QVERIFY(plots.drawResult(noise({0, 3})));
        VERIFY_CONTAINS(plots.words(), "a has no elements");
        VERIFY_ERROR(Usage, "no plot", plots.exportPicture("unwritten.png"));
    }

    void theViewSuitsTheShapeAndAnUnfittingOneSaysWhy()
    {
        const std::vector<std::pair<Shape, QString>> cases{
            {{}, "Table"},      {{3, 3}, "Map"},    {{100, 3}, "Line"}, {{100, 5}, "Map"},
            {{4, 5, 6}, "Map"}, {{1, 100}, "Line"}, {{100}, "Line"}};
        PlotDriver plots;
        for (const auto& [shape, view] : cases) {
            QVERIFY(plots.drawResult(noise(shape)));
            QVERIFY2(plots.button(view)->isChecked(), formatShape(shape).c_str());
        }
        QVERIFY(!plots.button("Map")->isEnabled());
        VERIFY_CONTAINS(plots.button("Map")->toolTip().toStdString(), "needs rows and columns");
    }

    void itShowsTheResultUntilTheUserChoosesAnotherArray()
    {
        PlotDriver plots;
        const Array input = noise({100});
        QVERIFY(plots.draw({plotItem("out", {}, {}), plotItem("in", input, {})}));
        QCOMPARE(plots.currentName(), "in");
        const std::vector results{plotItem("in", input, input), plotItem("out", {}, noise({100}))};
        QVERIFY(plots.draw(results));
        QCOMPARE(plots.currentName(), "out");
        QTest::keyClick(plots.shown("Array to plot"), Qt::Key_Up);
        QVERIFY(plots.draw({}));
        QVERIFY(plots.draw(results));
        plots.showArray("unknown");
        QCOMPARE(plots.currentName(), "in");
        QVERIFY(!plots.button("Before"));
        VERIFY_CONTAINS(plots.words(), "not written");
    }

    void newValuesKeepTheViewZoomAndSliceWhileTheyApply()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(noise({8, 50, 50})));
        plots.shown<QSpinBox>()->setValue(5);
        plots.canvas()->zoomBy(5);
        const Interval zoomed = plots.pane().x.range;
        QVERIFY(plots.draw({plotItem("a", noise({8, 50, 50}), noise({8, 50, 50}, 2))}));
        QCOMPARE(plots.pane().x.range, zoomed);
        QCOMPARE(plots.shown<QSpinBox>()->value(), 5);

        QVERIFY(plots.drawResult(noise({3, 20, 20})));
        QCOMPARE(plots.pane().x.range.size(), 20.0);
        QCOMPARE(plots.shown<QSpinBox>()->value(), 0);
        QVERIFY(plots.click("Histogram"));
        QVERIFY(plots.drawResult(noise({77})));
        QVERIFY(plots.button("Histogram")->isChecked());
    }

    void theFooterGivesTypeAndFigures()
    {
        PlotDriver plots;
        QVERIFY(plots.draw({plotItem("a", Array::of<float>({1, 2, 3, 4}),
                                     Array::of<float>({2, NAN, 6, INFINITY}))}));
        QCOMPARE(plots.shown("Summary of the array")->accessibleDescription(),
                 "float32[4]\nbefore: min 1.00, max 4.00, mean 2.50, NaN 0, ±∞ 0\n"
                 "after: min 2.00, max 6.00, mean 4.00, NaN 1, ±∞ 1");
    }

    void drawnComesOnceAndOnlyForTheNewestValues()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(noise({10})));
        const QSignalSpy drawn(&plots, &PlotPanel::drawn);
        plots.setItems({plotItem("a", {}, noise({1'000'000}))});
        QVERIFY(plots.canvas());
        QVERIFY(plots.drawResult(noise({1'000'000}, 50)));
        QVERIFY(plots.pane().y.range.low > 49);
        plots.repaint();
        QCoreApplication::processEvents();
        QCOMPARE(drawn.count(), 1);
    }

    void unchangedElementsAreNotReadAgainAndOldOnesAreLetGo()
    {
        Deliveries loader;
        const Array before = noise({1'000'000});
        PlotItem item = plotItem("a", before, noise({1'000'000}, 2));
        loader.keepOnly({before, *item.after});
        loader.request(describe(item, View::Histogram));
        QVERIFY(loader.busy());
        loader.finish();
        for (const View view : {View::Histogram, View::Line}) {
            loader.request(describe(item, view));
            QVERIFY(!loader.busy());
        }

        item.after = noise({1'000'000}, 3);
        loader.keepOnly({before, *item.after});
        loader.request(describe(item));
        loader.finish();
        QCOMPARE(loader.scenes.back()->trace(0).pyramid, loader.scenes.front()->trace(0).pyramid);
        const std::weak_ptr<const Pyramid> old = loader.scenes.front()->trace(1).pyramid;
        loader.scenes.clear();
        QVERIFY(old.expired());
    }

    void aFloodOfValuesNeitherStarvesThePlotNorQueuesUp()
    {
        Deliveries loader;
        for (const double scale : {1, 2, 3, 4})
            loader.request(describe(plotItem("a", {}, noise({500'000}, scale))));
        QTRY_VERIFY(!loader.busy());
        QCOMPARE(loader.scenes.size(), 2U);
        QCOMPARE(std::round(loader.scenes[0]->total(allRoles).max), 1.0);
        QCOMPARE(std::round(loader.scenes[1]->total(allRoles).max), 4.0);
    }

    void choosingAnotherArrayCancelsTheWorkInHand()
    {
        Deliveries loader;
        for (const char* name : {"a", "b"})
            loader.request(describe(plotItem(name, {}, noise({500'000}))));
        QTRY_VERIFY(!loader.busy());
        QCOMPARE(loader.scenes.size(), 1U);
        QCOMPARE(loader.scenes[0]->item->name, "b");
    }

    void aLongPlotShowsProgressAndCanBeStopped()
    {
        PlotDriver plots;
        plots.setItems({{.name = "a", .after = untouchedZeros({1'500'000'000})}});
        QTRY_VERIFY(plots.button("Stop plotting"));
        VERIFY_CONTAINS(plots.words(), "Plotting a");
        QVERIFY(plots.click("Stop plotting"));
        VERIFY_CONTAINS(plots.words(), "was stopped");
        QVERIFY(!plots.button("Stop plotting"));
    }

    void theTableReachesTheEndOfBillionsOfRowsOrColumns()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(noise({5})));
        QVERIFY(plots.click("Table"));
        auto* table = plots.shown<ValueTable>();
        QVERIFY(plots.draw({{.name = "a", .after = untouchedZeros({2'200'000'000})}}));
        QTest::keyClick(table, Qt::Key_End);
        QCOMPARE(table->accessibleDescription(), "a[2199999999] = 0");
        enterIndex(plots, "1,234,567,891");
        QCOMPARE(table->accessibleDescription(), "a[1234567891] = 0");
        QVERIFY(1'234'567'891 - table->firstShown().row < 20);
        table->verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
        QVERIFY(2'200'000'000 - table->firstShown().row < 20);
        QTest::keyClick(table, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(table, Qt::Key_C, Qt::ControlModifier);
        VERIFY_CONTAINS(plots.words(), "at most 1,000,000 can be copied");

        QVERIFY(plots.draw({{.name = "a", .after = untouchedZeros({2, 100'000'000})}}));
        QTest::keyClick(table, Qt::Key_End, Qt::ControlModifier);
        QCOMPARE(table->accessibleDescription(), "a[1, 99999999] = 0");
        QVERIFY(100'000'000 - table->firstShown().column < 10);
    }

    void theTableCopiesExactValues()
    {
        PlotDriver plots;
        QVERIFY(plots.draw({plotItem("a", Array::of<std::int64_t>({1, 2, 3, INT64_MAX - 1}, {2, 2}),
                                     Array::of<std::int64_t>({5, 6, 7, INT64_MAX}, {2, 2}))}));
        QVERIFY(plots.click("Table"));
        auto* table = plots.shown<ValueTable>();
        enterIndex(plots, "0, 1");
        QTest::keyClick(table, Qt::Key_Down, Qt::ShiftModifier);
        QTest::keyClick(table, Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), "6\n9223372036854775807");
        QVERIFY(plots.click("Difference"));
        QTest::keyClick(table, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(table, Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(), "4\t4\n4\t1");
        enterIndex(plots, "2, 0");
        VERIFY_CONTAINS(plots.words(), "from 0 to 3, or one for each axis, up to 1, 1");
    }

    void anIndexIsFlatOrHasANumberForEachAxis()
    {
        QCOMPARE(parseIndex("17", {4, 5}), 17U);
        QCOMPARE(parseIndex(" [3, 2] ", {4, 5}), 17U);
        for (const char* wrong :
             {"", "20", "-1", "1.5", "x", "0, 5", "1 2 3", "99999999999999999999"})
            VERIFY_ERROR(Input, "There is no element", parseIndex(wrong, {4, 5}));
    }

    void showElementChoosesTheArrayTheSliceAndTheZoom()
    {
        PlotDriver plots;
        QVERIFY(plots.draw({plotItem("line", {}, noise({1'000'000})),
                            plotItem("cube", noise({9, 200, 200}), {})}));
        plots.showElement("cube", 7 * 40'000 + 150 * 200 + 3);
        QVERIFY(plots.settle());
        VERIFY_CONTAINS(plots.words(), "cube[7, 150, 3]");
        plots.showElement("line", 999'999);
        QVERIFY(plots.settle());
        VERIFY_CONTAINS(plots.words(), "line[999999]");
        QVERIFY(plots.pane().x.range.size() < 100);
    }

    void picturesAreExportedAndAFailureNamesTheFile()
    {
        const QTemporaryDir folder;
        PlotDriver plots;
        plots.setItems({plotItem("a", {}, noise({1000, 1000}))});
        plots.exportPicture(folder.filePath("a.png"));
        const QImage picture(folder.filePath("a.png"));
        QCOMPARE(picture.size(), plots.canvas()->size() * 2);
        QVERIFY(picture.pixelColor(picture.rect().center()).saturation() > 100);

        plots.exportPicture(folder.filePath("a.PDF"));
        QFile pdf(folder.filePath("a.PDF"));
        QVERIFY(pdf.open(QIODevice::ReadOnly));
        const QByteArray bytes = pdf.readAll();
        QVERIFY(bytes.startsWith("%PDF") && bytes.contains("/Image") && bytes.contains("%%EOF"));
        VERIFY_ERROR(Input, "missing/a.png", plots.exportPicture(folder.filePath("missing/a.png")));
    }

    void theMenuExportsInTheFormatThatTheDialogChose()
    {
        const QTemporaryDir folder;
        PlotDriver plots;
        QVERIFY(plots.drawResult(noise({10})));
        const auto exportAs = [&](int filter, Qt::Key answer) {
            QMenu* menu = plots.button("Export, save and more")->menu();
            emit menu->aboutToShow();
            QTimer::singleShot(0, this, [&] {
                const QWidget* dialog = QApplication::activeModalWidget();
                for (int i = 0; i < filter; ++i)
                    QTest::keyClick(dialog->findChild<QComboBox*>("fileTypeCombo"), Qt::Key_Down);
                auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
                name->setText(folder.filePath(name->text()));
                QTest::keyClick(name, answer);
            });
            menu->actions().front()->trigger();
            return QDir(folder.path()).entryList(QDir::Files).join(' ');
        };
        QCOMPARE(exportAs(0, Qt::Key_Escape), "");
        QCOMPARE(exportAs(0, Qt::Key_Return), "a.png");
        QCOMPARE(exportAs(1, Qt::Key_Return), "a.pdf a.png");
        QCOMPARE(QImage(folder.filePath("a.png")).size(), plots.canvas()->size() * 2);
    }

    void theMenuAsksForTheValuesToBeSaved()
    {
        PlotDriver plots;
        QVERIFY(plots.drawResult(noise({10})));
        const QSignalSpy saves(&plots, &PlotPanel::saveRequested);
        QMenu* menu = plots.button("Export, save and more")->menu();
        menu->popup({});
        QTest::keyClick(menu, Qt::Key_S);
        QCOMPARE(saves.count(), 1);
        QCOMPARE(saves[0][0].toString(), "a");
    }

    void itsFullestStateFitsANarrowPanel()
    {
        const auto values = [](std::size_t i) {
            return std::complex<double>(static_cast<double>(i) * 1e300, 1);
        };
        const Shape shape{2, 2, 2, 2, 2, 9, 9};
        PlotItem item = plotItem(QString(80, 'w'), tabulate<std::complex<double>>(shape, values),
                                 tabulate<std::complex<double>>(shape, values));
        item.stale = true;
        markFailures(item, [](std::size_t i) { return i == 3; });
        item.worstMismatch = 3;
        PlotDriver plots;
        plots.resize(380, 400);
        QVERIFY(plots.draw({item}));
        for (const View view : allViews) {
            QVERIFY(plots.click(viewName(view)));
            QCOMPARE(plots.size(), QSize(380, 400));
        }
    }
};

KERNELPAD_TEST(PlotPanelTest)
#include "plot_panel_test.moc"
