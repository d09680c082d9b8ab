#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/ops/built_in/transpose.h>

namespace kernelpad {

MadeOperation makeTranspose(const OperationMaker& maker)
{
    const ArrayType& src = maker.launch.src();
    return {std::make_shared<Transpose>(maker.compiled<TransposeTemplate>({}, src.dtype),
                                        maker.queue(), src.shape)};
}

} // namespace kernelpad
