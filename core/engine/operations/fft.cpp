#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/ops/built_in/fft.h>

namespace kernelpad {

MadeOperation makeFft(const OperationMaker& maker)
{
    const ArrayType& src = maker.launch.src();
    const ArrayType& dest = maker.launch.dest();
    const FftDescription wanted{isComplex(dest.dtype) ? src.shape : dest.shape, src.dtype,
                                dest.dtype, maker.launch.option<std::size_t>("dims"),
                                maker.launch.option<bool>("inverse")};
    const auto fft =
        maker.compiled<FftTemplate>({formatArrayType(dest.dtype, wanted.shape),
                                     std::to_string(wanted.dims), wanted.inverse ? "inverse" : ""},
                                    wanted);
    return {std::make_shared<Fft>(fft, maker.queue()), [fft] { return fft.sources(); }};
}

} // namespace kernelpad
