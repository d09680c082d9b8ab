#include <kernelpad/ui/tuning/variant_bar.h>

namespace kernelpad::ui {

VariantBar::VariantBar(Document&) {}

void VariantBar::addVariant() {}

} // namespace kernelpad::ui
