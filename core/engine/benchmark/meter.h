#pragma once

#include <kernelpad/compute/kernel.h>
#include <kernelpad/measure/statistics.h>
#include <kernelpad/protocol/bench_messages.h>

#include <functional>

namespace kernelpad {

class Channel;

/// What every test of the benchmark needs: it builds kernels for the kind of device, times them,
/// and sends each figure to the client.
class Meter {
public:
    struct Timing {
        Estimate seconds;
        bool hostClock = false;
        double busyCores = 0; ///< of the host, that this process used meanwhile
    };

    Meter(const BenchRequest& request, Queue queue, Channel& channel);

    const BenchOptions& options() const { return request_.options; }
    const Queue& queue() const { return queue_; }
    const DeviceInfo& device() const { return queue_.device().info(); }
    BenchReport& report() { return report_; }

    /// Whether work is divided as for a CPU: into long runs, with one work-item in a group.
    bool isCpu() const { return isCpu_; }
    std::size_t groupSize() const { return groupSize_; }
    /// Enough work-groups to keep every compute unit busy to the end.
    std::size_t busyGroups() const;
    /// On a GPU fewer, about as many as run at once.
    std::size_t steadyGroups() const { return busyGroups() / (isCpu_ ? 1 : 6); }
    NdRange rangeOf(std::size_t groups) const;
    /// The size for an array: `bytes` times the options' scale, or less so that two such arrays fit
    /// with ease, rounded down to a power of two.
    std::size_t fitting(std::size_t bytes) const;

    /// The test's file of kernels, at this vector width.
    Program build(std::size_t width, std::vector<Define> defines = {},
                  std::string options = {}) const;
    std::vector<std::uint32_t> read(const Buffer& buffer) const;
    /// Throws a Check error unless the output for this figure is right.
    void require(bool isRight, std::string_view figure) const;

    /// The number of rounds, up to `most`, that makes a launch long enough to time and still
    /// short: `share` of a few milliseconds.
    std::uint32_t calibrate(const std::function<Event(std::uint32_t)>& launch, std::uint32_t most,
                            double share = 1) const;
    /// By the device's clock, unless its times can't be right.
    Timing time(const std::function<Event()>& launch) const;
    /// By the host's clock, for work that waits for its own end.
    Timing timeOnHost(const std::function<void()>& work) const;
    /// Calls `sample` for a time in seconds, until the median is steady or the figure's time is up.
    std::vector<double> collect(const std::function<double()>& sample) const;

    /// Says which of the test's `figures` is under way, and perhaps how much of it is done.
    void announce(std::string_view what, std::size_t figures, double done = 0,
                  std::string_view detail = {}) const;
    /// Adds the rate of `amount` bytes or operations in each launch, in units of 10^9 a second.
    void addRate(BenchPoint point, double amount, const Timing& timing);
    void add(BenchPoint point);
    void refuse(std::string reason);

private:
    void update() const;

    const BenchRequest& request_;
    Queue queue_;
    Channel& channel_;
    bool isCpu_;
    std::size_t groupSize_;
    BenchReport report_;
};

/// As in bench_vector.h.
std::uint32_t scramble(std::uint32_t index);
/// "uint", "uint4"
std::string vectorName(std::string_view type, std::size_t width);

// The tests.

void measureArithmetic(Meter& meter, DType type);
void measureDotProducts(Meter& meter);
void measureLocalMemory(Meter& meter);
void measureAtomics(Meter& meter);
void measureRead(Meter& meter);
void measureWrite(Meter& meter);
void measureCopy(Meter& meter);
void measureWorkingSet(Meter& meter);
void measureStride(Meter& meter);
void measureImageReads(Meter& meter);
void measureTransfers(Meter& meter, bool upload);
void measureLaunch(Meter& meter);

} // namespace kernelpad
