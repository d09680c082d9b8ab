#include <kernelpad/ui/tuning/tune_panel.h>

namespace kernelpad::ui {

TunePanel::TunePanel(Document&, Session&) {}

void TunePanel::start() {}

} // namespace kernelpad::ui
