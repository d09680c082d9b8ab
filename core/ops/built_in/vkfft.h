#pragma once

#include <kernelpad/compute/queue.h>
#include <kernelpad/measure/tuning_cache.h>

#include <array>

namespace kernelpad::detail {

/// Lengths of up to three axes and then the batch, the fastest first. Unused axes are 1.
using FftExtent = std::array<std::size_t, 4>;

/// A transform in VkFFT's terms. No transformed axis may have length 1.
struct VkFftProblem {
    std::size_t dims = 1;
    FftExtent shape = {};
    FftExtent srcPadded = {};
    FftExtent destPadded = {};
    bool real = false; ///< on the source's side if it is forward, and else on the destination's
    bool doubles = false;
    bool inverse = false;
    bool inPlace = false;
};

/// VkFFT's compiled kernels for one problem on one device. Threads may share it.
class VkFftPlan {
public:
    /// Null for a problem that VkFFT refuses or gets wrong, which a single complex transform never
    /// is. The tuning has THREADS, LOCAL_KIB and TABLES.
    static std::unique_ptr<VkFftPlan> make(const Context& context, const Device& device,
                                           const VkFftProblem& problem, const Tuning& tuning);
    virtual ~VkFftPlan() = default;

    /// The size of `temp`, which may be zero.
    virtual std::size_t tempBytes() const = 0;
    virtual bool overwritesSource() const = 0;
    /// The OpenCL C of each kernel.
    virtual const std::vector<std::string>& sources() const = 0;
    virtual void enqueue(const Queue& queue, const Buffer& src, const Buffer& dest,
                         const Buffer& temp) = 0;
};

} // namespace kernelpad::detail
