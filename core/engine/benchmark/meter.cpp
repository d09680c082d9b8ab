#include <kernelpad/benchmark/catalogue.h>
#include <kernelpad/engine/benchmark/meter.h>
#include <kernelpad/engine/channel.h>
#include <kernelpad/measure/sampling.h>
#include <kernelpad/model/basics/clock.h>
#include <kernelpad/model/system/memory.h>
#include <kernelpad/ops/kernel_style.h>

#include <fmt/core.h>

#include <bit>
#include <ctime>

namespace kernelpad {
namespace {

/// Far above the cost of a launch, and far below what a display's watchdog allows.
constexpr double launchSeconds = 2e-3;

double secondsOf(const std::function<void()>& work)
{
    const auto start = Clock::now();
    work();
    return secondsSince(start);
}

} // namespace

Meter::Meter(const BenchRequest& request, Queue queue, Channel& channel)
    : request_(request), queue_(std::move(queue)), channel_(channel),
      isCpu_(resolveStyle(KernelStyle::Automatic, queue_.context()) == KernelStyle::Cpu &&
             !request.options.gpuKernels),
      groupSize_(isCpu_ ? 1 : static_cast<std::size_t>(fittingGroupSize(queue_.context(), 256))),
      report_{{request.test}}
{
    update();
}

std::size_t Meter::busyGroups() const
{
    return std::max<std::size_t>(device().computeUnits, 1) * (isCpu_ ? 16 : 24);
}

NdRange Meter::rangeOf(std::size_t groups) const
{
    return {.global = {groups * groupSize_}, .local = {groupSize_}};
}

std::size_t Meter::fitting(std::size_t bytes) const
{
    const auto scaled = static_cast<std::size_t>(static_cast<double>(bytes) * options().scale);
    std::size_t room = std::min(device().maxAllocSize, device().globalMemSize / 8);
    if (device().type == DeviceType::Cpu)
        room = std::min(room, freeMemory() / 4);
    return std::bit_floor(std::max<std::size_t>(std::min(scaled, room), 1 << 20));
}

Program Meter::build(std::size_t width, std::vector<Define> defines, std::string options) const
{
    defines.push_back({"WIDTH", std::to_string(width)});
    defines.push_back({"GROUP", std::to_string(groupSize_)});
    ProgramSource source = builtInSource(benchTest(request_.test).kernels, std::move(defines));
    source.options = std::move(options);
    return {queue_.context(), source};
}

std::vector<std::uint32_t> Meter::read(const Buffer& buffer) const
{
    std::vector<std::uint32_t> words(buffer.size() / 4);
    queue_.read(buffer, std::as_writable_bytes(std::span(words)));
    return words;
}

void Meter::require(bool isRight, std::string_view figure) const
{
    if (!isRight)
        throw Error(ErrorKind::Check,
                    fmt::format("The output for '{}' was wrong, so its time would mean nothing. "
                                "Try a newer driver, and undo any overclocking.",
                                figure));
}

std::uint32_t Meter::calibrate(const std::function<Event(std::uint32_t)>& launch,
                               std::uint32_t most, double share) const
{
    // A CPU's threads can take a millisecond or more to wake and spread over the cores.
    const double wanted =
        (isCpu_ ? 2.5 : 1) * launchSeconds * share * std::max(options().scale, 0.05);
    for (double rounds = 1;;) {
        const auto once = [&] {
            return secondsOf([&] { launch(static_cast<std::uint32_t>(rounds)).wait(); });
        };
        // A long time may be the driver compiling, or another program's turn.
        double seconds = once();
        for (int again = 0; again < 2 && seconds > wanted / 2; ++again)
            seconds = std::min(seconds, once());
        rounds = std::clamp<double>(std::ceil(rounds * std::min(wanted / seconds, 16.0)), 1, most);
        if (seconds > wanted / 2 || rounds == most)
            return static_cast<std::uint32_t>(rounds);
    }
}

std::vector<double> Meter::collect(const std::function<double()>& sample) const
{
    const SamplingRule rule{.budget = (options().peaksOnly ? 0.03 : 0.06) * options().scale,
                            .precision = 0.005,
                            .fewest = options().peaksOnly ? 3U : 5U};
    // The first figure of a test warms up for longer, as a device that was idle has a slow clock.
    const double warmUp = rule.budget * (report_.result.points.empty() ? 0.5 : 0.05);
    auto start = Clock::now();
    do
        sample();
    while (secondsSince(start) < warmUp);

    std::vector<double> samples;
    start = Clock::now();
    do
        samples.push_back(sample());
    while (decide(rule, {&samples, 1}, secondsSince(start)) == Sampling::GoOn);
    return samples;
}

Meter::Timing Meter::time(const std::function<Event()>& launch) const
{
    std::vector<double> byDevice;
    std::vector<double> byHost;
    const auto start = Clock::now();
    const std::clock_t used = std::clock();
    const std::size_t count = collect([&] {
                                  const CommandTime time = queue().time(launch);
                                  byHost.push_back(time.host);
                                  byDevice.push_back(time.device);
                                  return byHost.back();
                              }).size();
    const auto onDevice = std::span(byDevice).last(count);
    const auto onHost = std::span(byHost).last(count);
    const bool hostClock = !queue().hasRightClock() || !arePlausible(onDevice, onHost);
    const double cpuSeconds = static_cast<double>(std::clock() - used) / CLOCKS_PER_SEC;
    return {estimate(hostClock ? onHost : onDevice), hostClock, cpuSeconds / secondsSince(start)};
}

Meter::Timing Meter::timeOnHost(const std::function<void()>& work) const
{
    return {estimate(collect([&] { return secondsOf(work); })), true};
}

void Meter::announce(std::string_view what, std::size_t figures, double done,
                     std::string_view detail) const
{
    done += static_cast<double>(report_.result.points.size());
    const std::string title(benchTest(request_.test).title);
    const std::string text = fmt::format("{}: {}", title, what);
    // Each operation is slow enough to be a topic of its own.
    channel_.send(Progress{.text = text + std::string(detail),
                           .fraction = done / static_cast<double>(figures),
                           .topic = request_.test == operationsTest ? text : title});
}

void Meter::addRate(BenchPoint point, double amount, const Timing& timing)
{
    point.value = amount / timing.seconds.median / 1e9;
    point.spread = timing.seconds.spread;
    point.seconds = timing.seconds.median;
    point.hostClock = timing.hostClock;
    add(std::move(point));
}

void Meter::add(BenchPoint point)
{
    report_.result.points.push_back(std::move(point));
    update();
}

void Meter::refuse(std::string reason)
{
    report_.result.status = BenchResult::Status::Unsupported;
    report_.result.reason = std::move(reason);
}

void Meter::update() const
{
    channel_.send(box(BenchUpdate{benchDeviceOf(device()), report_.result}));
}

std::uint32_t scramble(std::uint32_t index)
{
    const std::uint32_t mixed = index * 0x9e3779b1U;
    return (mixed ^ (mixed >> 15)) * 0x85ebca6bU;
}

std::string vectorName(std::string_view type, std::size_t width)
{
    return std::string(type) + (width == 1 ? "" : std::to_string(width));
}

} // namespace kernelpad
