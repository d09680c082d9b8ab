#pragma once

#include <kernelpad/compute/context.h>

namespace kernelpad {

struct SamplerOptions {
    enum class Filter { Nearest, Linear };
    /// What a read outside the image gives: anything, the nearest edge, zero, or the image again.
    enum class Address { None, ClampToEdge, Clamp, Repeat, MirroredRepeat };

    Filter filter = Filter::Nearest;
    Address address = Address::ClampToEdge;
    bool normalized = false; ///< whether coordinates run from 0 to 1, as the two repeats need
};

/// How a kernel reads an image: the value of a `sampler_t` argument.
class Sampler {
public:
    explicit Sampler(Context context, SamplerOptions options = {});

    cl_sampler handle() const { return handle_; }
    const Context& context() const { return context_; }

private:
    Context context_;
    cl_sampler handle_ = nullptr; ///< the context owns it
};

} // namespace kernelpad
