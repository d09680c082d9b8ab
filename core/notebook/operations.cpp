#include <kernelpad/notebook/operations.h>

namespace kernelpad {

const std::vector<OperationInfo>& builtInOperations()
{
    using enum OptionInfo::Kind;
    static const OptionInfo columns{"columns", Range, "",
                                    "The first column to use, and the one after the last."};
    static const std::vector<OperationInfo> operations{
        {"fill",
         "Fill",
         "Sets every element of an array to one value.",
         {{"data", "The array to fill."}},
         {{"value", Value, "0", "What every element becomes."}}},
        {"transpose",
         "Transpose",
         "Turns the rows of a matrix into columns.",
         {{"src", "A matrix of shape (rows, columns)."},
          {"dest", "The result, of shape (columns, rows)."}}},
        {"hreduce",
         "Row Reduction",
         "Combines the elements of each row into one, such as their sum or maximum.",
         {{"src", "A matrix, or one row."}, {"dest", "The result: one element for each row."}},
         {{"combine", Code, "a + b", "OpenCL C that joins a and b, in any order and grouping."},
          {"identity", Code, "0", "OpenCL C for the value that changes nothing when combined."},
          {"extra_code", Code, "", "OpenCL C functions for combine to call."},
          columns}},
        {"masked_sum",
         "Masked Sum",
         "Adds up each column, with a weight for each row.",
         {{"src", "A float32 or complex64 matrix."},
          {"mask", "One float32 weight for each row."},
          {"dest", "The result: one element for each column."}},
         {{"amplitudes", Flag, "False", "Adds up magnitudes in place of the values."}}},
        {"percentile5",
         "Five Percentiles",
         "Finds the minimum, maximum, lower and upper quartile and median of each row.",
         {{"src", "A float32 or complex64 matrix, or one row."},
          {"dest", "The result, of shape (5, rows)."}},
         {columns}},
        {"fft",
         "Fourier Transform",
         "Transforms the last axes of an array to frequencies or back, without scaling.",
         {{"src", "Real or complex numbers."}, {"dest", "The result."}},
         {{"dims", Count, "1", "How many of the last axes to transform; the others are batches."},
          {"inverse", Flag, "False", "Transforms from frequencies back to samples."}}},
    };
    return operations;
}

const OperationInfo* findOperation(std::string_view name)
{
    return findNamed(builtInOperations(), name);
}

} // namespace kernelpad
