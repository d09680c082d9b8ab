#pragma once

#include <kernelpad/model/arrays/shape.h>
#include <kernelpad/model/source/signature.h>

#include <variant>

namespace kernelpad {

// What each kind of kernel argument is given at a launch.

struct ValueBinding {
    std::vector<std::byte> bytes;
};

struct NullBinding {};

struct BufferBinding {
    std::string array;
    std::size_t start = 0; ///< in bytes, like `size`
    /// None for all of the array. A StepRunner sets it where a swap has changed the array's size.
    std::optional<std::size_t> size;
};

struct LocalBinding {
    std::size_t bytes = 0;
};

struct ImageBinding {
    std::string array;
    Shape size; ///< in pixels, slowest axis first
    std::size_t channels = 1;
    bool normalized = false;

    bool operator==(const ImageBinding&) const = default;
};

using Binding = std::variant<ValueBinding, BufferBinding, LocalBinding, ImageBinding,
                             SamplerOptions, NullBinding>;

/// The array behind a buffer or an image; null for anything else.
inline const std::string* arrayOf(const Binding& binding)
{
    if (const auto* buffer = std::get_if<BufferBinding>(&binding))
        return &buffer->array;
    const auto* image = std::get_if<ImageBinding>(&binding);
    return image ? &image->array : nullptr;
}

/// A step with all its expressions worked out and checked: what the device is asked to do.
struct Launch {
    const KernelSignature* kernel = nullptr;
    Shape global;
    Shape local; ///< empty: the driver chooses
    Shape offset;
    std::vector<Binding> args; ///< one for each of the kernel's
    double bytes = 0;
    double flops = 0;
};

} // namespace kernelpad
