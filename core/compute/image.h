#pragma once

#include <kernelpad/compute/device_array.h>

namespace kernelpad {

/// What each pixel of an Image holds.
struct ImageFormat {
    /// float16, float32, or an integer of up to 32 bits.
    DType dtype = DType::Float32;
    /// From 1 to 4. A kernel reads missing colours as 0 and a missing alpha as 1.
    std::size_t channels = 1;
    /// Whether a kernel sees 8- and 16-bit integers as floats from 0 (or -1) to 1.
    bool normalized = false;

    bool operator==(const ImageFormat&) const = default;
};

namespace detail {
/// 0 for a buffer.
int imageDimensions(cl_mem memory);
} // namespace detail

/// Whether every device of the context has images.
bool hasImages(const Context& context);
/// Throws a Device error that names the device which has none.
void requireImages(const Context& context);

/// An image, or texture: what a kernel takes for an `image1d_t`, `image2d_t` or `image3d_t`. Copies
/// share the pixels, which start uninitialised.
///
/// An array that is copied to or from it has the format's dtype and the shape `arrayShape()`, but
/// for axes of length 1: a 1-D array fills an image of one row.
class Image {
public:
    /// `shape` is {width}, {height, width} or {depth, height, width}. Where the device lacks the
    /// number of channels, as most do three, four are stored. Throws a Device error if it lacks
    /// the dtype or the size.
    Image(Context context, Shape shape, ImageFormat format = {});
    /// Wraps an image of another library; the caller keeps its own reference. Throws an Argument
    /// error for an array of images, or a format that ImageFormat can't describe.
    explicit Image(cl_mem handle);

    cl_mem handle() const { return handle_.get(); }
    const Context& context() const { return context_; }
    const Shape& shape() const { return shape_; }
    const ImageFormat& format() const { return format_; }
    /// The shape, and then the channels if there are several.
    Shape arrayShape() const;

    // From and to the host, blocking.

    Event set(const Queue& queue, const HostView& source) const;
    Event set(const Queue& queue, const Array& source) const;
    Event get(const Queue& queue, const HostView& target) const;
    HostArray get(const Queue& queue) const;

    template <ElementRange Range>
    Event set(const Queue& queue, const Range& source) const
    {
        return set(queue, HostView::borrow(source, {format_.dtype, arrayShape()}));
    }

    // From and to a device array, returning at once.

    Event set(const Queue& queue, const DeviceView& source) const;
    Event copyTo(const Queue& queue, const DeviceView& target) const;

private:
    struct Staging;
    Staging stagingFor(const Queue& queue, const ArrayLayout& array) const;

    Context context_;
    Shape shape_;
    ImageFormat format_;
    std::size_t storedChannels_;
    Handle<cl_mem> handle_;
};

} // namespace kernelpad
