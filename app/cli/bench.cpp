#include "verb.h"

namespace kernelpad::cli {

void addBench(Verb&) {}

} // namespace kernelpad::cli
