#pragma once

#include <kernelpad/ops/built_in/fft.h>

namespace kernelpad::detail {

/// Random input for one FFT, which its trials share. A full reference would take longer than the
/// tuning, so they check the energy of every transform in the batch, and a sample of the output
/// against the definition, summed in double precision.
class FftTestData {
public:
    /// The description is one that a template has filled in, and isn't empty.
    FftTestData(const Queue& queue, const FftDescription& fft);

    Trial trialOf(const FftTemplate& compiled) const;

private:
    struct State;
    std::shared_ptr<const State> state_;
};

} // namespace kernelpad::detail
