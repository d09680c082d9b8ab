#include <kernelpad/ui/work_items/work_item_panel.h>

namespace kernelpad::ui {

WorkItemPanel::WorkItemPanel(Document&, Session&) {}

void WorkItemPanel::start() {}

} // namespace kernelpad::ui
