#pragma once

#include "plot_support.h"

#include <kernelpad/ui/plots/plot_canvas.h>
#include <kernelpad/ui/plots/plot_panel.h>

#include <QLabel>
#include <QSignalSpy>
#include <QTest>
#include <QToolButton>

namespace kernelpad::test {

/// A plot panel on screen, worked the way a user does.
class PlotDriver : public ui::PlotPanel {
public:
    PlotDriver()
    {
        resize(sizeHint());
        show();
    }

    /// False if the items are never drawn.
    bool draw(std::vector<ui::PlotItem> items)
    {
        setItems(std::move(items));
        return settle();
    }

    bool drawResult(const Array& array) { return draw({plotItem("a", {}, array)}); }
    bool settle() { return QSignalSpy(this, &ui::PlotPanel::drawn).wait(20'000); }

    /// The visible widget of this type, and with this accessible name if one is given.
    template <typename Widget = QWidget>
    Widget* shown(const QString& name = {}) const
    {
        for (Widget* widget : findChildren<Widget*>())
            if (widget->isVisible() && (name.isEmpty() || widget->accessibleName() == name))
                return widget;
        return nullptr;
    }

    QToolButton* button(const QString& name) const { return shown<QToolButton>(name); }
    ui::PlotCanvas* canvas() const { return shown<ui::PlotCanvas>(); }
    const ui::Pane& pane(std::size_t number = 0) const { return canvas()->panes().at(number); }

    bool click(const QString& name)
    {
        QTest::mouseClick(button(name), Qt::LeftButton);
        return settle();
    }

    /// All labels in view, the read-out among them.
    std::string words() const
    {
        QString all;
        for (const QLabel* label : findChildren<QLabel*>())
            if (label->isVisible())
                all += label->text() + '\n';
        return all.toStdString();
    }

    void mouse(QEvent::Type type, const QPointF& pixel, Qt::MouseButton held = Qt::NoButton) const
    {
        QMouseEvent event(type, pixel, pixel, held, held, {});
        QCoreApplication::sendEvent(canvas(), &event);
    }

    QPointF pixelOf(double x, double y, std::size_t number = 0) const
    {
        return {pane(number).pixelX(x), pane(number).pixelY(y)};
    }

    /// The words on screen with the pointer at this place on the axes.
    std::string pointAt(double x, double y, std::size_t number = 0) const
    {
        mouse(QEvent::MouseMove, pixelOf(x, y, number));
        std::string seen = words();
        QEvent leave(QEvent::Leave);
        QCoreApplication::sendEvent(canvas(), &leave);
        return seen;
    }

    /// True if a pixel of about this colour lies within `reach` pixels of a point.
    bool hasColor(const QPointF& point, const QColor& color, int reach, int tolerance = 40) const
    {
        const QImage picture = canvas()->grab().toImage();
        for (int y = -reach; y <= reach; ++y) {
            for (int x = -reach; x <= reach; ++x) {
                const QColor seen = picture.pixelColor((point.toPoint() + QPoint(x, y)) *
                                                       picture.devicePixelRatio());
                if (std::abs(seen.red() - color.red()) <= tolerance &&
                    std::abs(seen.green() - color.green()) <= tolerance &&
                    std::abs(seen.blue() - color.blue()) <= tolerance)
                    return true;
            }
        }
        return false;
    }
};

} // namespace kernelpad::test
