#include <kernelpad/notebook/operations/parts.h>
#include <kernelpad/notebook/problem.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad {
namespace {

bool goesToReal(const OperationCall& call)
{
    return isComplex(call.src.dtype) && call.dtype && !isComplex(*call.dtype);
}

DType transformedType(const OperationCall& call)
{
    const bool single = call.src.dtype == DType::Float32 || call.src.dtype == DType::Complex64;
    if (goesToReal(call))
        return single ? DType::Float32 : DType::Float64;
    return single ? DType::Complex64 : DType::Complex128;
}

/// A real FFT of length 2k and one of 2k + 1 both have k + 1 outputs, so the inverse can't infer
/// its length. As in NumPy it takes the even one, unless the result is declared with the odd one.
std::vector<std::string> transformedShape(const OperationCall& call)
{
    std::vector<std::string> shape;
    for (std::size_t axis = 0; axis < call.src.shape.size(); ++axis)
        shape.push_back(call.length(axis));
    const bool odd = call.shape && !call.shape->empty() && call.shape->back() % 2 == 1;
    if (!isComplex(call.src.dtype) && call.src.shape.back() > 0)
        shape.back() += " // 2 + 1";
    else if (goesToReal(call) && call.src.shape.back() > 1)
        shape.back() += odd ? " * 2 - 1" : " * 2 - 2";
    return shape;
}

void verifyDims(const OperationLaunch& launch)
{
    const auto dims = launch.option<std::size_t>("dims");
    if (dims < 1 || dims > std::min<std::size_t>(3, launch.src().shape.size()))
        refuseArgument(
            fmt::format("'fft' can't transform {} axes of '{}', whose shape is {}. It takes 1 "
                        "to 3, and no more than the array has.",
                        dims, launch.arrays.front(), formatShape(launch.src().shape)));
}

void verifyInverse(const OperationLaunch& launch)
{
    if (launch.option<bool>("inverse") && !isComplex(launch.src().dtype))
        refuseArgument(
            fmt::format("A transform of real numbers is always forward, and '{}' holds {}. "
                        "For the inverse, give it a complex dtype.",
                        launch.arrays.front(), dtypeName(launch.src().dtype)));
}

/// The customary count: 5 N log2 N for N complex points, and half of that for real ones.
double fftFlops(const OperationLaunch& launch)
{
    const ArrayType& src = launch.src();
    const Shape& shape = isComplex(launch.dest().dtype) ? src.shape : launch.dest().shape;
    const auto dims = static_cast<std::ptrdiff_t>(launch.option<std::size_t>("dims"));
    return (src.dtype == launch.dest().dtype ? 5 : 2.5) *
           std::log2(elementCount({shape.end() - dims, shape.end()})) *
           static_cast<double>(shape.back()) / static_cast<double>(src.shape.back());
}

std::string explainRealResult(const OperationCall& call, const ArrayDef& array)
{
    if (!isComplex(call.src.dtype) || array.dtype || !array.isOutput())
        return {};
    return fmt::format(" With no dtype it is real, which asks for the transform back to real "
                       "numbers. For a complex result, give it the dtype {}.",
                       dtypeName(call.src.dtype));
}

std::string numpyTransform(const OperationCall& call)
{
    if (!isComplex(call.src.dtype))
        return "np.fft.rfftn(wide({src}), axes=range(-{dims}, 0))";
    if (goesToReal(call))
        return R"(np.fft.irfftn(wide({src}), {dest}.shape[-{dims}:], range(-{dims}, 0), norm="forward"))";
    const std::string forward = "np.fft.fftn(wide({src}), axes=range(-{dims}, 0))";
    const std::string back = R"(np.fft.ifftn(wide({src}), axes=range(-{dims}, 0), norm="forward"))";
    const std::string inverse = call.option("inverse");
    return inverse == "False"  ? forward
           : inverse == "True" ? back
                               : '(' + back + " if {inverse} else " + forward + ')';
}

} // namespace

OperationInfo describeFft()
{
    using enum OperandInfo::Use;
    return {.name = "fft",
            .title = "Fourier Transform",
            .summary =
                "Transforms the last axes of an array to frequencies or back, without scaling.",
            .args = {{"src", Read, "Real or complex numbers."},
                     {"dest", Write,
                      "The result. Give it a real dtype to transform back to real numbers.",
                      transformedShape, transformedType}},
            .options = {{"dims",
                         "Axes",
                         OptionInfo::Kind::Count,
                         "1",
                         "How many of the last axes to transform; the others are batches.",
                         {},
                         verifyDims},
                        {"inverse",
                         "Inverse",
                         OptionInfo::Kind::Flag,
                         "False",
                         "Whether to transform from frequencies back to samples.",
                         {},
                         verifyInverse}},
            .dtypes = {DType::Float32, DType::Float64, DType::Complex64, DType::Complex128},
            .fewestAxes = 1,
            .flops = fftFlops,
            .spreadsRounding = true,
            .explainMisfit = explainRealResult,
            .numpy = numpyTransform};
}

} // namespace kernelpad
