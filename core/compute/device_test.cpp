#include <kernelpad/compute/device_test.h>
#include <kernelpad/compute/queue.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/basics/clock.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <fmt/core.h>

#include <random>

namespace kernelpad::detail {
namespace {

/// Each round needs the last one's result, so the time grows with their number.
constexpr std::string_view source = R"(
__kernel void test(__global uint *a, uint rounds)
{
    uint x = 6 * a[0];
    for (uint i = 0; i < rounds; i++)
        x = (x ^ x >> 7) * 2654435761u;
    a[0] = x;
})";

Event launch(cl_kernel kernel, const Queue& queue, const Buffer& buffer, cl_uint rounds)
{
    cl_mem memory = buffer.handle();
    const std::size_t one = 1;
    checkStatus(clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory), "Preparing a test kernel");
    checkStatus(clSetKernelArg(kernel, 1, sizeof(rounds), &rounds), "Preparing a test kernel");
    return enqueueCommand(queue, "Launching a test kernel", clEnqueueNDRangeKernel, kernel, 1,
                          nullptr, &one, &one);
}

} // namespace

TestKernel::TestKernel(Context context, Device device, bool fresh)
    : context_(std::move(context)), device_(std::move(device))
{
    const std::string text =
        fmt::format("__constant uint edition = {}u;{}", fresh ? std::random_device()() : 0, source);
    const char* characters = text.c_str();
    const auto program = createHandle("Making a test program", clCreateProgramWithSource,
                                      context_.handle(), 1, &characters, nullptr);
    cl_device_id target = device_.handle();
    checkStatus(clBuildProgram(program.get(), 1, &target, "", nullptr, nullptr),
                "Building a test program");
    kernel_ = createHandle("Making a test kernel", clCreateKernel, program.get(), "test");
}

void TestKernel::requireRightResult(const Queue& queue) const
{
    cl_uint value = 7;
    const Buffer buffer(context_, sizeof(value));
    const std::span bytes = std::as_writable_bytes(std::span(&value, 1));
    queue.write(buffer, bytes);
    launch(handle(), queue, buffer, 0);
    queue.read(buffer, bytes);
    if (value != 42)
        throw deviceError(
            "A test kernel gave {} for 6 × 7, so the driver is faulty. Try another version of it.",
            value);
}

bool TestKernel::hasRightClock() const
{
    const Queue queue(context_, device_, {.profiling = true});
    const Buffer buffer(context_, sizeof(cl_uint));
    const auto time = [&](cl_uint rounds) {
        const Clock::time_point start = Clock::now();
        const Event event = launch(handle(), queue, buffer, rounds);
        event.wait();
        const double host = secondsSince(start);
        try {
            return CommandTime{event.seconds(), host};
        } catch (const Error&) {
            return CommandTime{0, host};
        }
    };
    time(0); // a driver may compile at the first launch
    // A busy computer delays the host, so a right clock can miss once. A wrong one always does.
    double spent = 0;
    for (cl_uint rounds = 1 << 17; rounds != 0 && spent < 0.25; rounds *= 2) {
        const CommandTime brief = time(0);
        const CommandTime lengthy = time(rounds);
        if (brief.isPossible() && lengthy.isPossible() && lengthy.device > 0.6 * lengthy.host &&
            lengthy.device > 3 * brief.device)
            return true;
        spent = lengthy.host - brief.host > 0.02 ? spent + lengthy.host : 0;
    }
    return false;
}

} // namespace kernelpad::detail
