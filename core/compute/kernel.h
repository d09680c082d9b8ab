#pragma once

#include <kernelpad/compute/buffer_pair.h>
#include <kernelpad/compute/image.h>
#include <kernelpad/compute/nd_range.h>
#include <kernelpad/compute/program.h>
#include <kernelpad/compute/sampler.h>

namespace kernelpad {

/// The value of a `__local` pointer: how much memory each work-group gets.
struct LocalMemory {
    std::size_t bytes = 0;

    template <typename T>
    static LocalMemory of(std::size_t count)
    {
        return {byteCount({count}, sizeof(T))};
    }
};

/// Lets a type of another library be a kernel's argument. A specialisation has a static `convert`
/// that returns something that a Kernel takes. clhpp.h has those for OpenCL-CLHPP.
template <typename T>
struct ForeignArgument {
};

/// One function of a program, ready to launch. It is cheap to make, and holds the state of its
/// arguments, so each thread needs its own.
///
/// Every argument is checked against the kernel's signature, and a mismatch is an Argument error:
///
///     global or constant pointer   DeviceArray or BufferPair of that type; Buffer; nullptr
///     local pointer                LocalMemory
///     image, sampler               Image, Sampler
///     integer                      any integer or enum whose value fits
///     other number, vector         exactly that type: float, Half, cl_int4, std::complex<float>
///     struct                       a struct of the same size
class Kernel {
public:
    /// Throws an Argument error that lists the program's kernels if none has this name.
    Kernel(const Program& program, std::string_view name);
    Kernel(Kernel&& other) noexcept;
    Kernel& operator=(Kernel&& other) noexcept;
    ~Kernel();

    cl_kernel handle() const;
    const Program& program() const;
    /// On the context's first device.
    const KernelSignature& signature() const;
    const std::string& name() const { return signature().name; }

    /// Starts the kernel with all of its arguments, which hold for this launch only; or with none,
    /// to use those of `setArg`. Throws a Launch error that gives the limit if the device can't run
    /// these sizes.
    template <typename... Args>
    Event launch(const Queue& queue, const NdRange& range, Args&&... args)
    {
        passAll(queue, args...);
        return submit(queue, range, true);
    }

    /// As `launch`, without the cost of an event.
    template <typename... Args>
    void enqueue(const Queue& queue, const NdRange& range, Args&&... args)
    {
        passAll(queue, args...);
        submit(queue, range, false);
    }

    /// Sets one argument for the launches to come, and keeps its memory alive until it is replaced.
    template <typename T>
    void setArg(std::size_t index, const T& value)
    {
        const auto& own = converted(value);
        pass(index, own);
        if constexpr (std::is_same_v<T, DeviceArray>)
            keep(index, value.buffer());
        else if constexpr (std::is_constructible_v<Kept, decltype(own)>)
            keep(index, own);
        else
            keep(index, {});
    }

    /// For a number, vector or struct whose type is known only at run time: just its size is
    /// checked.
    void setArgBytes(std::size_t index, std::span<const std::byte> bytes);
    /// Forgets what `setArg` gave, and lets its memory go.
    void clearArgs();
    /// The position of the argument with this name.
    std::size_t argIndex(std::string_view name) const;

private:
    struct State;
    using Kept =
        std::variant<std::monostate, Buffer, Image, Sampler, Handle<cl_mem>, Handle<cl_sampler>>;

    template <typename... Args>
    void passAll(const Queue& queue, Args&... args)
    {
        begin(queue, sizeof...(args));
        [[maybe_unused]] std::size_t index = 0;
        (pass(index++, onDevice(queue, args)), ...);
    }

    template <typename T>
    static decltype(auto) converted(const T& value)
    {
        if constexpr (requires { ForeignArgument<T>::convert(value); })
            return ForeignArgument<T>::convert(value);
        else
            return value;
    }

    template <typename T>
    static decltype(auto) onDevice(const Queue& /*queue*/, const T& value)
    {
        return converted(value);
    }

    static const DeviceArray& onDevice(const Queue& queue, BufferPair& pair)
    {
        pair.upload(queue);
        return pair.device();
    }

    template <typename T>
    void pass(std::size_t index, const T& value)
    {
        static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> &&
                          !std::is_array_v<T>,
                      "A kernel can't take host memory, a raw handle, a region or a const "
                      "BufferPair. Give it a DeviceArray or a Buffer.");
        if constexpr (std::is_enum_v<T>)
            pass(index, static_cast<std::underlying_type_t<T>>(value));
        else if constexpr (std::is_integral_v<T>)
            passInteger(index, static_cast<std::uint64_t>(value), std::is_signed_v<T>);
        else if constexpr (ArrayElement<T>)
            passValue(index, std::as_bytes(std::span(&value, 1)), &elementTypeOf<T>());
        else
            passValue(index, std::as_bytes(std::span(&value, 1)), nullptr);
    }

    void pass(std::size_t index, const DeviceArray& array);
    void pass(std::size_t index, const Buffer& buffer);
    void pass(std::size_t index, std::nullptr_t);
    void pass(std::size_t index, LocalMemory memory);
    void pass(std::size_t index, const Image& image);
    void pass(std::size_t index, const Sampler& sampler);
    void pass(std::size_t index, const Handle<cl_mem>& memory);
    void pass(std::size_t index, const Handle<cl_sampler>& sampler);
    void passInteger(std::size_t index, std::uint64_t bits, bool isSigned);
    /// `type` is null for a struct that has no name in OpenCL.
    void passValue(std::size_t index, std::span<const std::byte> bytes, const ElementType* type);
    void keep(std::size_t index, Kept owner);

    void begin(const Queue& queue, std::size_t argumentCount);
    Event submit(const Queue& queue, const NdRange& range, bool wantEvent);

    std::unique_ptr<State> state_;
};

} // namespace kernelpad
