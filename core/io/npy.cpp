#include <kernelpad/io/format_functions.h>
#include <kernelpad/io/keys.h>
#include <kernelpad/io/npy.h>
#include <kernelpad/io/npy_header.h>
#include <kernelpad/model/basics/bytes.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/units.h>

#include <QtEndian>

namespace kernelpad::io {
namespace {

constexpr std::size_t longestHeader = 1 << 20;

/// Reads up to the first element, and takes the bytes that it has read from `remaining`.
NpyLayout readLayout(const ByteSource& source, std::size_t& remaining)
{
    const auto next = [&](std::size_t count) {
        if (count > remaining)
            throw inputError("It ends in the middle of its header. Save or copy it again.");
        remaining -= count;
        std::string text(count, '\0');
        source(std::as_writable_bytes(std::span(text)));
        return text;
    };
    if (next(npySignature.size()) != npySignature)
        throw inputError("It doesn't start as an npy file does.");
    const int version = static_cast<unsigned char>(next(2).front());
    if (version < 1 || version > 3)
        throw inputError("It has version {} of the npy format, and Kernelpad reads 1 to 3.",
                         version);
    const std::size_t length = version == 1 ? qFromLittleEndian<quint16>(next(2).data())
                                            : qFromLittleEndian<quint32>(next(4).data());
    if (length > longestHeader)
        throw inputError("Its header claims to be {} long, and the limit is {}.",
                         formatBytes(length), formatBytes(longestHeader));
    const std::string dictionary = next(length);
    return parseNpyLayout(
        version < 3 ? QString::fromLatin1(dictionary.data(), std::ssize(dictionary)).toStdString()
                    : dictionary);
}

/// Visits the places in a C-order array, with the first axis counting fastest.
class FortranWalk {
public:
    explicit FortranWalk(const Shape& shape) : axes_(shape.size())
    {
        std::size_t stride = 1;
        for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis])
            axes_[axis] = {shape[axis], stride, 0};
    }

    /// Starts again after the last place.
    std::size_t next()
    {
        const std::size_t current = place_;
        for (Axis& axis : axes_) {
            place_ += axis.stride;
            if (++axis.index < axis.length)
                break;
            place_ -= axis.stride * axis.length;
            axis.index = 0;
        }
        return current;
    }

private:
    struct Axis {
        std::size_t length, stride, index;
    };

    std::vector<Axis> axes_;
    std::size_t place_ = 0;
};

/// The file holds one column after another, a column being all elements with the same last index.
/// Taking several at a time fills whole cache lines, and a second copy of the array is never
/// needed.
template <typename T>
void readFortranOrder(const ByteSource& source, const Shape& shape, std::span<T> result)
{
    const std::size_t columns = shape.back();
    const std::size_t rows = result.size() / columns;
    const std::size_t rowsAtOnce = std::min(rows, (16 << 20) / sizeof(T));
    const std::size_t columnsAtOnce =
        std::min({columns, (16 << 20) / sizeof(T) / rowsAtOnce, 16 + 4096 / rows});
    std::vector<T> tile(rowsAtOnce * columnsAtOnce);
    FortranWalk walk({shape.begin(), shape.end() - 1});
    for (std::size_t column = 0; column < columns; column += columnsAtOnce) {
        const std::size_t width = std::min(columnsAtOnce, columns - column);
        for (std::size_t row = 0; row < rows; row += rowsAtOnce) {
            const std::size_t height = std::min(rowsAtOnce, rows - row);
            source(std::as_writable_bytes(std::span(tile).first(width * height)));
            for (std::size_t y = 0; y < height; ++y) {
                T* run = &result[walk.next() * columns + column];
                for (std::size_t x = 0; x < width; ++x)
                    run[x] = tile[x * height + y];
            }
        }
    }
}

/// The last axis is the bytes of a record, which stay together.
void readFortranRecords(const ByteSource& source, const Shape& shape, std::span<std::byte> result)
{
    const std::size_t size = shape.back();
    std::vector<std::byte> piece(std::min(result.size(), roundUp(1 << 20, size)));
    FortranWalk walk({shape.begin(), shape.end() - 1});
    for (std::size_t done = 0; done < result.size(); done += piece.size()) {
        piece.resize(std::min(piece.size(), result.size() - done));
        source(piece);
        for (std::size_t at = 0; at < piece.size(); at += size)
            std::copy_n(&piece[at], size, &result[walk.next() * size]);
    }
}

void swapBytes(std::span<std::byte> bytes, DType dtype)
{
    const std::size_t size = itemSize(dtype) / (isComplex(dtype) ? 2 : 1);
    const auto count = static_cast<qsizetype>(bytes.size() / size);
    if (size == 2)
        qbswap<2>(bytes.data(), count, bytes.data());
    else if (size == 4)
        qbswap<4>(bytes.data(), count, bytes.data());
    else if (size == 8)
        qbswap<8>(bytes.data(), count, bytes.data());
}

void swapFields(std::span<std::byte> records, const NpyLayout& layout)
{
    for (const auto& [field, byteOrder] : layout.fields) {
        if (byteOrder == std::endian::native)
            continue;
        const std::size_t size = byteCount(field.shape, itemSize(field.dtype));
        for (std::size_t at = 0; at < records.size(); at += layout.shape.back())
            swapBytes(records.subspan(at + field.offset, size), field.dtype);
    }
}

Array readElements(const ByteSource& source, const NpyLayout& layout)
{
    ArrayBuilder builder(layout.dtype, layout.shape);
    if (!layout.fortranOrder || layout.shape.size() < 2 || builder.bytes().empty())
        source(builder.bytes());
    else if (!layout.fields.empty())
        readFortranRecords(source, layout.shape, builder.bytes());
    else
        visitDType(layout.dtype, [&]<typename T>(T) {
            readFortranOrder(source, layout.shape, builder.values<T>());
        });
    if (layout.byteOrder != std::endian::native)
        swapBytes(builder.bytes(), layout.dtype);
    swapFields(builder.bytes(), layout);
    return std::move(builder).finish();
}

std::vector<std::string> fieldNames(const NpyLayout& layout)
{
    return listOf(layout.fields, [](const NpyField& stored) { return stored.field.name; });
}

/// Null for an empty key.
const RecordField* chooseField(const NpyLayout& layout, const std::string& key)
{
    if (key.empty())
        return nullptr;
    if (layout.fields.empty())
        throw inputError("The array holds plain numbers, so it has no field '{}'.", excerpt(key));
    return &layout.fields[requireKey(fieldNames(layout), key, "field")].field;
}

ByteSource bytesOf(InputFile& file)
{
    return [&file, offset = std::size_t()](std::span<std::byte> bytes) mutable {
        file.read(std::exchange(offset, offset + bytes.size()), bytes);
    };
}

} // namespace

LoadedArray readNpyFrom(const ByteSource& source, std::size_t size, const std::string& field)
{
    const NpyLayout layout = readLayout(source, size);
    const RecordField* chosen = chooseField(layout, field);
    const std::size_t needed = byteCount(layout.shape, itemSize(layout.dtype));
    if (needed > size)
        throw inputError(
            "The file is shorter than its header says: {} needs {}, and it has {}. Save or "
            "copy it again.",
            formatArrayType(layout.dtype, layout.shape), formatCount(needed, "byte"),
            formatCount(size));

    LoadedArray loaded{readElements(source, layout), {}, "npy"};
    if (chosen) {
        loaded.array = fieldOf(loaded.array, *chosen);
        loaded.description += fmt::format(", field '{}'", excerpt(chosen->name));
    } else if (!layout.fields.empty()) {
        loaded.fields = listOf(layout.fields, &NpyField::field);
        loaded.description += ", records of " + formatCount(layout.shape.back(), "byte");
    }
    if (layout.fortranOrder)
        loaded.description += ", Fortran order";
    if (layout.byteOrder == std::endian::big)
        loaded.description += ", big-endian";
    if (size > needed)
        loaded.warnings.push_back(
            fmt::format("The file goes on for {} after its first array, and only that was read.",
                        formatCount(size - needed, "byte")));
    return loaded;
}

std::string npyHeader(const Array& array)
{
    // The elements start at a multiple of 64 bytes, so that NumPy can map the file.
    std::string header = std::string(npySignature) + std::string{1, 0, 0, 0};
    const std::size_t prefix = header.size();
    header += formatNpyLayout({array.dtype(), array.shape()});
    header.resize(roundUp(header.size() + 1, 64), ' ');
    header.back() = '\n';
    qToLittleEndian(static_cast<quint16>(header.size() - prefix), &header[prefix - 2]);
    return header;
}

LoadedArray readNpy(InputFile& file, const ReadOptions& options)
{
    const bool idleKey = !options.key.empty() && npyFields(file, options).empty();
    LoadedArray loaded = readNpyFrom(bytesOf(file), file.size(), idleKey ? "" : options.key);
    if (idleKey)
        loaded.warnings.emplace_back("'key' was ignored, as the array has no fields.");
    return loaded;
}

std::vector<std::string> npyFields(InputFile& file, const ReadOptions&)
{
    std::size_t size = file.size();
    return fieldNames(readLayout(bytesOf(file), size));
}

std::vector<std::string> writeNpy(const Writing& to)
{
    const Array& array = to.arrays.front().array;
    to.sink(npyHeader(array));
    to.sink(bytesAsText(array.bytes()));
    return {};
}

} // namespace kernelpad::io
