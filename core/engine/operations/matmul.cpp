#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/ops/built_in/matmul.h>

namespace kernelpad {

MadeOperation makeMatMul(const OperationMaker& maker)
{
    const OperationLaunch& launch = maker.launch;
    const MatMulOptions options{launch.option<bool>("transpose_a"),
                                launch.option<bool>("transpose_b"), launch.dest().shape};
    const auto product = maker.compiled<MatMulTemplate>({options.transposeA ? "a" : "",
                                                         options.transposeB ? "b" : "",
                                                         formatShape(options.tunedFor)},
                                                        launch.src().dtype, options);
    return {std::make_shared<MatMul>(product, maker.queue(), launch.src().shape,
                                     launch.types[1].shape)};
}

} // namespace kernelpad
