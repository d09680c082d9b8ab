#include "verb.h"

namespace kernelpad::cli {

void addLesson(Verb&) {}

} // namespace kernelpad::cli
