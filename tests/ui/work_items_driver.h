#pragma once

#include "support/folder.h"
#include "window_driver.h"

#include <kernelpad/ui/editor/kernel_editor.h>
#include <kernelpad/ui/work_items/access_table.h>
#include <kernelpad/ui/work_items/sheet_view.h>
#include <kernelpad/ui/work_items/trace_text.h>
#include <kernelpad/ui/work_items/trace_view.h>
#include <kernelpad/ui/work_items/work_item_panel.h>

#include <QLabel>
#include <QListWidget>
#include <QTest>

namespace kernelpad::test {

/// The window's work-item panel, worked the way a user does.
class WorkItemsDriver : public WindowDriver {
public:
    template <typename Widget>
    Widget& find(const char* name = nullptr)
    {
        auto* widget = window().findChild<ui::WorkItemPanel*>()->findChild<Widget*>(name);
        if (!widget)
            qFatal("There is no widget '%s' in:\n%s", name, shown().c_str());
        return *widget;
    }

    ui::TraceView* view() { return window().findChild<ui::WorkItemPanel*>()->view(); }
    std::string label(const char* name) { return find<QLabel>(name).text().toStdString(); }

    void open(const std::string& text) { window().document().open(folder_.put("k.kpad", text)); }

    bool trace()
    {
        press(Qt::SHIFT | Qt::Key_F7);
        return awaitTrace();
    }

    bool awaitTrace()
    {
        // A trace that nobody asked for starts only once all else has settled.
        for (int round = 0; round < 2; ++round) {
            if (!settle())
                return false;
            QTest::qWait(1);
        }
        return view() != nullptr;
    }

    void clickCell(const char* sheet, std::int64_t index, Qt::KeyboardModifiers keys = {})
    {
        auto& cells = find<ui::SheetView>(sheet);
        QTest::mouseClick(&cells, Qt::LeftButton, keys, cells.rectOf(index).center().toPoint());
    }

    void clickSite(int row)
    {
        auto& sites = find<QListWidget>("sites");
        sites.scrollToItem(sites.item(row));
        QTest::mouseClick(sites.viewport(), Qt::LeftButton, {},
                          sites.visualItemRect(sites.item(row)).center());
    }

    /// "0-31, 40"
    std::string lit(const char* sheet, unsigned touches = ui::touch::any)
    {
        return listOf(find<ui::SheetView>(sheet).content().lit, touches);
    }

    std::string known(const char* sheet, unsigned touches)
    {
        return listOf(find<ui::SheetView>(sheet).content().known, touches);
    }

    /// A line for each row.
    std::string accesses()
    {
        const auto& table = find<ui::AccessTable>();
        std::string text;
        for (int row = 0; row < table.rowCount(); ++row)
            for (int column = 0; column < ui::AccessTable::ColumnCount; ++column)
                text += table.index(row, column).data().toString().toStdString() +
                        (column == ui::AccessTable::Value ? '\n' : ' ');
        return text;
    }

    std::string verdicts()
    {
        std::string text;
        for (const ui::AccessSite& site : view()->model().sites())
            text += site.line.array + ": " +
                    ui::rateSite(view()->model(), site).text.toStdString() + '\n';
        return text;
    }

    /// The box around the pixels of this colour in the drawing of an array, in cells.
    QSize painted(const char* sheet, const QColor& color)
    {
        auto& cells = find<ui::SheetView>(sheet);
        const QRect box = boxAround(cells.grab(cells.camera().area().toRect()).toImage(), color);
        return {qRound(box.width() / cells.camera().cell().width()),
                qRound(box.height() / cells.camera().cell().height())};
    }

    static QRect boxAround(const QImage& image, const QColor& color)
    {
        QRect box;
        for (int y = 0; y < image.height(); ++y)
            for (int x = 0; x < image.width(); ++x)
                if (image.pixel(x, y) == color.rgb())
                    box |= QRect(x, y, 1, 1);
        return box;
    }

    int caretLine()
    {
        int line = 0;
        int column = 0;
        editor().getCursorPosition(&line, &column);
        return line + 1;
    }

private:
    static std::string listOf(const ui::TouchedCells& cells, unsigned touches)
    {
        std::vector<std::uint64_t> indices;
        for (const ui::TouchedCell& cell : cells)
            if (cell.touches & touches)
                indices.push_back(cell.index);
        return ui::groupListText(indices).toStdString();
    }

    Folder folder_;
};

} // namespace kernelpad::test
