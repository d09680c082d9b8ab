#include <kernelpad/ui/timing/speed_panel.h>

namespace kernelpad::ui {

SpeedPanel::SpeedPanel(Document&, Session&) {}

} // namespace kernelpad::ui
