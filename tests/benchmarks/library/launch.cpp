// What a launch costs through Kernel, against the same launch through the C API: four arguments are
// set each time, and the kernel does next to nothing. KERNELPAD_DEVICE chooses the device.

#include "timing.h"

#include <kernelpad/compute/compute.h>

#include <fmt/core.h>

using namespace kernelpad;

int main()
{
    constexpr int batch = 200;
    constexpr std::size_t items = 64;
    const Context context;
    const Queue queue(context);
    const Program program(context, R"(
        kernel void add(global int* total, global const int* ones, int factor, int n)
        {
            int i = get_global_id(0);
            if (i < n)
                total[i] += factor * ones[i];
        })");
    const DeviceArray total(queue, std::vector<int>(items, 0));
    const DeviceArray ones(queue, std::vector<int>(items, 1));
    const NdRange range{.global = items, .local = items};
    Kernel kernel(program, "add");

    const Handle<cl_kernel> owned = program.createKernel("add");
    const auto throughC = [raw = owned.get(), rawQueue = queue.handle(), items,
                           rawTotal = total.buffer().handle(),
                           rawOnes = ones.buffer().handle()](cl_event* event) {
        const int factor = 1;
        const int n = items;
        checkStatus(clSetKernelArg(raw, 0, sizeof(cl_mem), &rawTotal) |
                        clSetKernelArg(raw, 1, sizeof(cl_mem), &rawOnes) |
                        clSetKernelArg(raw, 2, sizeof(int), &factor) |
                        clSetKernelArg(raw, 3, sizeof(int), &n) |
                        clEnqueueNDRangeKernel(rawQueue, raw, 1, nullptr, &items, &items, 0,
                                               nullptr, event),
                    "Launching");
        if (event)
            clReleaseEvent(*event);
    };

    int launches = 0;
    const auto timed = [&](auto launch, bool untilDone) {
        return [&, launch, untilDone] {
            const double seconds = benchmark::secondsOf([&] {
                for (int i = 0; i < batch; ++i)
                    launch();
                if (untilDone)
                    queue.finish();
            });
            queue.finish();
            launches += batch;
            return seconds / batch;
        };
    };

    fmt::print("{}\n{:<32}{:>10}{:>12}{:>8}\n", context.device().name(), "µs a launch", "C API",
               "Kernelpad", "ratio");
    for (const bool untilDone : {false, true}) {
        cl_event event = nullptr;
        const std::vector<double> seconds = benchmark::medians(
            {timed([&] { throughC(nullptr); }, untilDone),
             timed([&] { kernel.enqueue(queue, range, total, ones, 1, items); }, untilDone),
             timed([&] { throughC(&event); }, untilDone),
             timed([&] { kernel.launch(queue, range, total, ones, 1, items); }, untilDone)},
            101);
        for (const std::size_t row : {0, 2})
            fmt::print("{:<16}{:<16}{:>10.2f}{:>12.2f}{:>8.3f}\n",
                       untilDone ? "until done" : "host only", row == 0 ? "no event" : "with event",
                       seconds[row] * 1e6, seconds[row + 1] * 1e6, seconds[row + 1] / seconds[row]);
    }
    if (total.toVector<int>(queue) == std::vector<int>(items, launches))
        return 0;
    fmt::print(stderr, "The result is wrong: not every launch ran.\n");
    return 1;
}
