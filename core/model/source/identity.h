#pragma once

#include <kernelpad/model/arrays/dtype.h>

#include <string>
#include <string_view>

namespace kernelpad {

/// Why this OpenCL C can't be the identity of a reduction of `dtype`, or nothing. To make an
/// integer of an infinity is undefined, and a compiler may then drop the whole kernel.
std::string faultOfIdentity(std::string_view code, DType dtype);

/// OpenCL C for the identity of a reduction, and the functions that it calls.
struct FoundIdentity {
    std::string helpers;
    std::string expression;
    std::string fits; ///< OpenCL C that tests `expression`; empty if it is certainly right
};

/// Finds an identity for a reduction that was given none. The code tries the usual identities on a
/// few values, which a compiler mostly does as it builds. If none fits, a float's is NaN and an
/// integer's 0. `combineFunction` computes `combineText` for the type `Element`, and is defined
/// before it. That is `dtype`, or a vector of it.
FoundIdentity findIdentity(std::string_view combineText, std::string_view combineFunction,
                           DType dtype, bool isVector = false);

/// The type in which NumPy adds or multiplies: 64 bits for all integers. For any other expression,
/// and for floats, it is `dtype` itself.
DType reductionType(std::string_view combineText, DType dtype);

} // namespace kernelpad
