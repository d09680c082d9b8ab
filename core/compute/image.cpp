#include <kernelpad/compute/image.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <fmt/core.h>

#include <cstring>
#include <limits>

namespace kernelpad {
namespace {

using detail::enqueueCommand;
using detail::queryValue;

using Triple = std::array<std::size_t, 3>;
constexpr Triple origin{};

/// Width, height and depth.
Triple extentOf(const Shape& shape)
{
    Triple extent{1, 1, 1};
    std::ranges::reverse_copy(shape, extent.begin());
    return extent;
}

cl_mem_object_type objectType(const Shape& shape)
{
    return shape.size() == 1   ? CL_MEM_OBJECT_IMAGE1D
           : shape.size() == 2 ? CL_MEM_OBJECT_IMAGE2D
                               : CL_MEM_OBJECT_IMAGE3D;
}

struct ChannelType {
    cl_channel_type code;
    DType dtype;
    bool normalized = false;
};

constexpr ChannelType channelTypes[] = {
    {CL_SIGNED_INT8, DType::Int8},      {CL_SNORM_INT8, DType::Int8, true},
    {CL_UNSIGNED_INT8, DType::UInt8},   {CL_UNORM_INT8, DType::UInt8, true},
    {CL_SIGNED_INT16, DType::Int16},    {CL_SNORM_INT16, DType::Int16, true},
    {CL_UNSIGNED_INT16, DType::UInt16}, {CL_UNORM_INT16, DType::UInt16, true},
    {CL_SIGNED_INT32, DType::Int32},    {CL_UNSIGNED_INT32, DType::UInt32},
    {CL_HALF_FLOAT, DType::Float16},    {CL_FLOAT, DType::Float32}};

cl_channel_type channelType(const ImageFormat& format)
{
    const DType dtype = format.dtype == DType::Bool ? DType::UInt8 : format.dtype;
    for (const ChannelType& type : channelTypes)
        if (type.dtype == dtype && type.normalized == (format.normalized && isInteger(dtype)))
            return type.code;
    if (itemSize(dtype) == 4)
        throw argumentError("An image of {} can't be normalized: only 8- and 16-bit integers can. "
                            "Convert it to uint16 or float32.",
                            dtypeName(dtype));
    throw argumentError("An image can't hold {}. Convert it to float32, float16 or an integer of "
                        "up to 32 bits, or use a buffer.",
                        dtypeName(dtype));
}

void requireFit(const Device& device, const Shape& shape)
{
    const Triple extent = extentOf(shape);
    constexpr std::array sides{"WIDTH", "HEIGHT", "DEPTH"};
    constexpr std::array words{"wide", "high", "deep"};
    for (std::size_t side = 0; side < shape.size(); ++side) {
        const auto limit =
            numericProperty(device.info(), fmt::format("CL_DEVICE_IMAGE{}D_MAX_{}",
                                                       shape.size() == 3 ? 3 : 2, sides[side]));
        if (limit && extent[side] > *limit)
            throw Error(ErrorKind::Device,
                        fmt::format("An image of shape {} is too large for {}, whose {}-D images "
                                    "are at most {} pixels {}. Use a smaller one, or a buffer.",
                                    formatShape(shape), device.name(), shape.size(), *limit,
                                    words[side]),
                        CL_INVALID_IMAGE_SIZE);
    }
}

/// The format's own channels if the context has them, and otherwise four.
cl_image_format supportedFormat(const Context& context, const Shape& shape,
                                const ImageFormat& format)
{
    const cl_channel_type type = channelType(format);
    const auto list = [&](cl_uint size, cl_image_format* formats, cl_uint* count) {
        checkStatus(clGetSupportedImageFormats(context.handle(), CL_MEM_READ_WRITE,
                                               objectType(shape), size, formats, count),
                    "Listing the image formats");
    };
    cl_uint count = 0;
    list(0, nullptr, &count);
    std::vector<cl_image_format> formats(count);
    if (count > 0)
        list(count, formats.data(), nullptr);

    const cl_channel_order own = format.channels == 1   ? CL_R
                                 : format.channels == 2 ? CL_RG
                                                        : CL_RGBA;
    for (const cl_channel_order order : {own, cl_channel_order{CL_RGBA}})
        for (const cl_image_format& candidate : formats)
            if (candidate.image_channel_order == order && candidate.image_channel_data_type == type)
                return candidate;
    throw Error(
        ErrorKind::Device,
        fmt::format("{} has no {}-D images of {}{}. Convert to another type, or use a buffer.",
                    context.device().name(), shape.size(), format.normalized ? "normalized " : "",
                    dtypeName(format.dtype)),
        CL_IMAGE_FORMAT_NOT_SUPPORTED);
}

/// Four channels that a kernel reads as (0, 0, 0, 1).
std::vector<std::byte> opaqueBlack(const ImageFormat& format)
{
    return visitDType(format.dtype, [&]<typename T>(T) {
        std::array<T, 4> pixel{};
        if constexpr (std::is_integral_v<T>)
            pixel[3] = format.normalized ? std::numeric_limits<T>::max() : T{1};
        else
            pixel[3] = T{1};
        const std::span bytes = std::as_bytes(std::span(pixel));
        return std::vector(bytes.begin(), bytes.end());
    });
}

Shape withoutOnes(Shape shape)
{
    std::erase(shape, 1);
    return shape;
}

} // namespace

/// The pixels packed as the driver wants them, and where an array's elements lie among them.
struct Image::Staging {
    bool needed; ///< false if the array itself is laid out like that
    std::size_t bytes;
    ArrayLayout elements;
    std::vector<std::byte> background; ///< a pixel to start from; empty if the array covers all
};

int detail::imageDimensions(cl_mem memory)
{
    const auto type = queryValue<cl_mem_object_type>(clGetMemObjectInfo, memory, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        return 2;
    return type == CL_MEM_OBJECT_BUFFER ? 0 : type == CL_MEM_OBJECT_IMAGE3D ? 3 : 1;
}

bool hasImages(const Context& context)
{
    return std::ranges::all_of(context.devices(),
                               [](const Device& device) { return device.info().images; });
}

void requireImages(const Context& context)
{
    for (const Device& device : context.devices())
        if (!device.info().images)
            throw deviceError("{} has no images or samplers. Use a buffer, or another device.",
                              device.name());
}

Image::Image(Context context, Shape shape, ImageFormat format)
    : context_(std::move(context)), shape_(std::move(shape)), format_(format)
{
    requireImages(context_);
    if (shape_.empty() || shape_.size() > 3 || elementCount(shape_) == 0)
        throw argumentError(
            "An image can't have the shape {}: it needs one to three axes, none of them empty.",
            formatShape(shape_));
    if (format.channels < 1 || format.channels > 4)
        throw argumentError("An image has one to four channels, not {}.", format.channels);
    for (const Device& device : context_.devices())
        requireFit(device, shape_);

    const cl_image_format stored = supportedFormat(context_, shape_, format);
    storedChannels_ = stored.image_channel_order == CL_RGBA ? 4 : format.channels;
    const Triple extent = extentOf(shape_);
    cl_image_desc description{};
    description.image_type = objectType(shape_);
    description.image_width = extent[0];
    description.image_height = extent[1];
    description.image_depth = extent[2];
    handle_ =
        detail::createHandle("Allocating an image of shape " + formatShape(shape_), clCreateImage,
                             context_.handle(), CL_MEM_READ_WRITE, &stored, &description, nullptr);
}

Image::Image(cl_mem handle)
    : context_(detail::queryValue<cl_context>(clGetMemObjectInfo, handle, CL_MEM_CONTEXT)),
      handle_(Handle<cl_mem>::share(handle))
{
    const auto stored = queryValue<cl_image_format>(clGetImageInfo, handle, CL_IMAGE_FORMAT);
    const auto* type =
        std::ranges::find(channelTypes, stored.image_channel_data_type, &ChannelType::code);
    const cl_channel_order order = stored.image_channel_order;
    storedChannels_ = order == CL_R ? 1 : order == CL_RG ? 2 : order == CL_RGBA ? 4 : 0;
    if (type == std::end(channelTypes) || storedChannels_ == 0 ||
        queryValue<std::size_t>(clGetImageInfo, handle, CL_IMAGE_ARRAY_SIZE) != 0)
        throw argumentError("An Image can wrap only a single image whose channels are R, RG or "
                            "RGBA, each a whole number of bytes.");
    format_ = {type->dtype, storedChannels_, type->normalized};
    constexpr std::array<cl_image_info, 3> sides{CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
    for (int side = detail::imageDimensions(handle); side-- > 0;)
        shape_.push_back(queryValue<std::size_t>(clGetImageInfo, handle, sides.at(side)));
}

Shape Image::arrayShape() const
{
    Shape shape = shape_;
    if (format_.channels > 1)
        shape.push_back(format_.channels);
    return shape;
}

Image::Staging Image::stagingFor(const Queue& queue, const ArrayLayout& array) const
{
    if (queue.context() != context_)
        throw argumentError("The image belongs to another context. Make images, programs and "
                            "queues from one Context.");
    if (array.type() != format_.dtype || withoutOnes(array.shape()) != withoutOnes(arrayShape()))
        throw argumentError("{} doesn't match an image of {}.", array.describe(),
                            formatArrayType(format_.dtype, arrayShape()));

    Shape shape = shape_;
    Shape stored = shape_;
    shape.push_back(format_.channels);
    stored.push_back(storedChannels_);
    const ArrayLayout pixels(format_.dtype, shape, stored);

    // Drop the image's axes of length 1, and add the array's.
    Region region;
    std::size_t axis = 0;
    const auto dropOnes = [&] {
        for (; axis < shape.size() && shape[axis] == 1; ++axis)
            region.emplace_back(0);
    };
    for (const std::size_t length : array.shape()) {
        dropOnes();
        region.push_back(length == 1 ? AxisIndex(newAxis) : AxisIndex(Slice{}));
        axis += length == 1 ? 0 : 1;
    }
    dropOnes();

    const bool widened = storedChannels_ != format_.channels;
    return {widened || !array.isContiguous(), pixels.paddedBytes(), pixels.region(region),
            widened ? opaqueBlack(format_) : std::vector<std::byte>()};
}

Event Image::set(const Queue& queue, const HostView& source) const
{
    const Staging staging = stagingFor(queue, source.layout());
    const HostMemory packed(staging.needed ? staging.bytes : 0);
    if (staging.needed) {
        const std::size_t pixel = staging.background.size();
        for (std::size_t at = 0; pixel > 0 && at < staging.bytes; at += pixel)
            std::memcpy(&packed.bytes()[at], staging.background.data(), pixel);
        HostView(packed, staging.elements).set(source);
    }
    return enqueueCommand(queue, "Writing an image", clEnqueueWriteImage, handle(), CL_TRUE,
                          origin.data(), extentOf(shape_).data(), 0, 0,
                          (staging.needed ? packed.bytes() : source.bytes()).data());
}

Event Image::set(const Queue& queue, const Array& source) const
{
    return set(queue, HostView::share(source));
}

Event Image::get(const Queue& queue, const HostView& target) const
{
    const Staging staging = stagingFor(queue, target.layout());
    const HostMemory packed(staging.needed ? staging.bytes : 0);
    Event read = enqueueCommand(queue, "Reading an image", clEnqueueReadImage, handle(), CL_TRUE,
                                origin.data(), extentOf(shape_).data(), 0, 0,
                                (staging.needed ? packed.bytes() : target.bytes()).data());
    if (staging.needed)
        target.set(HostView(packed, staging.elements));
    return read;
}

HostArray Image::get(const Queue& queue) const
{
    HostArray target(format_.dtype, arrayShape());
    get(queue, target);
    return target;
}

Event Image::set(const Queue& queue, const DeviceView& source) const
{
    const Staging staging = stagingFor(queue, source.layout());
    const Buffer packed = staging.needed ? Buffer(context_, staging.bytes) : source.buffer();
    Event all = staging.background.empty() ? Event() : queue.fill(packed, staging.background);
    if (staging.needed)
        all = all.through(source.copyTo(queue, {packed, staging.elements}));
    return all.through(enqueueCommand(queue, "Copying an array to an image",
                                      clEnqueueCopyBufferToImage, packed.handleFor(context_),
                                      handle(), staging.needed ? 0 : source.layout().offset(),
                                      origin.data(), extentOf(shape_).data()));
}

Event Image::copyTo(const Queue& queue, const DeviceView& target) const
{
    const Staging staging = stagingFor(queue, target.layout());
    const Buffer packed = staging.needed ? Buffer(context_, staging.bytes) : target.buffer();
    const Event copied =
        enqueueCommand(queue, "Copying an image to an array", clEnqueueCopyImageToBuffer, handle(),
                       packed.handleFor(context_), origin.data(), extentOf(shape_).data(),
                       staging.needed ? 0 : target.layout().offset());
    return staging.needed
               ? copied.through(DeviceView(packed, staging.elements).copyTo(queue, target))
               : copied;
}

} // namespace kernelpad
