#include <kernelpad/engine/benchmark/device_benchmark.h>

namespace kernelpad {

BenchReport benchmarkDevice(const BenchRequest&, OpenDevice&, Channel&)
{
    throw Error(ErrorKind::Usage, "This worker can't do that yet.");
}

} // namespace kernelpad
