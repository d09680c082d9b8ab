#pragma once

#include <kernelpad/model/source/signature.h>
#include <kernelpad/notebook/guessing/kernel_text.h>
#include <kernelpad/notebook/notebook.h>

// What the name, the type and the use of one argument suggest for its value.

namespace kernelpad {

/// The kind of length that an argument is, if it is one.
enum class LengthRole { None, Count, Width, Height, Depth };

LengthRole roleOf(const KernelArgument& argument);

/// For a scalar, a vector, a struct or a sampler.
Setting guessValue(const KernelArgument& argument);

/// For a __local pointer, in a step whose local size has this many dimensions, or none.
Setting guessLocalMemory(const KernelArgument& argument, std::size_t dimensions,
                         const KernelText& text);

/// An array of this shape in elements of the argument's type.
ArrayDef guessArray(const KernelArgument& argument, std::vector<std::string> shape,
                    const KernelText& text);

} // namespace kernelpad
