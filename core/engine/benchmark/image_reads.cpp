#include <kernelpad/compute/image.h>
#include <kernelpad/engine/benchmark/meter.h>
#include <kernelpad/model/devices/device_filter.h>

#include <algorithm>
#include <bit>

namespace kernelpad {
namespace {

/// A GPU gets an image far larger than its caches. A CPU gets a small one, as it reads pixels
/// slowly whether or not they are cached.
Shape imageShape(const Meter& meter, std::size_t pixelBytes)
{
    const DeviceInfo& device = meter.device();
    const std::size_t bytes =
        device.type == DeviceType::Cpu
            ? pixelBytes << 21
            : std::clamp<std::size_t>(device.computeUnits << 23, 256 << 20, 1 << 30);
    const std::size_t pixels = meter.fitting(bytes) / pixelBytes;
    const auto limited = [&](std::size_t length, const char* limit) {
        return std::min<std::size_t>(length,
                                     std::bit_floor(numericProperty(device, limit).value_or(2048)));
    };
    const std::size_t width =
        limited(std::size_t{1} << (std::bit_width(pixels) / 2), "CL_DEVICE_IMAGE2D_MAX_WIDTH");
    return {limited(pixels / width, "CL_DEVICE_IMAGE2D_MAX_HEIGHT"), width};
}

void measureImageFormat(Meter& meter, const std::string& label, const ImageFormat& format)
{
    const bool isFloat = format.dtype == DType::Float32;
    const std::size_t words = isFloat ? format.channels : 1;
    const Shape shape = imageShape(meter, 4 * words);
    const std::size_t tileWidth = meter.isCpu() ? shape[1] : 32;
    const std::size_t tilePixels =
        meter.isCpu() ? 8 * tileWidth : std::max<std::size_t>(16 * meter.groupSize(), tileWidth);
    const Program program =
        meter.build(1, {{"CHANNELS", std::to_string(isFloat ? words : 0)},
                        {"TILE_WIDTH", std::to_string(tileWidth)},
                        {"EACH", std::to_string(tilePixels / meter.groupSize())}});
    const Queue& queue = meter.queue();
    const Image image(queue.context(), shape, format);
    const std::size_t tiles = elementCount(shape) / tilePixels;
    const std::size_t across = shape[1] / tileWidth;
    Kernel(program, "write_pixels").launch(queue, meter.rangeOf(tiles), image, across);

    Kernel kernel(program, "sum_pixels");
    const Buffer sums(queue.context(), tiles * 4);
    queue.zero(sums);
    const Meter::Timing timing =
        meter.time([&] { return kernel.launch(queue, meter.rangeOf(tiles), image, sums, across); });

    const std::uint32_t keptBits = isFloat ? 0x7fffff : UINT32_MAX;
    std::uint32_t first = 0;
    for (const std::uint32_t sum : meter.read(sums)) {
        const auto end = static_cast<std::uint32_t>(first + tilePixels * words);
        meter.require(((sum ^ (scramble(end) - scramble(first))) & keptBits) == 0, label);
        first = end;
    }
    meter.addRate({label}, static_cast<double>(elementCount(shape) * words * 4), timing);
}

} // namespace

void measureImageReads(Meter& meter)
{
    if (!meter.device().images)
        return meter.refuse("The driver offers no images.");
    const std::array<std::pair<const char*, ImageFormat>, 3> formats{
        {{"uchar4", {DType::UInt8, 4}},
         {"float", {DType::Float32, 1}},
         {"float4", {DType::Float32, 4}}}};
    for (const auto& [label, format] : formats) {
        meter.announce(label, formats.size());
        measureImageFormat(meter, label, format);
    }
}

} // namespace kernelpad
