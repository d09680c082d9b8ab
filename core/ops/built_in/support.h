#pragma once

#include <kernelpad/compute/device_array.h>
#include <kernelpad/ops/tuner.h>

// What several built-in operations share: cutting up their work, and test data.

namespace kernelpad::detail {

/// At least 1.
std::size_t computeUnitsOf(const Queue& queue);

/// Throws an Argument error unless the shape has just one axis.
std::size_t lengthOfLine(std::string_view operation, const Shape& shape);

/// The length, a multiple of `unit`, that cuts an axis into about `wanted` parts. It is at most
/// `longest`, which bounds the rounding error of a running total, unless that would make too many
/// parts for one launch.
std::size_t partLength(std::size_t length, std::size_t wanted, std::size_t unit,
                       std::size_t longest);

/// A matrix of about this many elements to tune on, whose short axis is that of `like` if it can
/// be. It is square if `like` is empty, and one row if that has one axis.
Shape tuningShape(const Shape& like, std::size_t elements);

/// The padded shape of test data: as a slot would have it, or else with no padding.
Shape testPadding(const ElementType& type, const Shape& shape, bool padded);

/// All of the array's memory, padding included, as values of T.
template <typename T>
std::span<T> memoryAs(const HostArray& array)
{
    const std::span<std::byte> bytes = array.memory().bytes();
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

/// Random numbers: in [0, 1) for each float, and any bits otherwise.
HostArray randomInput(const ElementType& type, const Shape& shape, std::uint64_t seed,
                      bool padded = true);

/// A 1-D array of such numbers, on the host and on the device.
struct TestInput {
    TestInput(const Queue& queue, DType type, std::size_t length)
        : host(randomInput(type, {length}, 1)), device(queue, host)
    {
    }

    HostArray host;
    DeviceArray device;
};

/// Has the request's search make its trials on random unsigned integers of this size. If there is
/// no such type, there is no search.
void searchOnUnsigned(
    TuningRequest& request, std::size_t size,
    const std::function<Trial(const Queue&, const TestInput&, const Tuning&)>& makeTrial);

/// Calls `function(T{})` with the unsigned integer of 1, 2, 4 or 8 bytes.
template <typename Function>
auto visitUnsigned(std::size_t size, Function function)
{
    return size == 1   ? function(std::uint8_t{})
           : size == 2 ? function(std::uint16_t{})
           : size == 4 ? function(std::uint32_t{})
                       : function(std::uint64_t{});
}

/// Whether two sums of such numbers differ by no more than their order can explain.
bool isSameSum(double got, double wanted);

} // namespace kernelpad::detail
