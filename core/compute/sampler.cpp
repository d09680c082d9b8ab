#include <kernelpad/compute/image.h>
#include <kernelpad/compute/sampler.h>
#include <kernelpad/compute/status.h>
#include <kernelpad/model/basics/formatted_errors.h>

namespace kernelpad {

Sampler::Sampler(Context context, SamplerOptions options) : context_(std::move(context))
{
    requireImages(context_);
    if (options.address >= SamplerOptions::Address::Repeat && !options.normalized)
        throw argumentError("A sampler can repeat an image only with normalized coordinates. Set "
                            "`normalized`, or clamp instead.");
    constexpr std::array<cl_addressing_mode, 5> modes{CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                                      CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                      CL_ADDRESS_MIRRORED_REPEAT};
    const bool linear = options.filter == SamplerOptions::Filter::Linear;
    handle_ =
        context_.sampler(options.normalized, modes.at(static_cast<std::size_t>(options.address)),
                         linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
}

Sampler::Sampler(cl_sampler other)
    : context_(detail::queryValue<cl_context>(clGetSamplerInfo, other, CL_SAMPLER_CONTEXT))
{
    const auto ask = [other](cl_sampler_info name) {
        return detail::queryValue<cl_uint>(clGetSamplerInfo, other, name);
    };
    handle_ = context_.sampler(ask(CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE,
                               ask(CL_SAMPLER_ADDRESSING_MODE), ask(CL_SAMPLER_FILTER_MODE));
}

} // namespace kernelpad
