#include "support/test.h"

#include <kernelpad/ui/work_items/sheet.h>
#include <kernelpad/ui/work_items/trace_canvas.h>
#include <kernelpad/ui/work_items/trace_text.h>

using namespace kernelpad;
using namespace kernelpad::ui;

namespace {

Sheet sheetOf(Shape shape, const LaunchRange& range = {{64}, {8}})
{
    return Sheet::ofArray({.shape = std::move(shape)}, range);
}

} // namespace

class WorkItemLayoutTest : public QObject {
    Q_OBJECT

private slots:
    void everyCellIsFoundWhereItIsDrawn()
    {
        for (const Shape& shape : std::vector<Shape>{{},
                                                     {1},
                                                     {7},
                                                     {93},
                                                     {1000},
                                                     {5, 7},
                                                     {1, 40},
                                                     {7, 3, 5},
                                                     {6, 20, 3},
                                                     {2, 3, 4, 5}}) {
            Sheet sheet = sheetOf(shape);
            QCOMPARE(sheet.size, elementCount(shape));
            sheet.makeRoomFor(-2);
            sheet.makeRoomFor(sheet.size + 2);
            for (std::int64_t index = -2; index <= sheet.size + 2; ++index) {
                QVERIFY(sheet.bounds().contains(sheet.cellRect(index)));
                QCOMPARE(sheet.indexAt(sheet.cellRect(index).center()).value_or(-99), index);
            }
            QVERIFY(!sheet.indexAt(sheet.bounds().bottomRight() + QPointF(1, 1)));
        }
        const Sheet planes = sheetOf({4, 8, 8});
        QVERIFY(!planes.indexAt({8.5, 2}));
        QVERIFY(!planes.indexAt({2, 8.5}));
    }

    void aWildIndexTakesLittleRoom()
    {
        Sheet sheet = sheetOf({10, 10});
        sheet.makeRoomFor(std::numeric_limits<std::int64_t>::max());
        sheet.makeRoomFor(std::numeric_limits<std::int64_t>::min());
        QCOMPARE(sheet.bounds(), QRectF(0, -4, 10, 18));
    }

    void aWorkGroupIsARectangleAndItsElementsLieLikeIt()
    {
        for (const std::size_t local : {1, 3, 8, 31, 50, 64, 97, 250, 1024}) {
            const LaunchRange range{{local * 40}, {local}};
            const Sheet items = Sheet::ofLaunch(range);
            const auto size = static_cast<std::int64_t>(local);
            QCOMPARE((items.cellRect(5 * size) | items.cellRect(6 * size - 1)).size(),
                     QSizeF(items.groupColumns, items.groupRows));
            QCOMPARE(items.groupColumns * items.groupRows, size);
            QCOMPARE(sheetOf(range.global, range).cellRect(7 * size), items.cellRect(7 * size));
        }
        QCOMPARE(sheetOf({48 * 20}, {{48, 20}, {4, 4}}).columns, 48);
    }

    void theCameraZoomsAboutThePointerAndStaysOnTheSheet()
    {
        const Sheet sheet = sheetOf({30'000, 40'000});
        SheetCamera camera;
        camera.setUp(sheet, {20, 50, 240, 200});
        const QRectF cell = sheet.cellRect(20'000LL * 40'000 + 12'345);
        camera.frame(cell);
        QCOMPARE(camera.cell(), QSizeF(8, 8));
        const QPointF pointer = camera.toPixels(cell).center();
        QVERIFY(camera.area().contains(pointer));
        camera.zoomAt(pointer, 4);
        QCOMPARE(camera.cell(), QSizeF(32, 32));
        QVERIFY(camera.toPixels(cell).contains(pointer));
        camera.panBy({1e9, 1e9});
        QCOMPARE(camera.toPixels(sheet.cellRect(0)).topLeft(), QPointF(20, 50));
        camera.showAll();
        QVERIFY(camera.visible().adjusted(-1, -1, 1, 1).contains(sheet.bounds()));
    }

    void aLongArrayNeverShrinksToALine()
    {
        const Sheet sheet = sheetOf({50'000'000});
        SheetCamera camera;
        camera.setUp(sheet, {0, 0, 300, 200});
        camera.showAll();
        QCOMPARE(camera.toPixels(sheet.bounds()).size().toSize(), QSize(256, 200));
    }

    void panesTakeTheRowsThatMakeThemLargest()
    {
        QCOMPARE(panesAcross(1, {810, 330}), 1);
        QCOMPARE(panesAcross(4, {810, 330}), 4);
        QCOMPARE(panesAcross(4, {810, 800}), 2);
        QCOMPARE(panesAcross(12, {810, 330}), 6);
    }

    void listsOfWorkGroupsAreReadAndWritten()
    {
        QCOMPARE(groupListText(parseGroupList(" 40, 0 - 3,2–4,, 7", 10)), "0-4, 7, 40");
        QVERIFY(parseGroupList(" ", 10).empty());
        for (const char* wrong : {"x", "-1", "5-2", "1 2", "1.5", "99999999999999999999"})
            VERIFY_ERROR(Input, "is not a work-group's number", parseGroupList(wrong, 10));
        VERIFY_ERROR(Input, "at most 10 work-groups", parseGroupList("0-999999999999", 10));
    }
};

KERNELPAD_TEST(WorkItemLayoutTest)
#include "work_item_layout_test.moc"
