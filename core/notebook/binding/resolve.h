#pragma once

#include <kernelpad/model/source/signature.h>
#include <kernelpad/notebook/notebook.h>

// How a step's settings are matched to its kernel's arguments. The results still hold expressions
// as text: the engine evaluates them (bind_argument.h), and an export prints them.

namespace kernelpad {

/// One number or vector of an argument that is passed by value. A struct has several.
struct NumberField {
    std::size_t offset = 0;
    TypeLayout type;
    std::vector<std::string> lanes; ///< an expression for each lane, or one for them all
    std::string label;              ///< within the argument: "mass", "p.w[2]"
    std::string subject;            ///< starts an error's message: "The field 'mass'"
};

/// A number, a vector or a struct.
struct ValueArgument {
    std::vector<NumberField> fields;
};

/// A buffer or an image.
struct ArrayArgument {
    std::string array; ///< empty for a null pointer
    std::string reinterpret = "0";
    std::string normalized = "0";
    /// The part of a buffer that is passed, in the array's elements. Either may be empty.
    std::string offset;
    std::string count;

    bool isPart() const { return !offset.empty() || !count.empty(); }
};

/// A __local pointer.
struct LocalArgument {
    std::string count; ///< of elements
};

struct SamplerArgument {
    std::string filter;  ///< "nearest" or "linear"
    std::string address; ///< one of samplerAddressNames
    std::string normalized;
};

using ResolvedArgument = std::variant<ValueArgument, ArrayArgument, LocalArgument, SamplerArgument>;

/// In the order of SamplerOptions::Address.
inline const std::vector<std::string> samplerAddressNames{"none", "clamp_to_edge", "clamp",
                                                          "repeat", "mirrored_repeat"};

/// What the step gives the argument or, if nothing, the argument's own name.
Setting settingFor(const Step& step, const KernelArgument& argument);

/// Throws an Argument error if the setting's form doesn't suit the argument's type.
ResolvedArgument resolveArgument(const KernelArgument& argument, const Setting& setting);

/// The step's local size, or else the one that the kernel requires, or else none.
std::vector<std::string> localSizeOf(const KernelStep& step, const KernelSignature& kernel);

/// True for a global or constant pointer and for an image.
bool takesArray(const KernelArgument& argument);

/// The name of the array that the step gives such an argument; empty for a null pointer.
std::string arrayFor(const Step& step, const KernelArgument& argument);

/// One argument of a kernel or of a built-in operation, as a step uses it.
struct StepArgument {
    std::string name;
    std::string array; ///< empty if it takes none
    bool mayWrite = false;
    bool isByName = false; ///< the step doesn't mention it, so it takes whatever has its name
};

/// Of a Python step, only the arrays that it writes. Empty for a loop, and for a step whose kernel
/// or operation is unknown.
std::vector<StepArgument> argumentsOf(const Notebook& notebook, const Step& step,
                                      const std::vector<KernelSignature>& kernels);

} // namespace kernelpad
