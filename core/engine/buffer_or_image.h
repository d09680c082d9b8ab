#pragma once

#include <kernelpad/compute/image.h>
#include <kernelpad/engine/guarded_buffer.h>
#include <kernelpad/notebook/binding/launch.h>
#include <kernelpad/notebook/values/workspace.h>
#include <kernelpad/protocol/report.h>

namespace kernelpad {

/// One array on the device. Steps may take it as a buffer or as an image, so it has both forms, and
/// brings one up to date from the other when it is asked for. Each copy is added to a Transfer.
class BufferOrImage {
public:
    BufferOrImage(Queue queue, GuardedBuffer buffer, ArrayType layout);

    const ArrayType& layout() const { return layout_; }

    void fill(std::span<const std::byte> pattern);
    void write(const Array& values, Transfer& transfer);
    void copyFrom(const Buffer& values);
    /// With `isLast`, memory that the device shares with the host is given back as it is read, so
    /// that a large array is never there twice. The device's values are then lost.
    Array read(Transfer& transfer, const ArrayMaker& make = {}, bool isLast = false) const;

    /// The values that were last uploaded or read back, unless a kernel may have written since.
    std::optional<Array> knownValues() const;
    void setKnownValues(const Array& values);

    const Buffer& asBuffer(Transfer& transfer);
    const Image& asImage(const ImageBinding& form, Transfer& transfer);
    /// Makes the other form out of date.
    void willBeWritten(bool throughImage);

    std::optional<Overrun> findOverrun() const;

private:
    Queue queue_;
    GuardedBuffer buffer_;
    ArrayType layout_;
    std::optional<Image> image_;
    ImageBinding form_; ///< of `image_`
    bool bufferIsCurrent_ = true;
    bool imageIsCurrent_ = false;
};

} // namespace kernelpad
