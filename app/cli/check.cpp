#include "verb.h"

namespace kernelpad::cli {

void addCheck(Verb&) {}

} // namespace kernelpad::cli
