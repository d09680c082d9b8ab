#include <kernelpad/ui/benchmark/benchmark_page.h>

namespace kernelpad::ui {

BenchmarkPage::BenchmarkPage(Session&) {}

} // namespace kernelpad::ui
