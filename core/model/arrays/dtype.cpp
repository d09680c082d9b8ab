#include <kernelpad/model/arrays/dtype.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>

namespace kernelpad {

std::string_view dtypeName(DType dtype)
{
    constexpr std::array names{"bool",    "int8",    "uint8",     "int16",     "uint16",
                               "int32",   "uint32",  "int64",     "uint64",    "float16",
                               "float32", "float64", "complex64", "complex128"};
    return names.at(static_cast<std::size_t>(dtype));
}

std::string_view openClName(DType dtype)
{
    constexpr std::array names{"uchar", "char",  "uchar", "short", "ushort", "int",    "uint",
                               "long",  "ulong", "half",  "float", "double", "float2", "double2"};
    return names.at(static_cast<std::size_t>(dtype));
}

DType parseDType(std::string_view name)
{
    const std::string wanted = toLower(trim(name));
    std::vector<std::string> names;
    for (const DType dtype : allDTypes) {
        if (wanted == dtypeName(dtype) || (dtype != DType::Bool && wanted == openClName(dtype)))
            return dtype;
        names.emplace_back(dtypeName(dtype));
    }
    throw inputError("'{}' is not a dtype.{} The dtypes are {}.", name, didYouMean(wanted, names),
                     joinWords(names));
}

} // namespace kernelpad
