#pragma once

#include <kernelpad/ops/operation.h>

namespace kernelpad {

/// A batch of Fourier transforms. None is normalised: forward and back multiplies by the number of
/// elements in one transform.
struct FftDescription {
    /// Of the real side, if there is one. The last axis of the complex side then has n / 2 + 1
    /// elements.
    Shape shape;
    /// Of one precision, and at least one of them complex.
    DType srcType = DType::Complex64;
    DType destType = DType::Complex64;
    /// How many of the last axes are transformed: 1, 2 or 3. The others count batches.
    std::size_t dims = 1;
    /// Matters from complex to complex. From real is always forward, and to real always inverse.
    bool inverse = false;
    /// Left empty, there is no padding. Only the transformed axes can have any.
    Shape srcPaddedShape = {};
    Shape destPaddedShape = {};

    Shape srcShape() const;
    Shape destShape() const;
};

/// An FFT, compiled by VkFFT. Unlike other templates it holds the shapes, as they are part of the
/// kernels. Throws an Argument error for a description that breaks the rules above, and a Device
/// error for double precision on a device without it.
///
/// Tuning values: THREADS, LOCAL_KIB and TABLES.
class FftTemplate {
public:
    FftTemplate(const Context& context, FftDescription description, const Tuner& tuner = {});

    /// With the direction and the padded shapes filled in.
    const FftDescription& description() const;
    const Tuning& tuning() const;
    /// The OpenCL C of each kernel that VkFFT wrote for the first device, to study.
    std::vector<std::string> sources() const;

private:
    friend class Fft;
    struct State;
    std::shared_ptr<const State> state_;
};

/// Transforms the slot `src`, which it leaves as it is, into the separate array `dest`. The padding
/// of `dest` may be overwritten. Some transforms have a third slot of scratch memory, `work_area`,
/// which can be aliased.
class Fft : public Operation {
public:
    Fft(FftTemplate fft, const Queue& queue);

    OperationParameters parameters() const override;

private:
    void enqueue() override;

    FftTemplate fft_;
    std::size_t device_; ///< the queue's, among those of the context
};

} // namespace kernelpad
