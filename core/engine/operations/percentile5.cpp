#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/ops/built_in/percentile5.h>

#include <bit>

namespace kernelpad {

MadeOperation makePercentile5(const OperationMaker& maker)
{
    const ArrayType& src = maker.launch.src();
    const auto [first, end] = maker.launch.option<ColumnSpan>("columns");
    // Rounded, so that a range that grows with a loop's counter isn't compiled at every pass.
    const std::size_t used = end - first;
    const std::size_t most = roundUp(used, std::max<std::size_t>(std::bit_ceil(used) / 8, 1));
    const auto percentile = maker.compiled<Percentile5Template>(
        {std::to_string(most)}, src.dtype, most > Percentile5Template::columnLimit ? used : most);
    return {std::make_shared<Percentile5>(percentile, maker.queue(), src.shape,
                                          ColumnRange{first, end})};
}

} // namespace kernelpad
