#include "parts.h"

#include <kernelpad/model/system/memory.h>

#include <matio.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <future>

namespace kernelpad::reader {
namespace {

/// matio reports some failures only to its log.
bool matioHasComplained = false;

[[noreturn]] void refuseDamaged(std::string_view cause)
{
    throw inputError("It is a damaged MATLAB file: {}. Save or copy it again.", cause);
}

/// The bytes of one variable in a file of version 5 to 7. matio checks neither their length nor
/// their checksum, and would make up what is missing.
struct Stretch {
    std::size_t offset = 0;
    std::size_t size = 0;
    bool compressed = false;
};

constexpr std::size_t matlabHeaderSize = 128;

/// What the end of a file's header says. A file of version 4 has no header.
struct MatlabVersion {
    unsigned number = MAT_FT_MAT4;
    bool bigEndian = false;
};

std::uint32_t readNumber(std::istream& file, int size, bool bigEndian)
{
    std::uint32_t number = 0;
    for (int i = 0; i < size; ++i)
        number |= static_cast<std::uint32_t>(file.get() & 0xff)
                  << 8 * (bigEndian ? size - 1 - i : i);
    return number;
}

MatlabVersion versionOf(const std::string& path)
{
    std::ifstream file(path, std::ios::binary);
    for (const bool bigEndian : {false, true}) {
        file.seekg(matlabHeaderSize - 4);
        const std::uint32_t number = readNumber(file, 2, bigEndian);
        if (readNumber(file, 2, bigEndian) == ('M' << 8 | 'I') &&
            (number == MAT_FT_MAT5 || number == MAT_FT_MAT73))
            return {number, bigEndian};
    }
    return {};
}

std::vector<Stretch> findStretches(const std::string& path, bool bigEndian)
{
    constexpr std::size_t tagSize = 8;
    const std::size_t end = std::filesystem::file_size(path);
    std::ifstream file(path, std::ios::binary);
    std::vector<Stretch> stretches;
    for (std::size_t at = matlabHeaderSize; at < end; at += tagSize + stretches.back().size) {
        file.seekg(static_cast<std::streamoff>(at));
        const bool compressed = readNumber(file, 4, bigEndian) == MAT_T_COMPRESSED;
        const std::size_t size = readNumber(file, 4, bigEndian);
        if (at + tagSize + size > end)
            refuseDamaged("its end is missing");
        if (size == 0)
            break;
        stretches.push_back({at + tagSize, size, compressed});
    }
    return stretches;
}

/// Throws if the checksum is wrong.
std::size_t unpackedSize(const std::string& path, const Stretch& stretch)
{
    if (!stretch.compressed)
        return stretch.size;
    std::ifstream file(path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(stretch.offset));
    constexpr uInt piece = 1 << 16;
    std::vector<Bytef> packed(piece);
    std::vector<Bytef> unpacked(piece);
    z_stream stream{};
    int status = inflateInit(&stream);
    while (status == Z_OK) {
        if (stream.avail_in == 0) {
            file.read(reinterpret_cast<char*>(packed.data()), piece);
            stream.next_in = packed.data();
            stream.avail_in = static_cast<uInt>(file.gcount());
        }
        stream.next_out = unpacked.data();
        stream.avail_out = piece;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    const std::size_t size = stream.total_out;
    inflateEnd(&stream);
    if (status != Z_STREAM_END)
        refuseDamaged("a variable can't be unpacked, or has a wrong checksum");
    return size;
}

/// NumPy's code for the type of a real number or of half a complex one. Empty for other classes.
std::string_view laneCode(const matvar_t& variable)
{
    constexpr std::array codes{"f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"};
    if (variable.class_type < MAT_C_DOUBLE || variable.class_type > MAT_C_UINT64)
        return {};
    return variable.isLogical != 0 && variable.class_type == MAT_C_UINT8
               ? "b1"
               : codes.at(variable.class_type - MAT_C_DOUBLE);
}

Shape shapeOf(const matvar_t& variable)
{
    return variable.dims && variable.rank > 0 ? Shape(variable.dims, variable.dims + variable.rank)
                                              : Shape{0};
}

Header headerOf(const matvar_t& variable)
{
    const std::string_view code = laneCode(variable);
    Header header{fmt::format("'={}'", code), Mat_SizeOfClass(variable.class_type),
                  shapeOf(variable), true};
    if (variable.isComplex != 0) {
        header.itemSize *= 2;
        header.descr = code.starts_with('f')
                           ? fmt::format("'=c{}'", header.itemSize)
                           : fmt::format("[('real', {0}), ('imag', {0})]", header.descr);
    }
    return header;
}

std::string refusalOf(const matvar_t& variable)
{
    switch (variable.class_type) {
    case MAT_C_CHAR:
        return holdsText;
    case MAT_C_CELL:
        return isCellArray;
    case MAT_C_SPARSE:
        return isSparse;
    case MAT_C_STRUCT:
        return elementCount(shapeOf(variable)) == 1 ? isStruct : isStructArray;
    case MAT_C_EMPTY:
        return isEmpty;
    default:
        if (laneCode(variable).empty())
            return isObject;
        return elementCount(shapeOf(variable)) == 0 ? isEmpty : "";
    }
}

/// matio keeps the real and the imaginary parts in two arrays.
void sendInterleaved(const mat_complex_split_t& parts, std::size_t count, std::size_t laneSize)
{
    constexpr std::size_t atOnce = 1 << 14;
    std::vector<std::byte> piece;
    for (std::size_t first = 0; first < count; first += atOnce) {
        const std::size_t last = std::min(first + atOnce, count);
        piece.resize(2 * laneSize * (last - first));
        std::byte* next = piece.data();
        for (std::size_t i = first; i < last; ++i)
            for (const void* part : {parts.Re, parts.Im})
                next =
                    std::copy_n(static_cast<const std::byte*>(part) + i * laneSize, laneSize, next);
        sendBytes(piece);
    }
}

/// A variable of the file, with what keeps it alive.
struct Variable {
    std::string path;
    std::shared_ptr<mat_t> file;
    std::shared_ptr<matvar_t> info;
    Stretch stretch;
};

/// `array` is the variable itself or one of its fields.
void sendVariable(const Variable& variable, matvar_t& array)
{
    const Header header = headerOf(array);
    const std::size_t count = elementCount(header.shape);
    const std::size_t size = byteCount(header.shape, header.itemSize);
    // A double may be stored in one byte, and deflate packs at most 1032 bytes into one.
    const auto requireRoom = [count](std::size_t bytes) {
        if (count > bytes)
            refuseDamaged("a variable is shorter than its shape says");
    };
    requireRoom(variable.stretch.size * (variable.stretch.compressed ? 1032 : 1));
    requireFreeMemory(2 * size, "Reading a variable of shape " + formatShape(header.shape));
    sendHeader(header);

    auto unpacked = std::async(std::launch::async, unpackedSize, variable.path, variable.stretch);
    matioHasComplained = false;
    const int failure = Mat_VarReadDataAll(variable.file.get(), &array);
    requireRoom(unpacked.get());
    if (failure != 0 || matioHasComplained || !array.data || array.nbytes == 0)
        refuseDamaged("the values of a variable can't be read");
    if (array.isComplex != 0)
        sendInterleaved(*static_cast<const mat_complex_split_t*>(array.data), count,
                        header.itemSize / 2);
    else
        sendBytes({static_cast<const std::byte*>(array.data), size});
}

void addParts(const Variable& variable, matvar_t* array, const std::string& name,
              std::vector<Part>& parts)
{
    parts.push_back(
        {name, refusalOf(*array), [variable, array] { sendVariable(variable, *array); }});
    if (parts.back().refusal != isStruct)
        return;
    char* const* names = Mat_VarGetStructFieldnames(array);
    for (unsigned i = 0; names && array->data && i < Mat_VarGetNumberOfFields(array); ++i)
        if (matvar_t* field = Mat_VarGetStructFieldByIndex(array, i, 0); field && names[i])
            addParts(variable, field, fmt::format("{}.{}", name, names[i]), parts);
}

} // namespace

std::vector<Part> matlabParts(const std::string& path)
{
    const MatlabVersion version = versionOf(path);
    // matio would follow links to other files here, and stops at the first function handle.
    if (version.number == MAT_FT_MAT73)
        return matlabHdf5Parts(path);
    const bool isOld = version.number == MAT_FT_MAT4;
    const std::vector<Stretch> stretches =
        isOld ? std::vector<Stretch>() : findStretches(path, version.bigEndian);

    // The message is const only in newer versions of matio.
    Mat_LogInitFunc("", [](int, auto*) { matioHasComplained = true; });
    mat_t* opened = Mat_Open(path.c_str(), MAT_ACC_RDONLY);
    if (!opened)
        throw inputError("It is damaged, or isn't a MATLAB file. Save it again with save -v7.");
    const std::shared_ptr<mat_t> file(opened, Mat_Close);

    std::vector<Part> parts;
    for (std::size_t i = 0; isOld || i < stretches.size(); ++i) {
        const std::shared_ptr<matvar_t> info(Mat_VarReadNextInfo(opened), Mat_VarFree);
        if (!info && isOld)
            break;
        if (!info)
            refuseDamaged("the description of a variable can't be read");
        // matio gives no name to an object, and MATLAB none to the data of all objects.
        if (!info->name || *info->name == '\0')
            continue;
        const Stretch stretch =
            isOld ? Stretch{.size = std::filesystem::file_size(path)} : stretches[i];
        addParts({path, file, info, stretch}, info.get(), info->name, parts);
    }
    return parts;
}

} // namespace kernelpad::reader
