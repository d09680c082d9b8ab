#include <kernelpad/ui/window/panel_focus.h>

#include <QApplication>
#include <QScrollArea>

#include <algorithm>
#include <functional>

namespace kernelpad::ui {
namespace {

bool takesTab(const QWidget* widget)
{
    return widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus);
}

/// Null if it has none.
QWidget* entranceOf(QWidget* panel)
{
    if (QWidget* proxy = panel->focusProxy(); proxy && proxy->isVisible())
        return proxy;
    QList<QWidget*> controls = panel->findChildren<QWidget*>();
    controls.removeIf(std::not_fn(takesTab));
    const auto topmost = std::ranges::min_element(controls, {}, [panel](const QWidget* child) {
        const QPoint corner = child->mapTo(panel, QPoint());
        return std::pair(corner.y(), corner.x());
    });
    return topmost == controls.end() ? nullptr : *topmost;
}

} // namespace

void focusAdjacentPanel(std::vector<QWidget*> panels, bool forwards)
{
    if (!forwards)
        std::ranges::reverse(panels);
    const auto current = std::ranges::find_if(panels, [](const QWidget* panel) {
        return panel->isAncestorOf(QApplication::focusWidget());
    });
    if (current != panels.end())
        std::ranges::rotate(panels, current + 1);
    for (QWidget* panel : panels) {
        if (QWidget* entrance = entranceOf(panel)) {
            if (auto* area = qobject_cast<QScrollArea*>(panel))
                area->ensureWidgetVisible(entrance);
            return entrance->setFocus(Qt::TabFocusReason);
        }
    }
}

void gatherTabOrder(QWidget* panel)
{
    QWidget* first = entranceOf(panel);
    if (!first)
        return;
    std::vector<QWidget*> stops{first};
    for (QWidget* next = first->nextInFocusChain(); next != first; next = next->nextInFocusChain())
        if (panel->isAncestorOf(next) && takesTab(next) && !next->focusProxy())
            stops.push_back(next);
    for (std::size_t i = 1; i < stops.size(); ++i)
        QWidget::setTabOrder(stops[i - 1], stops[i]);
}

} // namespace kernelpad::ui
