#include <kernelpad/ui/host/host_panel.h>

namespace kernelpad::ui {

HostPanel::HostPanel(Document&, Session&) {}

void HostPanel::showCell(const Place&) {}

void HostPanel::exportProgram() {}

} // namespace kernelpad::ui
