#pragma once

#include <kernelpad/compute/context.h>
#include <kernelpad/model/source/signature.h>

namespace kernelpad {

/// How a kernel reads an image: the value of a `sampler_t` argument.
class Sampler {
public:
    explicit Sampler(Context context, SamplerOptions options = {});
    /// One that reads as this sampler of another library does.
    explicit Sampler(cl_sampler other);

    cl_sampler handle() const { return handle_; }
    const Context& context() const { return context_; }

private:
    Context context_;
    cl_sampler handle_ = nullptr; ///< the context owns it
};

} // namespace kernelpad
