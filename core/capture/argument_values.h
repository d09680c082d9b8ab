#pragma once

#include <kernelpad/intercept/launch_record.h>
#include <kernelpad/notebook/notebook.h>

// What a notebook writes for the bytes that a program has passed.

namespace kernelpad {

/// For a number, a vector or a struct. Throws an Input error for a type whose fields are unknown.
Setting settingOfValue(const TypeLayout& type, std::string_view bytes);

Setting settingOfTable(std::vector<Setting> items);
Setting settingOfSampler(const SamplerOptions& sampler);

/// The dtype and shape for a buffer of so many bytes that a kernel takes as `element`s. If it has
/// one element for each work-item, its shape follows `global`.
ArrayType typeOfBuffer(const TypeLayout& element, std::size_t bytes, const Shape& global);

/// Whether the array can be passed for such a pointer as it is, without `reinterpret`.
bool suits(const ArrayType& array, const TypeLayout& element, std::size_t bytes);

/// An image's pixels, with their channels as a kernel sees them: red first.
struct PixelLayout {
    ArrayType array;
    bool normalized = false;
    std::vector<std::size_t> channels; ///< where each is within a stored pixel
};

/// Throws an Input error for a format that a notebook doesn't have.
PixelLayout layoutOfImage(const intercept::RecordedMemory& image);

} // namespace kernelpad
