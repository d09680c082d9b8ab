// Buffers, images and samplers, and the commands that move their bytes.

#include <kernelpad/simulator/driver/objects.h>

#include <cstdlib>

namespace kernelpad::simulator {
namespace {

using std::size_t;

/// Calls the program's callbacks, the latest first, and then frees what was allocated.
struct MemoryEnd {
    std::vector<std::function<void()>> callbacks;
    bool isOwn = false;

    void operator()(std::byte* data) const
    {
        std::for_each(callbacks.rbegin(), callbacks.rend(), [](const auto& one) { one(); });
        if (isOwn)
            std::free(data);
    }
};

/// New memory holds zeros, and takes no room until it is touched.
std::unique_ptr<_cl_mem> makeMemory(cl_context context, cl_mem_flags flags, size_t size,
                                    void* existing)
{
    need(size > 0 && size <= mostBufferBytes(), CL_INVALID_BUFFER_SIZE);
    auto* data = static_cast<std::byte*>(existing ? existing : std::calloc(size, 1));
    need(data != nullptr, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    return std::make_unique<_cl_mem>(_cl_mem{.context = hold(context),
                                             .flags = flags,
                                             .data = {data, MemoryEnd{.isOwn = !existing}},
                                             .size = size});
}

void requireHostPointer(cl_mem_flags flags, const void* host)
{
    need(((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0) == (host != nullptr),
         CL_INVALID_HOST_PTR);
}

std::byte* bytesAt(cl_mem memory, size_t offset, size_t size)
{
    need(memory != nullptr, CL_INVALID_MEM_OBJECT);
    need(offset <= memory->size && size <= memory->size - offset, CL_INVALID_VALUE);
    return memory->data.get() + offset;
}

_cl_mem* createBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host)
{
    requireHostPointer(flags, host);
    auto buffer =
        makeMemory(context, flags, size, (flags & CL_MEM_USE_HOST_PTR) != 0 ? host : nullptr);
    if ((flags & CL_MEM_COPY_HOST_PTR) != 0)
        std::memcpy(buffer->data.get(), host, size);
    return buffer.release();
}

_cl_mem* createSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type, const void* info)
{
    need(info != nullptr, CL_INVALID_VALUE);
    const auto [origin, size] = *static_cast<const cl_buffer_region*>(info);
    auto part = makeMemory(parent->context.get(), flags, size, bytesAt(parent, origin, size));
    part->parent = hold(parent);
    return part.release();
}

void setDestructorCallback(cl_mem memory, void(CL_CALLBACK* callback)(cl_mem, void*), void* data)
{
    std::get_deleter<MemoryEnd>(memory->data)->callbacks.emplace_back([=] {
        callback(memory, data);
    });
}

void describeMemory(Reply reply, cl_mem memory, cl_mem_info name)
{
    switch (name) {
    case CL_MEM_TYPE:
        return reply.give<cl_mem_object_type>(memory->type);
    case CL_MEM_FLAGS:
        return reply.give<cl_mem_flags>(memory->flags);
    case CL_MEM_SIZE:
        return reply.give<size_t>(memory->size);
    case CL_MEM_HOST_PTR:
        return reply.give<void*>((memory->flags & CL_MEM_USE_HOST_PTR) != 0 ? memory->data.get()
                                                                            : nullptr);
    case CL_MEM_REFERENCE_COUNT:
        return reply.give<cl_uint>(memory->references);
    case CL_MEM_CONTEXT:
        return reply.give<cl_context>(memory->context.get());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return reply.give<cl_mem>(memory->parent.get());
    case CL_MEM_OFFSET:
        return reply.give<size_t>(memory->parent ? memory->data.get() - memory->parent->data.get()
                                                 : 0);
    default:
        throw Status{CL_INVALID_VALUE};
    }
}

void readBuffer(cl_mem buffer, cl_bool, size_t offset, size_t size, void* host)
{
    std::memmove(host, bytesAt(buffer, offset, size), size);
}

void writeBuffer(cl_mem buffer, cl_bool, size_t offset, size_t size, const void* host)
{
    std::memmove(bytesAt(buffer, offset, size), host, size);
}

void copyBuffer(cl_mem from, cl_mem to, size_t fromOffset, size_t toOffset, size_t size)
{
    std::memmove(bytesAt(to, toOffset, size), bytesAt(from, fromOffset, size), size);
}

void fillBuffer(cl_mem buffer, const void* pattern, size_t patternSize, size_t offset, size_t size)
{
    need(pattern && patternSize > 0 && size % patternSize == 0, CL_INVALID_VALUE);
    std::byte* to = bytesAt(buffer, offset, size);
    std::memcpy(to, pattern, std::min(size, patternSize));
    for (size_t done = patternSize; done < size; done *= 2)
        std::memcpy(to + done, to, std::min(done, size - done));
}

void* mapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool, cl_map_flags, size_t offset,
                size_t size, cl_uint, const cl_event*, cl_event* event)
{
    std::byte* data = bytesAt(buffer, offset, size);
    endCommand(queue, CL_COMMAND_MAP_BUFFER, nanosecondsNow(), event);
    return data;
}

void unmap(cl_mem, void*) {}

using Triple = std::array<size_t, 3>;

Triple tripleOf(const size_t* values, size_t firstUnit = 1)
{
    need(values != nullptr, CL_INVALID_VALUE);
    return {values[0] * firstUnit, values[1], values[2]};
}

/// One end of a copy of rows: memory of the device's, or else of the host's.
struct Rows {
    cl_mem memory = nullptr;
    const void* host = nullptr;
    Triple origin{};
    size_t rowPitch = 0; ///< 0 if the rows follow each other, like `slicePitch`
    size_t slicePitch = 0;

    std::byte* at(size_t row, size_t slice, const Triple& region) const
    {
        const size_t rows = rowPitch != 0 ? rowPitch : region[0];
        const size_t offset =
            origin[0] + (origin[1] + row) * rows +
            (origin[2] + slice) * (slicePitch != 0 ? slicePitch : rows * region[1]);
        return host ? static_cast<std::byte*>(const_cast<void*>(host)) + offset
                    : bytesAt(memory, offset, region[0]);
    }
};

void copyRows(const Rows& to, const Rows& from, const Triple& region)
{
    for (size_t slice = 0; slice < region[2]; ++slice)
        for (size_t row = 0; row < region[1]; ++row)
            std::memmove(to.at(row, slice, region), from.at(row, slice, region), region[0]);
}

/// `Host` is const for a write.
template <typename Host>
void transferRows(const Rows& device, Host* host, Rows hostRows, const Triple& region)
{
    need(host != nullptr, CL_INVALID_VALUE);
    hostRows.host = host;
    copyRows(std::is_const_v<Host> ? device : hostRows, std::is_const_v<Host> ? hostRows : device,
             region);
}

template <typename Host>
void transferRect(cl_mem buffer, cl_bool, const size_t* origin, const size_t* hostOrigin,
                  const size_t* region, size_t rowPitch, size_t slicePitch, size_t hostRowPitch,
                  size_t hostSlicePitch, Host* host)
{
    transferRows({buffer, nullptr, tripleOf(origin), rowPitch, slicePitch}, host,
                 {nullptr, nullptr, tripleOf(hostOrigin), hostRowPitch, hostSlicePitch},
                 tripleOf(region));
}

void copyRect(cl_mem from, cl_mem to, const size_t* fromOrigin, const size_t* toOrigin,
              const size_t* region, size_t fromRowPitch, size_t fromSlicePitch, size_t toRowPitch,
              size_t toSlicePitch)
{
    copyRows({to, nullptr, tripleOf(toOrigin), toRowPitch, toSlicePitch},
             {from, nullptr, tripleOf(fromOrigin), fromRowPitch, fromSlicePitch}, tripleOf(region));
}

const ImageLayout& layoutOf(cl_mem image)
{
    need(image && image->image, CL_INVALID_MEM_OBJECT);
    return *image->image;
}

Rows rowsOf(cl_mem image, const size_t* origin)
{
    const ImageLayout& layout = layoutOf(image);
    const size_t rowPitch = layout.sizes[0] * layout.pixelBytes;
    return {image, nullptr, tripleOf(origin, layout.pixelBytes), rowPitch,
            rowPitch * layout.sizes[1]};
}

template <typename Host>
void transferImage(cl_mem image, cl_bool, const size_t* origin, const size_t* region,
                   size_t rowPitch, size_t slicePitch, Host* host)
{
    const ImageLayout& layout = layoutOf(image);
    const bool layersAreRows = layout.isArray && layout.dimensions == 1 && slicePitch != 0;
    transferRows(rowsOf(image, origin), host,
                 {.rowPitch = layersAreRows ? slicePitch : rowPitch, .slicePitch = slicePitch},
                 tripleOf(region, layout.pixelBytes));
}

void copyImage(cl_mem from, cl_mem to, const size_t* fromOrigin, const size_t* toOrigin,
               const size_t* region)
{
    copyRows(rowsOf(to, toOrigin), rowsOf(from, fromOrigin),
             tripleOf(region, layoutOf(from).pixelBytes));
}

void copyImageToBuffer(cl_mem image, cl_mem buffer, const size_t* origin, const size_t* region,
                       size_t offset)
{
    copyRows({.memory = buffer, .origin = {offset}}, rowsOf(image, origin),
             tripleOf(region, layoutOf(image).pixelBytes));
}

void copyBufferToImage(cl_mem buffer, cl_mem image, size_t offset, const size_t* origin,
                       const size_t* region)
{
    copyRows(rowsOf(image, origin), {.memory = buffer, .origin = {offset}},
             tripleOf(region, layoutOf(image).pixelBytes));
}

_cl_mem* createImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* description, void* host)
{
    need(format && description, CL_INVALID_IMAGE_DESCRIPTOR);
    requireHostPointer(flags, host);
    const cl_mem_object_type type = description->image_type;
    ImageLayout layout{.format = *format,
                       .pixelBytes = pixelBytesOf(*format),
                       .isArray = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ||
                                  type == CL_MEM_OBJECT_IMAGE2D_ARRAY};
    need(layout.pixelBytes != 0, CL_IMAGE_FORMAT_NOT_SUPPORTED);
    layout.dimensions = type == CL_MEM_OBJECT_IMAGE3D                                          ? 3
                        : type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? 2
                                                                                               : 1;
    const Triple given{description->image_width, description->image_height,
                       description->image_depth};
    std::copy_n(given.begin(), layout.dimensions, layout.sizes.begin());
    if (layout.isArray)
        layout.sizes.at(layout.dimensions) = description->image_array_size;
    size_t size = layout.pixelBytes;
    for (const size_t length : layout.sizes) {
        need(length > 0 && length <= mostBufferBytes() / size, CL_INVALID_IMAGE_SIZE);
        size *= length;
    }

    cl_mem buffer = type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? description->buffer : nullptr;
    auto image = makeMemory(context, flags & ~CL_MEM_USE_HOST_PTR, size,
                            buffer ? bytesAt(buffer, 0, size) : nullptr);
    image->type = type;
    image->image = layout;
    image->parent = hold(buffer);
    if (host)
        transferImage<const void>(image.get(), CL_TRUE, Triple().data(), layout.sizes.data(),
                                  description->image_row_pitch, description->image_slice_pitch,
                                  host);
    return image.release();
}

void listImageFormats(cl_context, cl_mem_flags, cl_mem_object_type, cl_uint room,
                      cl_image_format* formats, cl_uint* count)
{
    const std::vector<cl_image_format> all = imageFormats();
    if (formats)
        std::copy_n(all.begin(), std::min<size_t>(room, all.size()), formats);
    if (count)
        *count = static_cast<cl_uint>(all.size());
}

void describeImage(Reply reply, cl_mem image, cl_image_info name)
{
    const ImageLayout& layout = layoutOf(image);
    switch (name) {
    case CL_IMAGE_FORMAT:
        return reply.give<cl_image_format>(layout.format);
    case CL_IMAGE_ELEMENT_SIZE:
        return reply.give<size_t>(layout.pixelBytes);
    case CL_IMAGE_ROW_PITCH:
        return reply.give<size_t>(layout.pixelBytes * layout.sizes[0]);
    case CL_IMAGE_WIDTH:
    case CL_IMAGE_HEIGHT:
    case CL_IMAGE_DEPTH:
        return reply.give<size_t>(
            name - CL_IMAGE_WIDTH < layout.dimensions ? layout.sizes.at(name - CL_IMAGE_WIDTH) : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return reply.give<size_t>(layout.isArray ? layout.sizes.at(layout.dimensions) : 0);
    default:
        throw Status{CL_INVALID_VALUE};
    }
}

_cl_sampler* createSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter)
{
    return new _cl_sampler{{}, hold(context), normalized, addressing, filter};
}

_cl_sampler* createSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties* properties)
{
    std::array<cl_uint, 3> values{CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    for (; properties && *properties != 0; properties += 2) {
        need(*properties - CL_SAMPLER_NORMALIZED_COORDS < values.size(), CL_INVALID_VALUE);
        values.at(*properties - CL_SAMPLER_NORMALIZED_COORDS) = static_cast<cl_uint>(properties[1]);
    }
    return createSampler(context, values[0], values[1], values[2]);
}

void describeSampler(Reply reply, cl_sampler sampler, cl_sampler_info name)
{
    switch (name) {
    case CL_SAMPLER_CONTEXT:
        return reply.give<cl_context>(sampler->context.get());
    case CL_SAMPLER_NORMALIZED_COORDS:
        return reply.give<cl_bool>(sampler->normalized);
    case CL_SAMPLER_ADDRESSING_MODE:
        return reply.give<cl_addressing_mode>(sampler->addressing);
    case CL_SAMPLER_FILTER_MODE:
        return reply.give<cl_filter_mode>(sampler->filter);
    default:
        throw Status{CL_INVALID_VALUE};
    }
}

} // namespace

void addMemoryCalls(cl_icd_dispatch& table)
{
    table.clCreateBuffer = Entry<createBuffer>::call;
    table.clCreateSubBuffer = Entry<createSubBuffer>::call;
    table.clCreateImage = Entry<createImage>::call;
    table.clRetainMemObject = Entry<retain<_cl_mem>>::call;
    table.clReleaseMemObject = Entry<release<_cl_mem>>::call;
    table.clSetMemObjectDestructorCallback = Entry<setDestructorCallback>::call;
    table.clGetMemObjectInfo = InfoEntry<describeMemory>::call;
    table.clGetImageInfo = InfoEntry<describeImage>::call;
    table.clGetSupportedImageFormats = Entry<listImageFormats>::call;

    table.clEnqueueReadBuffer = CommandEntry<CL_COMMAND_READ_BUFFER, readBuffer>::call;
    table.clEnqueueWriteBuffer = CommandEntry<CL_COMMAND_WRITE_BUFFER, writeBuffer>::call;
    table.clEnqueueCopyBuffer = CommandEntry<CL_COMMAND_COPY_BUFFER, copyBuffer>::call;
    table.clEnqueueFillBuffer = CommandEntry<CL_COMMAND_FILL_BUFFER, fillBuffer>::call;
    table.clEnqueueMapBuffer = Entry<mapBuffer>::call;
    table.clEnqueueUnmapMemObject = CommandEntry<CL_COMMAND_UNMAP_MEM_OBJECT, unmap>::call;
    table.clEnqueueReadBufferRect =
        CommandEntry<CL_COMMAND_READ_BUFFER_RECT, transferRect<void>>::call;
    table.clEnqueueWriteBufferRect =
        CommandEntry<CL_COMMAND_WRITE_BUFFER_RECT, transferRect<const void>>::call;
    table.clEnqueueCopyBufferRect = CommandEntry<CL_COMMAND_COPY_BUFFER_RECT, copyRect>::call;
    table.clEnqueueReadImage = CommandEntry<CL_COMMAND_READ_IMAGE, transferImage<void>>::call;
    table.clEnqueueWriteImage =
        CommandEntry<CL_COMMAND_WRITE_IMAGE, transferImage<const void>>::call;
    table.clEnqueueCopyImage = CommandEntry<CL_COMMAND_COPY_IMAGE, copyImage>::call;
    table.clEnqueueCopyImageToBuffer =
        CommandEntry<CL_COMMAND_COPY_IMAGE_TO_BUFFER, copyImageToBuffer>::call;
    table.clEnqueueCopyBufferToImage =
        CommandEntry<CL_COMMAND_COPY_BUFFER_TO_IMAGE, copyBufferToImage>::call;

    table.clCreateSampler = Entry<createSampler>::call;
    table.clCreateSamplerWithProperties = Entry<createSamplerWithProperties>::call;
    table.clRetainSampler = Entry<retain<_cl_sampler>>::call;
    table.clReleaseSampler = Entry<release<_cl_sampler>>::call;
    table.clGetSamplerInfo = InfoEntry<describeSampler>::call;
}

} // namespace kernelpad::simulator
