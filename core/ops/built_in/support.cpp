#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/built_in/known_outputs.h>
#include <kernelpad/ops/built_in/support.h>
#include <kernelpad/ops/slot.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace kernelpad::detail {

std::size_t computeUnitsOf(const Queue& queue)
{
    return std::max<std::size_t>(queue.device().info().computeUnits, 1);
}

std::size_t lengthOfLine(std::string_view operation, const Shape& shape)
{
    if (shape.size() != 1)
        throw argumentError(
            "'{}' takes an array with one axis, and the shape {} has {}. Reshape it "
            "to [{}].",
            operation, formatShape(shape), shape.size(), elementCount(shape));
    return shape.front();
}

std::size_t partLength(std::size_t length, std::size_t wanted, std::size_t unit,
                       std::size_t longest)
{
    // Some GPUs allow only 65535 work-groups along the second dimension.
    constexpr std::size_t mostParts = 32768;
    const std::size_t even = std::min(divUp(length, std::max<std::size_t>(wanted, 1)), longest);
    return roundUp(std::max({even, divUp(length, mostParts), unit}), unit);
}

Shape tuningShape(const Shape& like, std::size_t elements)
{
    const auto side = std::max<std::size_t>(
        std::bit_floor(static_cast<std::size_t>(std::sqrt(static_cast<double>(elements)))), 1);
    const std::size_t rows = like.size() == 1 ? 1 : like.empty() ? side : like.front();
    const std::size_t columns = like.empty() ? side : like.back();
    const std::size_t shorter = std::clamp<std::size_t>(std::min(rows, columns), 1, side);
    const std::size_t longer = divUp(elements, shorter);
    return rows < columns ? Shape{shorter, longer} : Shape{longer, shorter};
}

Shape testPadding(const ElementType& type, const Shape& shape, bool padded)
{
    return padded ? Slot(type, shape).paddedShape() : shape;
}

HostArray randomInput(const ElementType& type, const Shape& shape, std::uint64_t seed, bool padded)
{
    HostArray host(type, shape, testPadding(type, shape, padded));
    const std::span<std::byte> bytes = host.withPadding().bytes();
    if (type.scalar() == DType::Float32) {
        setRandom(memoryAs<float>(host), seed);
        return host;
    }
    setRandom(bytes, seed);
    if (type.scalar() == DType::Float64)
        for (double& value : memoryAs<double>(host))
            value = static_cast<double>(std::bit_cast<std::uint64_t>(value) >> 11) * 0x1p-53;
    if (type.dtype() == DType::Bool)
        for (std::byte& value : bytes)
            value &= std::byte{1};
    return host;
}

void searchOnUnsigned(
    TuningRequest& request, std::size_t size,
    const std::function<Trial(const Queue&, const TestInput&, const Tuning&)>& makeTrial)
{
    const DType type = visitUnsigned(size, []<typename T>(T) { return dtypeOf<T>; });
    if (itemSize(type) != size) {
        request.space.clear();
        return;
    }
    request.prepare = [=](const Queue& queue) {
        const std::size_t side = tuningSide(queue.context());
        const TestInput input(queue, type, side * side * 4 / size);
        return rememberingOutputs(
            queue, [=](const Tuning& tuning) { return makeTrial(queue, input, tuning); });
    };
}

bool isSameSum(double got, double wanted)
{
    return got == wanted || (std::isnan(got) && std::isnan(wanted)) ||
           (std::isfinite(wanted) && std::abs(got - wanted) <= 5e-5 * std::abs(wanted) + 1e-30);
}

} // namespace kernelpad::detail
