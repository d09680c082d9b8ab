#include <kernelpad/compute/device_choice.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/ops/testing.h>

#include <fmt/core.h>

namespace kernelpad {

std::size_t forEachDevice(const std::function<void(const TestDevice&)>& test,
                          const TestDeviceOptions& options)
{
    const std::vector<Device> devices = candidateDevices(options.filter);
    std::string failures;
    for (const Device& device : devices) {
        try {
            const Context context(device);
            const TestDevice run{context, Queue(context, {.profiling = true}), options.tuner};
            test(run);
            // A kernel's fault may show only now.
            run.queue.finish();
        } catch (const std::exception& error) {
            failures +=
                fmt::format("\n  {} ({}): {}", device.name(), device.info().id, error.what());
        }
    }
    if (!failures.empty())
        throw Error(ErrorKind::Check, "The test failed on these devices:" + failures);
    return devices.size();
}

} // namespace kernelpad
