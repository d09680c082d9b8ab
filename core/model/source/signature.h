#pragma once

#include <kernelpad/model/arrays/dtype.h>

#include <optional>
#include <string>
#include <vector>

namespace kernelpad {

/// What a `sampler_t` argument does.
struct SamplerOptions {
    enum class Filter { Nearest, Linear };
    /// What a read outside the image gives: anything, the nearest edge, zero, or the image again.
    enum class Address { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };

    Filter filter = Filter::Nearest;
    Address address = Address::ClampToEdge;
    bool normalized = false; ///< whether coordinates run from 0 to 1, as the two repeats need
};

/// A type as the device's compiler lays it out, with typedefs resolved.
struct TypeLayout {
    enum class Kind {
        Number, ///< `lanes` values of `scalar`; a 3-vector takes the room of four
        Struct, ///< `members` are its fields
        Array,  ///< a field such as `float w[4]`: `lanes` times the one entry of `members`
        Opaque, ///< void, a union, or a struct whose fields are unknown: only `size` holds
    };

    Kind kind = Kind::Opaque;
    std::size_t size = 0; ///< sizeof, or 0 if unknown
    DType scalar = DType::UInt8;
    std::size_t lanes = 1;
    std::vector<TypeLayout> members;
    std::string fieldName; ///< set on the members of a struct, like `offset`
    std::size_t offset = 0;

    bool operator==(const TypeLayout&) const = default;
};

enum class AddressSpace { Private, Global, Constant, Local };

/// One argument of a kernel, as it is declared.
struct KernelArgument {
    enum class Kind { Value, Pointer, Image, Sampler };

    std::string name;
    std::string typeName; ///< as written, without qualifiers: "real*", "image2d_t"
    Kind kind = Kind::Value;
    AddressSpace space = AddressSpace::Private;
    bool readable = true; ///< false for a write-only image
    bool writable = true; ///< false for a pointer to const or constant memory, a read-only image
    TypeLayout type;      ///< of the value, or of what the pointer points to
    int imageDimensions = 0;

    bool operator==(const KernelArgument&) const = default;
};

/// What a built kernel takes, and what it uses of one device.
struct KernelSignature {
    std::string name;
    std::vector<KernelArgument> args;
    std::vector<std::size_t> requiredLocalSize; ///< reqd_work_group_size: three entries, or none
    std::size_t maxWorkGroupSize = 0;
    std::size_t preferredMultiple = 0;
    std::size_t localMemory = 0; ///< bytes that the kernel itself declares
    std::size_t privateMemory = 0;
    std::optional<std::size_t> registers; ///< NVIDIA only, like `spillBytes`
    std::optional<std::size_t> spillBytes;

    bool operator==(const KernelSignature&) const = default;
};

} // namespace kernelpad
