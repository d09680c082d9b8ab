// Reads and writes pixels, by the formulas of the OpenCL specification's chapter on image
// addressing and filtering.

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/simulator/runtime/images.h>

#include <cmath>

namespace kernelpad::simulator {
namespace {

struct ChannelOrder {
    cl_channel_order code;
    std::size_t channels;
    /// The channel that gives red, green, blue and alpha, or -1.
    std::array<int, 4> sources;
};

struct ChannelType {
    cl_channel_type code;
    ValueType stored;
    bool isSigned = false;
    bool isNormalized = false;

    double most() const { return std::exp2(8 * stored.laneBytes - (isSigned ? 1 : 0)) - 1; }
};

constexpr std::array<ChannelOrder, 8> channelOrders{{{CL_R, 1, {0, -1, -1, -1}},
                                                     {CL_A, 1, {-1, -1, -1, 0}},
                                                     {CL_INTENSITY, 1, {0, 0, 0, 0}},
                                                     {CL_LUMINANCE, 1, {0, 0, 0, -1}},
                                                     {CL_RG, 2, {0, 1, -1, -1}},
                                                     {CL_RA, 2, {0, -1, -1, 1}},
                                                     {CL_RGBA, 4, {0, 1, 2, 3}},
                                                     {CL_BGRA, 4, {2, 1, 0, 3}}}};

constexpr std::array<ChannelType, 12> channelTypes{{{CL_SNORM_INT8, {1}, true, true},
                                                    {CL_SNORM_INT16, {2}, true, true},
                                                    {CL_UNORM_INT8, {1}, false, true},
                                                    {CL_UNORM_INT16, {2}, false, true},
                                                    {CL_SIGNED_INT8, {1}, true},
                                                    {CL_SIGNED_INT16, {2}, true},
                                                    {CL_SIGNED_INT32, {4}, true},
                                                    {CL_UNSIGNED_INT8, {1}},
                                                    {CL_UNSIGNED_INT16, {2}},
                                                    {CL_UNSIGNED_INT32, {4}},
                                                    {CL_HALF_FLOAT, {2, 1, true}},
                                                    {CL_FLOAT, {4, 1, true}}}};

using Colour = std::array<double, 4>;
using Position = std::array<std::int64_t, 3>;

std::int64_t floorOf(float value)
{
    return std::isnan(value) ? 0 : std::llround(std::clamp(std::floor(value), -1e15F, 1e15F));
}

/// One image, during one call.
class Pixels {
public:
    Pixels(const Call& call, Memory& memory, const ImageLayout& layout, std::size_t coordinates)
        : call_(call), memory_(memory), layout_(layout), coordinates_(coordinates),
          order_(*findBy(channelOrders, layout.format.image_channel_order, &ChannelOrder::code)),
          type_(*findBy(channelTypes, layout.format.image_channel_data_type, &ChannelType::code))
    {
    }

    void read(std::uint64_t sampler);
    void write();

private:
    /// The two pixels that one coordinate lies between, and the weight of the second.
    struct Taps {
        std::array<std::int64_t, 2> at{};
        float weight = 0;
    };

    float coordinate(std::size_t axis) const;
    std::int64_t layer() const;
    Taps tapsAlong(std::size_t axis, std::uint64_t sampler) const;
    Pointer pointerTo(const Position& position) const;
    Colour fetch(const Position& position, bool hasBorder);

    const Call& call_;
    Memory& memory_;
    const ImageLayout& layout_;
    std::size_t coordinates_; ///< the operand
    const ChannelOrder& order_;
    const ChannelType& type_;
    Taint taint_ = taint::clean;
};

float Pixels::coordinate(std::size_t axis) const
{
    return call_.site.operands[coordinates_].isFloat
               ? static_cast<float>(call_.real(coordinates_, axis))
               : static_cast<float>(call_.integer(coordinates_, axis));
}

std::int64_t Pixels::layer() const
{
    return std::clamp<std::int64_t>(floorOf(std::rint(coordinate(layout_.dimensions))), 0,
                                    static_cast<std::int64_t>(layout_.sizes[layout_.dimensions]) -
                                        1);
}

Pixels::Taps Pixels::tapsAlong(std::size_t axis, std::uint64_t sampler) const
{
    const std::uint64_t address = sampler & sampling::addressMask;
    const auto size = static_cast<std::int64_t>(layout_.sizes[axis]);
    const bool isFloat = call_.site.operands[coordinates_].isFloat;
    const bool isLinear = isFloat && (sampler & sampling::linear) != 0;
    float u = coordinate(axis);
    if (address == sampling::repeat)
        u -= std::floor(u);
    else if (address == sampling::mirroredRepeat)
        u = std::abs(u - 2 * std::rint(u / 2));
    if ((sampler & sampling::normalized) != 0)
        u *= static_cast<float>(size);
    u -= isLinear ? 0.5F : 0;

    const std::int64_t first = isFloat ? floorOf(u) : call_.integer(coordinates_, axis);
    Taps taps{{first, first + 1}, isLinear ? u - std::floor(u) : 0};
    for (std::int64_t& at : taps.at) {
        // With no addressing, a filter at the very edge is still in range.
        const bool atEdge = address == 0 && isLinear && at >= -1 && at <= size;
        if (address == sampling::repeat)
            at = (at % size + size) % size;
        else if (address == sampling::clampToEdge || address == sampling::mirroredRepeat || atEdge)
            at = std::clamp<std::int64_t>(at, 0, size - 1);
    }
    return taps;
}

Pointer Pixels::pointerTo(const Position& position) const
{
    std::uint64_t pixel = 0;
    for (std::size_t axis = 3; axis-- > 0;) {
        if (static_cast<std::uint64_t>(position[axis]) >= layout_.sizes[axis])
            memory_.refuseIndex({position[axis], layout_.sizes[axis]});
        pixel = pixel * layout_.sizes[axis] + static_cast<std::uint64_t>(position[axis]);
    }
    Pointer pointer = call_.pointer(0) + pixel * layout_.pixelBytes;
    pointer.taint = call_.taint(coordinates_);
    return pointer;
}

Colour Pixels::fetch(const Position& position, bool hasBorder)
{
    Colour colour{0, 0, 0, order_.sources[3] < 0 ? 1.0 : 0.0};
    for (std::size_t axis = 0; axis < 3 && hasBorder; ++axis)
        if (static_cast<std::uint64_t>(position[axis]) >= layout_.sizes[axis])
            return colour;
    std::array<std::byte, 16> pixel{};
    taint_ = std::max(taint_, memory_.read(call_.number, pointerTo(position),
                                           std::span(pixel).first(layout_.pixelBytes)));
    for (std::size_t i = 0; i < colour.size(); ++i) {
        if (order_.sources[i] < 0)
            continue;
        std::uint64_t bits = 0;
        const std::size_t size = type_.stored.laneBytes;
        std::memcpy(&bits, &pixel[static_cast<std::size_t>(order_.sources[i]) * size], size);
        colour[i] = type_.stored.isFloat ? realOf(bits, type_.stored)
                    : type_.isSigned     ? static_cast<double>(signedOf(bits, type_.stored))
                                         : static_cast<double>(bits);
        if (type_.isNormalized)
            colour[i] = std::max(colour[i] / type_.most(), -1.0);
    }
    return colour;
}

void Pixels::read(std::uint64_t sampler)
{
    std::array<Taps, 3> taps{};
    for (std::size_t axis = 0; axis < layout_.dimensions; ++axis)
        taps[axis] = tapsAlong(axis, sampler);
    if (layout_.isArray)
        taps[layout_.dimensions].at[0] = layer();

    Colour sum{-0.0, -0.0, -0.0, -0.0};
    for (unsigned corner = 0; corner < 1U << layout_.dimensions; ++corner) {
        Position position{};
        double weight = 1;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const unsigned side = corner >> axis & 1U;
            position[axis] = taps[axis].at[side];
            weight *= side == 0 ? 1.0 - taps[axis].weight : taps[axis].weight;
        }
        if (weight == 0)
            continue;
        const Colour colour = fetch(position, (sampler & sampling::addressMask) == sampling::clamp);
        for (std::size_t i = 0; i < sum.size(); ++i)
            sum[i] += weight * colour[i];
    }
    const Taint place = call_.taint(coordinates_);
    for (std::size_t i = 0; i < sum.size(); ++i)
        call_.give(call_.site.value.isFloat ? bitsOfReal(sum[i], call_.site.value)
                                            : static_cast<std::uint64_t>(std::llround(sum[i])),
                   taint_ == taint::clean ? place : taint_, i);
}

void Pixels::write()
{
    Position position{};
    for (std::size_t axis = 0; axis < layout_.dimensions; ++axis)
        position[axis] = call_.integer(coordinates_, axis);
    if (layout_.isArray)
        position[layout_.dimensions] = layer();

    std::array<std::byte, 16> pixel{};
    for (std::size_t channel = 0; channel < order_.channels; ++channel) {
        const auto lane = static_cast<std::size_t>(
            std::ranges::find(order_.sources, static_cast<int>(channel)) - order_.sources.begin());
        double value = call_.site.operands[2].isFloat ? call_.real(2, lane)
                       : call_.site.isSigned          ? static_cast<double>(call_.integer(2, lane))
                                                      : static_cast<double>(call_.bits(2, lane));
        std::uint64_t bits = bitsOfReal(value, type_.stored);
        if (!type_.stored.isFloat) {
            value = std::isnan(value) ? 0 : value * (type_.isNormalized ? type_.most() : 1);
            bits = static_cast<std::uint64_t>(std::llrint(
                std::clamp(value, type_.isSigned ? -type_.most() - 1 : 0, type_.most())));
        }
        std::memcpy(&pixel[channel * type_.stored.laneBytes], &bits, type_.stored.laneBytes);
        taint_ = std::max(taint_, call_.registers.operands[2].taints[lane]);
    }
    memory_.write(call_.number, pointerTo(position), std::span(pixel).first(layout_.pixelBytes),
                  taint_);
}

} // namespace

std::vector<cl_image_format> imageFormats()
{
    std::vector<cl_image_format> formats;
    for (const ChannelOrder& order : channelOrders)
        for (const ChannelType& type : channelTypes)
            formats.push_back({order.code, type.code});
    return formats;
}

std::size_t pixelBytesOf(const cl_image_format& format)
{
    const auto* order = findBy(channelOrders, format.image_channel_order, &ChannelOrder::code);
    const auto* type = findBy(channelTypes, format.image_channel_data_type, &ChannelType::code);
    return order && type ? order->channels * type->stored.laneBytes : 0;
}

void useImage(const Call& call, Memory& memory)
{
    const ImageLayout* layout = memory.imageAt(call.pointer(0));
    if (!layout)
        throw Error(ErrorKind::Crash, "A work-item calls an image function with an invalid image.");
    if (call.site.action == Action::ReadImage)
        return Pixels(call, memory, *layout, 2).read(call.bits(1));
    if (call.site.action == Action::WriteImage)
        return Pixels(call, memory, *layout, 1).write();
    const std::array<std::size_t, 6> facts{layout->sizes[0],
                                           layout->sizes[1],
                                           layout->sizes[2],
                                           layout->sizes[layout->dimensions % 3],
                                           layout->format.image_channel_data_type,
                                           layout->format.image_channel_order};
    call.give(facts.at(call.site.variant));
}

} // namespace kernelpad::simulator
