#pragma once

#include <kernelpad/notebook/operations/operations.h>

// Parts that the descriptions of several operations share.

namespace kernelpad {

OptionInfo columnsOption();
OptionInfo extraCodeOption();
/// The options `combine`, `identity` and `extra_code`.
std::vector<OptionInfo> combineOptions(std::string combineHelp, std::string identityHelp);
/// The type in which those combine. A declared dtype may be the source's own, or any wider integer.
DType combinedType(const OperationCall& call);
/// Defines SourceElement, Element, combine_two(a, b) and start_value() for a plain kernel.
std::string defineCombination(const OperationCall& call);
/// The user's `extra_code`, and a function with this heading that returns one of their expressions.
std::string defineFunction(const OperationCall& call, std::string_view heading,
                           const std::string& option);
std::vector<std::string> sameShape(const OperationCall& call);
/// The arithmetic of one addition of the source's elements.
double flopsOfAddition(const OperationLaunch& launch);
/// A plain kernel with one work-item for each row, and the arguments columns, first and end.
PlainKernel kernelOverRows(const OperationCall& call, std::string prelude);
/// "#define Element float". Halves become ushort, since moving them needs no arithmetic.
std::string defineElement(DType dtype);

} // namespace kernelpad
