#include <kernelpad/ui/check/check_panel.h>

namespace kernelpad::ui {

CheckPanel::CheckPanel(Document&, Session&) {}

void CheckPanel::start() {}

} // namespace kernelpad::ui
