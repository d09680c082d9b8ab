#include <kernelpad/engine/check/check.h>

namespace kernelpad {

void prepareOclgrind(const CheckRequest&) {}

CheckReport checkNotebook(const CheckRequest&, OpenDevice&, Channel&)
{
    throw Error(ErrorKind::Usage, "This worker can't do that yet.");
}

} // namespace kernelpad
