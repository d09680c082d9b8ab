// PBM, PGM and PPM. Qt can't be used for them: it cuts 16 bits to 8, rescales a picture whose
// maximum isn't 255, and fails on a PBM in text that has no spaces.

#include <kernelpad/io/format_functions.h>
#include <kernelpad/io/picture.h>
#include <kernelpad/io/scan.h>
#include <kernelpad/model/basics/units.h>

#include <QtEndian>

namespace kernelpad::io {
namespace {

constexpr std::string_view netpbmSpace = " \t\n\v\f\r";

void skipNetpbmComment(std::string_view& text)
{
    if (text.starts_with('#'))
        text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
}

void skipNetpbmSpace(std::string_view& text)
{
    for (skipNetpbmComment(text); text.substr(0, 1).find_first_of(netpbmSpace) == 0;
         skipNetpbmComment(text))
        text.remove_prefix(1);
}

[[noreturn]] void refuseShortNetpbm()
{
    throw inputError("It is an incomplete picture: its end is missing. Save or copy it again.");
}

std::size_t takeNetpbmNumber(std::string_view& text, std::size_t lowest, std::size_t highest)
{
    skipNetpbmSpace(text);
    if (text.empty())
        refuseShortNetpbm();
    const std::string_view word = text.substr(0, text.find_first_of("# \t\n\v\f\r"));
    const auto number = parseExactly<std::size_t>(word);
    if (!number || *number < lowest || *number > highest)
        throw inputError("It is a damaged picture: it has '{}' in place of a whole number from {} "
                         "to {}.",
                         excerpt(word), lowest, formatCount(highest));
    text.remove_prefix(word.size());
    return *number;
}

template <typename T>
Array takeTextSamples(std::string_view& text, const Shape& shape, std::size_t highest)
{
    if (elementCount(shape) > text.size())
        refuseShortNetpbm();
    ArrayBuilder builder(dtypeOf<T>, shape);
    for (T& sample : builder.values<T>())
        sample = static_cast<T>(takeNetpbmNumber(text, 0, highest));
    return std::move(builder).finish();
}

/// The `size` bytes that follow the header.
std::string_view takeRaster(std::string_view& bytes, std::size_t size)
{
    // One white character ends the header, but programs on Windows may write two.
    skipNetpbmComment(bytes);
    const std::size_t gap = bytes.starts_with("\r\n") && bytes.size() == size + 2 ? 2 : 1;
    if (bytes.size() < gap + size)
        refuseShortNetpbm();
    const std::string_view raster = bytes.substr(gap, size);
    bytes.remove_prefix(gap + size);
    return raster;
}

template <typename T>
Array takeBinarySamples(std::string_view& bytes, const Shape& shape)
{
    const std::string_view raster = takeRaster(bytes, byteCount(shape, sizeof(T)));
    ArrayBuilder builder(dtypeOf<T>, shape);
    qFromBigEndian<T>(raster.data(), std::ssize(builder.values<T>()), builder.bytes().data());
    return std::move(builder).finish();
}

/// In a PBM, 1 is black. It becomes 0 and white 255, as in a PNG of one bit.
std::uint8_t greyOfBit(std::size_t bit)
{
    return bit != 0 ? 0 : 255;
}

Array takeTextBits(std::string_view& text, const Shape& shape)
{
    if (elementCount(shape) > text.size())
        refuseShortNetpbm();
    ArrayBuilder builder(DType::UInt8, shape);
    for (std::uint8_t& pixel : builder.values<std::uint8_t>()) {
        skipNetpbmSpace(text);
        std::string_view digit = text.substr(0, 1);
        pixel = greyOfBit(takeNetpbmNumber(digit, 0, 1));
        text.remove_prefix(1);
    }
    return std::move(builder).finish();
}

Array takeBinaryBits(std::string_view& bytes, const Shape& shape)
{
    const std::size_t rowSize = divUp(shape[1], 8);
    const std::string_view raster = takeRaster(bytes, shape[0] * rowSize);
    ArrayBuilder builder(DType::UInt8, shape);
    std::uint8_t* next = builder.values<std::uint8_t>().data();
    for (std::size_t y = 0; y < shape[0]; ++y)
        for (std::size_t x = 0; x < shape[1]; ++x)
            *next++ = greyOfBit(static_cast<std::uint8_t>(raster[y * rowSize + x / 8]) &
                                (0x80U >> x % 8));
    return std::move(builder).finish();
}

/// What follows the width and the height of a PGM or PPM.
LoadedArray takeSamples(std::string_view& rest, const Shape& shape, bool isText)
{
    const std::size_t highest = takeNetpbmNumber(rest, 1, 65535);
    const bool grey = shape.size() == 2;
    const bool wide = highest > 255;
    LoadedArray loaded{.description = fmt::format("{}, {}-bit {}", grey ? "PGM" : "PPM",
                                                  wide ? 16 : 8, grey ? "grey" : "RGB")};
    if (highest != 255 && highest != 65535)
        loaded.description += fmt::format(", white is {}", highest);
    if (isText)
        loaded.array = wide ? takeTextSamples<std::uint16_t>(rest, shape, highest)
                            : takeTextSamples<std::uint8_t>(rest, shape, highest);
    else
        loaded.array = wide ? takeBinarySamples<std::uint16_t>(rest, shape)
                            : takeBinarySamples<std::uint8_t>(rest, shape);
    return loaded;
}

} // namespace

bool resemblesNetpbm(std::string_view start)
{
    if (start.size() < 3 || start[0] != 'P' || start[1] < '1' || start[1] > '6')
        return false;
    std::string_view rest = start.substr(2);
    skipNetpbmSpace(rest);
    return rest.size() < start.size() - 2 && (rest.empty() || (rest[0] >= '0' && rest[0] <= '9'));
}

LoadedArray readNetpbm(InputFile& file, const ReadOptions&)
{
    const std::string bytes = file.readAll();
    const char kind = bytes.at(1);
    const bool isText = kind <= '3';
    std::string_view rest = std::string_view(bytes).substr(2);
    constexpr std::size_t longestSide = std::numeric_limits<std::int32_t>::max();
    const std::size_t width = takeNetpbmNumber(rest, 1, longestSide);
    const std::size_t height = takeNetpbmNumber(rest, 1, longestSide);
    const Shape shape = pictureShape(height, width, kind == '3' || kind == '6' ? 3 : 1);

    LoadedArray loaded =
        kind == '1' || kind == '4'
            ? LoadedArray{.array = isText ? takeTextBits(rest, shape) : takeBinaryBits(rest, shape),
                          .description = "PBM, black as 0 and white as 255"}
            : takeSamples(rest, shape, isText);
    loaded.origin = Origin::Picture;
    if (isText)
        skipNetpbmSpace(rest);
    if (!rest.empty() && rest != "\n")
        loaded.warnings.push_back(
            fmt::format("The file goes on for {} after its first picture, and only that was read.",
                        formatCount(rest.size(), "byte")));
    return loaded;
}

} // namespace kernelpad::io
