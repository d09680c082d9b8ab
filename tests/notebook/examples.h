#pragma once

#include "support/example_devices.h"
#include "support/test.h"

#include <kernelpad/model/source/signature.h>
#include <kernelpad/notebook/file/file.h>

#include <fmt/core.h>

// Made-up notebooks, signatures and a device, so that nothing here needs a driver.

namespace kernelpad::test {

inline Notebook notebookOf(const std::string& cells)
{
    return parseNotebook("format = 1\n" + cells, "test.kpad");
}

/// 1,024 work-items a group, 48 KiB of local and 64 KiB of constant memory, and buffers of 1 GiB.
inline DeviceInfo exampleGpu()
{
    DeviceInfo device = exampleDevice("0:0", "Example", "Card", "Maker", DeviceType::Gpu, 8, 4);
    device.maxConstantBufferSize = 65536;
    device.images = true;
    return device;
}

inline TypeLayout numberType(DType scalar, std::size_t lanes = 1)
{
    return {TypeLayout::Kind::Number, itemSize(scalar) * (lanes == 3 ? 4 : lanes), scalar, lanes};
}

/// struct { char tag; float2 at; }
inline TypeLayout structType()
{
    TypeLayout type{TypeLayout::Kind::Struct, 16};
    type.members = {numberType(DType::Int8), numberType(DType::Float32, 2)};
    type.members[0].fieldName = "tag";
    type.members[1].fieldName = "at";
    type.members[1].offset = 8;
    return type;
}

inline KernelArgument value(std::string name, TypeLayout type = numberType(DType::Int32))
{
    return {.name = std::move(name), .typeName = "T", .type = std::move(type)};
}

inline KernelArgument pointer(std::string name, TypeLayout type = numberType(DType::Float32),
                              AddressSpace space = AddressSpace::Global)
{
    return {.name = std::move(name),
            .typeName = "T*",
            .kind = KernelArgument::Kind::Pointer,
            .space = space,
            .type = std::move(type)};
}

inline KernelArgument constPointer(std::string name)
{
    KernelArgument argument = pointer(std::move(name));
    argument.writable = false;
    return argument;
}

inline KernelArgument localPointer(std::string name)
{
    return pointer(std::move(name), numberType(DType::Float32), AddressSpace::Local);
}

inline KernelArgument image2d(std::string name)
{
    return {.name = std::move(name),
            .typeName = "image2d_t",
            .kind = KernelArgument::Kind::Image,
            .space = AddressSpace::Global,
            .writable = false,
            .imageDimensions = 2};
}

inline KernelArgument sampler(std::string name)
{
    return {
        .name = std::move(name), .typeName = "sampler_t", .kind = KernelArgument::Kind::Sampler};
}

} // namespace kernelpad::test
