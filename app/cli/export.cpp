#include "verb.h"

namespace kernelpad::cli {

void addExport(Verb&) {}

} // namespace kernelpad::cli
