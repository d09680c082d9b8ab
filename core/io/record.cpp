#include <kernelpad/io/record.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <cstring>

namespace kernelpad::io {

Array fieldOf(const Array& records, const RecordField& field)
{
    Shape shape = records.shape();
    const std::size_t size = byteCount(field.shape, itemSize(field.dtype));
    const std::size_t recordSize = shape.empty() ? 0 : shape.back() * itemSize(records.dtype());
    if (shape.empty() || size > recordSize || field.offset > recordSize - size)
        throw argumentError("An array {} has no room for the field '{}'.",
                            formatArrayType(records.dtype(), shape), field.name);
    shape.pop_back();
    shape.insert(shape.end(), field.shape.begin(), field.shape.end());

    ArrayBuilder builder(field.dtype, shape);
    const std::span<std::byte> to = builder.bytes();
    const std::span<const std::byte> from = records.bytes();
    for (std::size_t i = 0; i * size < to.size(); ++i)
        std::memcpy(&to[i * size], &from[i * recordSize + field.offset], size);
    return std::move(builder).finish();
}

} // namespace kernelpad::io
