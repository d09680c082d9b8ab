#include <kernelpad/model/identity.h>
#include <kernelpad/notebook/operations.h>
#include <kernelpad/notebook/workspace.h>

#include <algorithm>
#include <cmath>

namespace kernelpad {
namespace {

using enum OptionInfo::Kind;

std::size_t rowsOf(const ArrayType& src)
{
    return src.shape.size() == 2 ? src.shape[0] : 1;
}

OptionInfo columnsOption()
{
    return {"columns", "Columns", Columns, "",
            "The first column to use, and the one after the last."};
}

OperationInfo fill()
{
    return {"fill",
            "Fill",
            "Sets every element of an array to one value.",
            {{"data", "The array to fill."}},
            {{"value", "Value", Value, "0", "What every element becomes."}}};
}

OperationInfo transpose()
{
    const auto dest = [](const OperandClues& clues) {
        return ArrayType{clues.src.dtype, {clues.src.shape[1], clues.src.shape[0]}};
    };
    return {.name = "transpose",
            .title = "Transpose",
            .summary = "Turns the rows of a matrix into columns.",
            .args = {{"src", "A matrix of shape (rows, columns)."},
                     {"dest", "The result, of shape (columns, rows).", dest}},
            .fewestAxes = 2,
            .mostAxes = 2};
}

OperationInfo hreduce()
{
    const auto dest = [](const OperandClues& clues) {
        // A declared dtype may be the source's own, or any wider integer.
        const DType own = clues.src.dtype;
        const bool suits =
            clues.dtype == own || (clues.dtype && isInteger(own) && isInteger(*clues.dtype) &&
                                   itemSize(*clues.dtype) > itemSize(own));
        return ArrayType{suits ? *clues.dtype : reductionType(clues.options.combine, own),
                         {rowsOf(clues.src)}};
    };
    const auto flops = [](const ArrayType& src, const ArrayType&, const OperationOptions&) {
        return isInteger(src.dtype) ? 0.0 : isComplex(src.dtype) ? 2.0 : 1.0;
    };
    return {.name = "hreduce",
            .title = "Row Reduction",
            .summary = "Combines the elements of each row into one, such as their sum or maximum.",
            .args = {{"src", "A matrix, or one row."},
                     {"dest", "The result: one element for each row.", dest}},
            .options = {{"combine",
                         "Combine",
                         Code,
                         "a + b",
                         "OpenCL C that joins the elements a and b, in any order and grouping.",
                         nullptr,
                         &OperationOptions::combine,
                         {"a + b", "a * b", "max(a, b)", "min(a, b)", "hypot(a, b)"}},
                        {"identity",
                         "Identity",
                         Code,
                         "",
                         "OpenCL C for the value that changes nothing when it is combined. Left "
                         "empty, the usual ones are tried.",
                         nullptr,
                         &OperationOptions::identity,
                         {"0", "1", "-INFINITY", "INFINITY", "INT_MIN", "INT_MAX"}},
                        columnsOption(),
                        {"extra_code", "Extra code", Code, "",
                         "OpenCL C functions for the other two to call.", nullptr,
                         &OperationOptions::extraCode}},
            .fewestAxes = 1,
            .mostAxes = 2,
            .flops = flops};
}

OperationInfo maskedSum()
{
    const auto mask = [](const OperandClues& clues) {
        return ArrayType{DType::Float32, {clues.src.shape[0]}};
    };
    const auto dest = [](const OperandClues& clues) {
        return ArrayType{clues.options.amplitudes ? DType::Float32 : clues.src.dtype,
                         {clues.src.shape[1]}};
    };
    const auto flops = [](const ArrayType& src, const ArrayType&, const OperationOptions& options) {
        return !isComplex(src.dtype) ? 2.0 : options.amplitudes ? 6.0 : 4.0;
    };
    return {.name = "masked_sum",
            .title = "Masked Sum",
            .summary = "Adds up each column, with a weight for each row.",
            .args = {{"src", "A float32 or complex64 matrix."},
                     {"mask", "One float32 weight for each row.", mask},
                     {"dest", "The result: one element for each column.", dest}},
            .options = {{"amplitudes", "Amplitudes", Flag, "False",
                         "Whether to add up magnitudes in place of the values.",
                         &OperationOptions::amplitudes}},
            .dtypes = {DType::Float32, DType::Complex64},
            .fewestAxes = 2,
            .mostAxes = 2,
            .flops = flops};
}

OperationInfo percentile5()
{
    const auto dest = [](const OperandClues& clues) {
        return ArrayType{DType::Float32, {5, rowsOf(clues.src)}};
    };
    return {.name = "percentile5",
            .title = "Five Percentiles",
            .summary = "Finds each row's minimum, maximum, lower and upper quartile, and median.",
            .args = {{"src", "A float32 or complex64 matrix, or one row."},
                     {"dest", "The result, of shape (5, rows).", dest}},
            .options = {columnsOption()},
            .dtypes = {DType::Float32, DType::Complex64},
            .fewestAxes = 1,
            .mostAxes = 2,
            .needsColumns = true};
}

/// Two real lengths have as many frequencies, and as in NumPy the even one is taken unless the
/// array asks for the odd one.
ArrayType fftResult(const OperandClues& clues)
{
    const bool single = clues.src.dtype == DType::Float32 || clues.src.dtype == DType::Complex64;
    ArrayType dest{single ? DType::Complex64 : DType::Complex128, clues.src.shape};
    std::size_t& length = dest.shape.back();
    if (!isComplex(clues.src.dtype)) {
        length = length == 0 ? 0 : length / 2 + 1;
    } else if (clues.dtype && !isComplex(*clues.dtype)) {
        dest.dtype = single ? DType::Float32 : DType::Float64;
        const bool odd =
            length == 1 || (clues.shape && !clues.shape->empty() && clues.shape->back() % 2 == 1);
        length = length == 0 ? 0 : 2 * length - (odd ? 1 : 2);
    }
    return dest;
}

/// The customary count: 5 N log2 N for N complex points, and half of that for real ones.
double fftFlops(const ArrayType& src, const ArrayType& dest, const OperationOptions& options)
{
    const Shape& shape = isComplex(dest.dtype) ? src.shape : dest.shape;
    const std::size_t points =
        elementCount({shape.end() - static_cast<std::ptrdiff_t>(options.dims), shape.end()});
    return (src.dtype == dest.dtype ? 5 : 2.5) * std::log2(points) *
           static_cast<double>(shape.back()) / static_cast<double>(src.shape.back());
}

OperationInfo fft()
{
    return {.name = "fft",
            .title = "Fourier Transform",
            .summary =
                "Transforms the last axes of an array to frequencies or back, without scaling.",
            .args = {{"src", "Real or complex numbers."},
                     {"dest", "The result. Give it a real dtype to transform back to real numbers.",
                      fftResult}},
            .options = {{"dims", "Axes", Dims, "1",
                         "How many of the last axes to transform; the others are batches."},
                        {"inverse", "Inverse", Flag, "False",
                         "Whether to transform from frequencies back to samples.",
                         &OperationOptions::inverse}},
            .dtypes = {DType::Float32, DType::Float64, DType::Complex64, DType::Complex128},
            .fewestAxes = 1,
            .flops = fftFlops};
}

} // namespace

bool OperationInfo::takes(DType dtype) const
{
    return dtypes.empty() || std::ranges::count(dtypes, dtype) > 0;
}

bool OperationInfo::takes(const Shape& shape) const
{
    return shape.size() >= fewestAxes && shape.size() <= mostAxes;
}

const std::vector<OperationInfo>& builtInOperations()
{
    static const std::vector operations{fill(),      transpose(),   hreduce(),
                                        maskedSum(), percentile5(), fft()};
    return operations;
}

const OperationInfo* findOperation(std::string_view name)
{
    return findNamed(builtInOperations(), name);
}

std::string arrayFor(const Step& step, const OperandInfo& argument)
{
    const Setting* given = findSetting(step.args, argument.name);
    return given ? given->text : argument.name;
}

std::string resultOf(const Step& step)
{
    const OperationInfo* operation = findOperation(step.op);
    if (!operation)
        return {};
    std::string result = arrayFor(step, operation->args.back());
    const bool isRead = std::ranges::any_of(operation->args, [&](const OperandInfo& argument) {
        return (!argument.type || &argument != &operation->args.back()) &&
               arrayFor(step, argument) == result;
    });
    return isRead ? "" : result;
}

std::optional<StepPath> shaperOf(const Notebook& notebook, const std::string& array)
{
    const ArrayDef* declared = findNamed(notebook.arrays, array);
    if (array.empty() ||
        (declared && (declared->shape || declared->values || !declared->file.empty())))
        return std::nullopt;
    for (StepPath& path : allSteps(notebook))
        if (resultOf(*findStep(notebook, path)) == array)
            return std::move(path);
    return std::nullopt;
}

std::vector<std::string> arrayNames(const Notebook& notebook)
{
    std::vector<std::string> names = namesOf(notebook.arrays);
    for (const StepPath& path : allSteps(notebook))
        if (std::string result = resultOf(*findStep(notebook, path));
            !result.empty() && std::ranges::count(names, result) == 0)
            names.push_back(std::move(result));
    return names;
}

} // namespace kernelpad
