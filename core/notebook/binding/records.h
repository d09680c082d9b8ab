#pragma once

#include <kernelpad/model/source/signature.h>
#include <kernelpad/notebook/values/input.h>

// A kernel's structs, and NumPy's records that stand for them.

namespace kernelpad {

/// The numbers of a struct, in order. Those of nested structs have names such as "pos.x" and
/// "p[1].x". Empty for any other type.
std::vector<io::RecordField> fieldsOfStruct(const TypeLayout& type);

/// Throws an Argument error if the input holds records, and their fields aren't where the device
/// has those of the argument's struct.
void requireSameFields(const KernelArgument& argument, const std::string& array,
                       const Input& input);

} // namespace kernelpad
