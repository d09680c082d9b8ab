// The tests of what passes between the host and the device: data and launches.

#include <kernelpad/engine/benchmark/meter.h>
#include <kernelpad/ops/trial.h>

#include <cstring>

namespace kernelpad {
namespace {

void addLatency(Meter& meter, const std::string& label, const Meter::Timing& timing,
                double launches = 1)
{
    const double seconds = timing.seconds.median / launches;
    meter.add({.label = label,
               .value = seconds * 1e6,
               .spread = timing.seconds.spread,
               .seconds = seconds,
               .hostClock = timing.hostClock});
}

} // namespace

// These are always copies. Mapping a buffer moves nothing on a device that shares the host's
// memory.
void measureTransfers(Meter& meter, bool upload)
{
    const Queue& queue = meter.queue();
    const std::size_t largest = meter.fitting(64 << 20);
    std::vector<std::size_t> sizes;
    for (std::size_t size = 4 << 10; size <= largest; size *= 4)
        sizes.push_back(size);
    const Buffer buffer(queue.context(), largest);
    const HostMemory data(largest);
    setRandom(data.bytes(), 1);
    if (!upload)
        queue.write(buffer, data.bytes());

    for (const bool pinned : {false, true}) {
        const HostMemory memory =
            pinned ? HostMemory(queue.context(), largest) : HostMemory(largest);
        for (const std::size_t size : sizes) {
            const BenchPoint point{sizeName(size), pinned ? "pinned" : "ordinary",
                                   static_cast<double>(size)};
            meter.announce(titleOf(point), 2 * sizes.size());
            const std::span<std::byte> bytes = memory.bytes().first(size);
            Meter::Timing timing;
            if (upload) {
                std::memcpy(bytes.data(), data.bytes().data(), size);
                queue.zero(buffer, 0, size).wait();
                // A write may return once the driver has a copy, before the device has.
                timing = meter.timeOnHost([&] { queue.write(buffer, bytes).wait(); });
            }
            std::memset(bytes.data(), 0, size);
            if (upload)
                queue.read(buffer, bytes);
            else
                timing = meter.timeOnHost([&] { queue.read(buffer, bytes); });
            meter.require(std::memcmp(bytes.data(), data.bytes().data(), size) == 0,
                          titleOf(point));
            meter.addRate(point, static_cast<double>(size), timing);
        }
    }
}

void measureLaunch(Meter& meter)
{
    constexpr int inARow = 100;
    meter.announce("one work-item", 3);
    const Queue plain(meter.queue().context()); // profiling has a cost of its own
    const Buffer counter(plain.context(), 4);
    plain.zero(counter).wait();
    Kernel kernel(meter.build(1), "count_launch");
    kernel.setArg(0, counter);
    const NdRange one{.global = {1}, .local = {1}};
    std::uint32_t launches = 0;
    const auto check = [&](const char* label) {
        meter.require(meter.read(counter).front() == launches, label);
    };

    for (const int count : {1, inARow}) {
        const char* label = count == 1 ? "launch and wait" : "each of 100 in a row";
        const Meter::Timing timing = meter.timeOnHost([&] {
            for (int i = 0; i < count; ++i, ++launches)
                kernel.enqueue(plain, one);
            plain.finish();
        });
        check(label);
        addLatency(meter, label, timing, count);
    }

    const Estimate wait = estimate(meter.collect([&] {
        ++launches;
        const EventTimes times = kernel.launch(meter.queue(), one).times();
        return times.start > times.queued ? static_cast<double>(times.start - times.queued) / 1e9
                                          : 0;
    }));
    check("queued to started");
    // Only the driver can tell this, and some give times that can't be right.
    if (wait.median > 0 && wait.median < 10 * meter.report().result.points.front().seconds)
        addLatency(meter, "queued to started", {wait});
}

} // namespace kernelpad
