// A 256 MiB transfer through a pinned HostArray, against the C API on ordinary memory.
// KERNELPAD_DEVICE chooses the device.

#include "timing.h"

#include <kernelpad/compute/compute.h>

#include <fmt/core.h>

#include <random>

using namespace kernelpad;

int main()
{
    constexpr std::size_t bytes = 256 << 20;
    const Context context;
    const Queue queue(context);
    const DeviceArray device(context, DType::UInt64, {bytes / sizeof(std::uint64_t)});

    // Constant data would flatter a link that compresses.
    std::vector<std::uint64_t> sent(device.size());
    std::ranges::generate(sent, std::mt19937_64(1));
    std::vector<std::uint64_t> received(device.size());
    const HostArray pinnedSent = device.makeHostArray();
    const HostArray pinnedReceived = device.makeHostArray();
    pinnedSent.set(sent);

    cl_mem raw = device.buffer().handle();
    const auto upC = [&] {
        checkStatus(clEnqueueWriteBuffer(queue.handle(), raw, CL_TRUE, 0, bytes, sent.data(), 0,
                                         nullptr, nullptr),
                    "Writing");
    };
    const auto downC = [&] {
        checkStatus(clEnqueueReadBuffer(queue.handle(), raw, CL_TRUE, 0, bytes, received.data(), 0,
                                        nullptr, nullptr),
                    "Reading");
    };
    const auto up = [&] { device.set(queue, pinnedSent); };
    const auto down = [&] { device.get(queue, pinnedReceived); };
    const auto timed = [&](const std::function<void()>& transfer) {
        return [&, transfer] {
            return benchmark::secondsOf([&] {
                transfer();
                queue.finish();
            });
        };
    };

    up();
    down();
    downC();
    if (received != sent || !std::ranges::equal(pinnedReceived.values<std::uint64_t>(), sent)) {
        fmt::print(stderr, "The bytes that came back are not those that were sent.\n");
        return 1;
    }

    const std::vector<double> seconds =
        benchmark::medians({timed(upC), timed(up), timed(downC), timed(down)}, 9);
    fmt::print("{}\n{:<8}{:>10}{:>12}{:>8}\n", context.device().name(), "GB/s", "ordinary",
               "HostArray", "ratio");
    for (const std::size_t row : {0, 2})
        fmt::print("{:<8}{:>10.1f}{:>12.1f}{:>8.2f}\n", row == 0 ? "up" : "down",
                   bytes / seconds[row] / 1e9, bytes / seconds[row + 1] / 1e9,
                   seconds[row] / seconds[row + 1]);
}
