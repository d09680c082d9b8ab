#include <kernelpad/io/format_functions.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>

namespace kernelpad::io {

LoadedArray readRaw(InputFile& file, const ReadOptions& options)
{
    const std::size_t offset = options.offset.value_or(0);
    if (!options.dtype)
        throw inputError("It is in no format that Kernelpad knows. If it holds bare numbers, give "
                         "their type as 'dtype', and a 'shape' if they have one.");
    if (offset > file.size())
        throw inputError("The offset {} lies beyond its {}.", formatCount(offset),
                         formatCount(file.size(), "byte"));
    const DType dtype = *options.dtype;
    const std::size_t available = file.size() - offset;
    const std::string holds =
        formatCount(available, "byte") + (offset > 0 ? " after the offset" : "");
    if (!options.shape && available % itemSize(dtype) != 0)
        throw inputError(
            "It has {}, which is no whole number of {} values of {} bytes. Check 'dtype' and "
            "'offset'.",
            holds, dtypeName(dtype), itemSize(dtype));
    const Shape shape = options.shape.value_or(Shape{available / itemSize(dtype)});
    const std::size_t needed = byteCount(shape, itemSize(dtype));
    const std::string sizes =
        fmt::format("{} takes {}, and the file has {}", formatArrayType(dtype, shape),
                    formatCount(needed, "byte"), holds);
    if (needed > available)
        throw inputError("It is too short: {}. Check 'dtype', 'shape' and 'offset'.", sizes);

    ArrayBuilder builder(dtype, shape);
    file.read(offset, builder.bytes());
    LoadedArray loaded{std::move(builder).finish(), {}, "raw", {}, Origin::Raw};
    if (offset > 0)
        loaded.description += fmt::format(", from byte {}", formatCount(offset));
    if (needed < available)
        loaded.warnings.push_back(fmt::format("Only part of the file was read: {}.", sizes));
    return loaded;
}

} // namespace kernelpad::io
