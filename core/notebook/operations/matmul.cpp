#include <kernelpad/notebook/operations/parts.h>

namespace kernelpad {

namespace {

// The product's m, k and n.

std::string productRows(const OperationCall& call)
{
    return call.either("transpose_a", call.length(1), call.length(0));
}

std::string productDepth(const OperationCall& call)
{
    return call.either("transpose_a", call.length(0), call.length(1));
}

std::string productColumns(const OperationCall& call)
{
    const std::string b = arrayFor(call.step, operationOf(call.step)->args[1]);
    return call.either("transpose_b", b + ".shape0", b + ".shape1");
}

std::vector<std::string> shapeOfB(const OperationCall& call)
{
    const std::string k = productDepth(call);
    const std::string n = productColumns(call);
    return {call.either("transpose_b", n, k), call.either("transpose_b", k, n)};
}

PlainKernel plainProduct(const OperationCall& call)
{
    return {defineElement(call.src.dtype),
            {productColumns(call), productRows(call)},
            {{"k", productDepth(call)},
             {"transpose_a", call.either("transpose_a", "1", "0"), DType::Int32},
             {"transpose_b", call.either("transpose_b", "1", "0"), DType::Int32}}};
}

} // namespace

OperationInfo describeMatMul()
{
    using enum OperandInfo::Use;
    const auto shape = [](const OperationCall& call) {
        return std::vector{productRows(call), productColumns(call)};
    };
    const auto flops = [](const OperationLaunch& launch) {
        return 2 * static_cast<double>(launch.dest().shape[1]);
    };
    const auto guesses = [](DType, std::size_t) {
        return std::vector<OptionGuess>{{}, {{"transpose_b", "True"}}, {{"transpose_a", "True"}}};
    };
    return {
        .name = "matmul",
        .title = "Matrix Product",
        .summary = "Multiplies two matrices.",
        .args = {{"a", Read, "A float32 or float64 matrix of shape (m, k)."},
                 {"b", ReadAsSource, "A matrix of the same dtype and of shape (k, n).", shapeOfB},
                 {"dest", Write, "The result, of shape (m, n).", shape}},
        .options = {{"transpose_a", "Transpose a", OptionInfo::Kind::Flag, "False",
                     "Whether a is stored as (k, m)."},
                    {"transpose_b", "Transpose b", OptionInfo::Kind::Flag, "False",
                     "Whether b is stored as (n, k)."}},
        .dtypes = {DType::Float32, DType::Float64},
        .fewestAxes = 2,
        .mostAxes = 2,
        .flops = flops,
        .plainKernel = plainProduct,
        .guesses = guesses};
}

} // namespace kernelpad
