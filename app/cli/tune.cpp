#include "verb.h"

namespace kernelpad::cli {

void addTune(Verb&) {}

} // namespace kernelpad::cli
