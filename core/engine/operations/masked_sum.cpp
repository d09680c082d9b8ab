#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/ops/built_in/masked_sum.h>

namespace kernelpad {

MadeOperation makeMaskedSum(const OperationMaker& maker)
{
    const ArrayType& src = maker.launch.src();
    const bool amplitudes = maker.launch.option<bool>("amplitudes");
    const auto sum =
        maker.compiled<MaskedSumTemplate>({amplitudes ? "amplitudes" : "", shapeClassOf(src.shape)},
                                          src.dtype, MaskedSumOptions{amplitudes, src.shape});
    return {std::make_shared<MaskedSum>(sum, maker.queue(), src.shape)};
}

} // namespace kernelpad
