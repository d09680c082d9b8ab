#include <kernelpad/engine/operations/maker.h>
#include <kernelpad/ops/built_in/hreduce.h>

namespace kernelpad {

MadeOperation makeHReduce(const OperationMaker& maker)
{
    const ArrayType& src = maker.launch.src();
    const auto code = [&](const char* name) { return maker.launch.option<std::string>(name); };
    const DType result = maker.launch.dest().dtype;
    const auto reduce = maker.compiled<HReduceTemplate>(
        {code("combine"), code("identity"), code("extra_code"), shapeClassOf(src.shape),
         std::string(dtypeName(result))},
        src.dtype,
        HReduceOptions{code("combine"), code("identity"), code("extra_code"), src.shape, result});
    const auto [first, end] = maker.launch.option<ColumnSpan>("columns");
    return {std::make_shared<HReduce>(reduce, maker.queue(), src.shape, ColumnRange{first, end})};
}

} // namespace kernelpad
