#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/ops/built_in/fill.h>

namespace kernelpad {

MadeOperation makeFill(const OperationMaker& maker)
{
    const ArrayType& src = maker.launch.src();
    auto fill = std::make_shared<Fill>(maker.compiled<FillTemplate>({}, src.dtype), maker.queue(),
                                       src.shape);
    fill->setValueBytes(maker.launch.option<std::vector<std::byte>>("value"));
    return {fill};
}

} // namespace kernelpad
