#include <kernelpad/io/format_functions.h>
#include <kernelpad/io/picture.h>
#include <kernelpad/model/arrays/summary.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/system/memory.h>

#include <QBuffer>
#include <QImage>
#include <QImageReader>
#include <QtEndian>
#include <turbojpeg.h>

#include <bit>
#include <cmath>

namespace kernelpad::io {
namespace {

/// Which of a pixel's red, green, blue and alpha make up the channels of an array.
const std::array<std::vector<std::size_t>, 5> channelPlaces{
    {{}, {0}, {0, 3}, {0, 1, 2}, {0, 1, 2, 3}}};

constexpr std::array channelNames{"", "grey", "grey and alpha", "RGB", "RGBA"};

QImage decode(std::string_view bytes, const char* format)
{
    QByteArray data = QByteArray::fromRawData(bytes.data(), std::ssize(bytes));
    QBuffer buffer(&data);
    QImageReader reader(&buffer, format);
    QSize size = reader.size();
    // A BMP whose top row comes first has a negative height. Qt's own "unknown" is -1 by -1.
    if (size.height() < 0 && size.height() != std::numeric_limits<int>::min())
        size.setHeight(-size.height());
    if (size.isEmpty())
        throw inputError("It is a damaged {} picture. Save or copy it again.", format);

    // Deflate packs at most 1032 bytes into one, and a byte holds at most 8 pixels.
    constexpr std::size_t mostPixelsPerByte = 1032 * 8;
    const std::size_t pixels = static_cast<std::size_t>(size.width()) * size.height();
    const std::string what = fmt::format("{} × {} pixels", size.width(), size.height());
    if (pixels / mostPixelsPerByte > bytes.size())
        throw inputError(
            "The file is shorter than its header says: {} can't hold {}. Save or copy it again.",
            formatBytes(bytes.size()), what);
    // The decoded picture and the array exist together.
    requireFreeMemory(2 * pixels * QImage::toPixelFormat(reader.imageFormat()).bitsPerPixel() / 8,
                      "Decoding " + what);

    QImageReader::setAllocationLimit(0);
    reader.setAutoTransform(true);
    QImage image;
    // A compressed BMP can skip pixels, and Qt leaves those as it finds them.
    if (std::string_view(format) == "BMP") {
        image = QImage(size, reader.imageFormat());
        image.fill(0U);
    }
    if (!reader.read(&image))
        throw inputError("It is a damaged or incomplete {} picture. Save or copy it again.",
                         format);
    return image;
}

template <typename T>
Array takeChannels(const QImage& image, std::size_t channels)
{
    const auto width = static_cast<std::size_t>(image.width());
    const std::size_t step = image.depth() / (8 * sizeof(T));
    const std::vector<std::size_t>& places = channelPlaces.at(channels);
    ArrayBuilder builder(dtypeOf<T>, pictureShape(image.height(), width, channels));
    T* next = builder.values<T>().data();
    for (int y = 0; y < image.height(); ++y) {
        const auto* row = reinterpret_cast<const T*>(image.constScanLine(y));
        for (std::size_t x = 0; x < width; ++x)
            for (const std::size_t place : places)
                *next++ = row[x * step + place];
    }
    return std::move(builder).finish();
}

LoadedArray toArray(QImage image, std::size_t channels, std::string_view format)
{
    const bool grey16 = image.format() == QImage::Format_Grayscale16;
    const bool wide = grey16 || image.depth() == 64;
    // Grey is taken from red, as Qt's conversion to grey would apply the picture's colour space.
    if (channels > 1 || (!grey16 && image.format() != QImage::Format_Grayscale8))
        image.convertTo(wide ? QImage::Format_RGBA64 : QImage::Format_RGBA8888);
    if (image.isNull())
        throw inputError("There isn't enough free memory to decode it.");
    return {.array = wide ? takeChannels<std::uint16_t>(image, channels)
                          : takeChannels<std::uint8_t>(image, channels),
            .description =
                fmt::format("{}, {}-bit {}", format, wide ? 16 : 8, channelNames.at(channels)),
            .origin = Origin::Picture};
}

/// The bytes of the first chunk of this type that stands before the pixels; empty if there is none.
std::string_view findChunk(std::string_view png, std::string_view type)
{
    constexpr std::size_t frame = 12; // the length, the type and the checksum
    for (std::size_t at = 8; at + frame <= png.size() && png.substr(at + 4, 4) != "IDAT";) {
        const std::size_t length = frame + qFromBigEndian<quint32>(&png[at]);
        if (png.substr(at + 4, 4) == type)
            return png.substr(at, length);
        at += length;
    }
    return {};
}

/// Qt's decoder makes up what is damaged or missing, and reports success.
void requireWholeJpeg(std::string_view bytes, const QSize& size)
{
    const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
    // At an eighth of the size, all of the data is still read.
    const int side = (std::max(size.width(), size.height()) + 7) / 8;
    std::vector<unsigned char> pixels(static_cast<std::size_t>(side) * side);
    if (tjDecompress2(decoder.get(), reinterpret_cast<const unsigned char*>(bytes.data()),
                      bytes.size(), pixels.data(), side, 0, side, TJPF_GRAY, 0) == 0)
        return;
    const std::string_view fault = tjGetErrorStr2(decoder.get());
    if (fault.starts_with("Premature"))
        throw inputError(
            "It is an incomplete JPEG picture: its end is missing. Save or copy it again.");
    if (fault.starts_with("Corrupt"))
        throw inputError("It is a damaged JPEG picture ({}). Save or copy it again.", fault);
}

/// Zero past the end of the file.
template <typename T>
T bmpNumber(std::string_view bytes, std::size_t offset)
{
    return offset + sizeof(T) <= bytes.size() ? qFromLittleEndian<T>(&bytes[offset]) : 0;
}

/// What Qt doesn't tell of a BMP file.
struct BmpLayout {
    std::size_t bitsPerPixel = 0;
    std::size_t end = 0; ///< of the pixels
    int bitsOfGreen = 0; ///< if the file has a mask for it
};

BmpLayout bmpLayout(std::string_view bytes)
{
    const auto word = [&](std::size_t at) -> std::size_t { return bmpNumber<quint16>(bytes, at); };
    const auto number = [&](std::size_t at) { return bmpNumber<quint32>(bytes, at); };
    const bool old = number(14) == 12;
    const std::size_t width = old ? word(18) : number(18);
    const std::size_t height = old ? word(20) : std::abs(qint64{bmpNumber<qint32>(bytes, 22)});
    const std::size_t bits = word(old ? 24 : 28);
    const quint32 method = old ? 0 : number(30);
    const bool runLengths = method == 1 || method == 2;
    const bool masks = method == 3 || method == 6;
    return {bits,
            number(10) +
                (runLengths ? number(34) : byteCount({height, divUp(width * bits, 32)}, 4)),
            masks ? std::popcount(number(58)) : 0};
}

template <typename T>
QImage toImage(const Array& array, std::size_t channels)
{
    constexpr bool wide = sizeof(T) == 2;
    const QImage::Format grey = wide ? QImage::Format_Grayscale16 : QImage::Format_Grayscale8;
    const QImage::Format opaque = wide ? QImage::Format_RGBX64 : QImage::Format_RGBX8888;
    const QImage::Format clear = wide ? QImage::Format_RGBA64 : QImage::Format_RGBA8888;
    QImage image(static_cast<int>(array.shape()[1]), static_cast<int>(array.shape()[0]),
                 std::array{grey, clear, opaque, clear}.at(channels - 1));
    if (image.isNull())
        throw inputError("There isn't enough free memory to encode it.");
    const T* pixel = array.values<T>().data();
    for (int y = 0; y < image.height(); ++y) {
        auto* next = reinterpret_cast<T*>(image.scanLine(y));
        for (int x = 0; x < image.width(); ++x, pixel += channels) {
            *next++ = pixel[0];
            if (channels == 1)
                continue;
            *next++ = pixel[channels == 2 ? 0 : 1];
            *next++ = pixel[channels == 2 ? 0 : 2];
            *next++ = channels == 3 ? std::numeric_limits<T>::max() : pixel[channels - 1];
        }
    }
    return image;
}

/// The lowest finite value becomes 0 and the highest 65535.
Array scaleTo16Bits(const Array& array, std::vector<std::string>& warnings)
{
    const ArraySummary summary = summarize(array);
    const double low = summary.min.value_or(0);
    const double high = summary.max.value_or(0);
    // The difference of two large numbers can overflow, and that of their halves can't.
    const double shrink = std::isinf(high - low) ? 0.5 : 1;
    const double range = high * shrink - low * shrink;
    ArrayBuilder builder(DType::UInt16, array.shape());
    std::uint16_t* next = builder.values<std::uint16_t>().data();
    array.visit([&]<typename T>(std::span<const T> values) {
        for (const T& element : values) {
            double value = 0;
            if constexpr (isComplexType<T>)
                value = std::abs(std::complex<double>(element));
            else
                value = static_cast<double>(element);
            const double share = (value * shrink - low * shrink) / range;
            *next++ = share > 0
                          ? static_cast<std::uint16_t>(std::lrint(std::min(share, 1.0) * 65535))
                          : 0;
        }
    });
    warnings.push_back(fmt::format(
        "PNG can't hold {}, so the {} from {:g} to {:g} were scaled to run from 0 to 65535. Save "
        "as npy to keep them.",
        dtypeName(array.dtype()), isComplex(array.dtype()) ? "magnitudes" : "values", low, high));
    if (const std::size_t count = summary.nanCount + summary.infCount; count > 0)
        warnings.push_back(fmt::format("NaN and -inf became 0, and inf became 65535, in {}.",
                                       formatCount(count, "place")));
    return std::move(builder).finish();
}

} // namespace

Shape pictureShape(std::size_t height, std::size_t width, std::size_t channels)
{
    return channels == 1 ? Shape{height, width} : Shape{height, width, channels};
}

LoadedArray readPng(InputFile& file, const ReadOptions&)
{
    std::string bytes = file.readAll();
    if (const std::string_view frames = findChunk(bytes, "acTL");
        frames.size() > 12 && qFromBigEndian<quint32>(&frames[8]) > 1)
        throw inputError(
            "It is an animated PNG of {} frames, which Kernelpad doesn't read. Save the frames as "
            "a TIFF stack or as npy.",
            qFromBigEndian<quint32>(&frames[8]));
    // Qt widens some kinds of pixel to RGBA; the header's colour type tells what the file has.
    constexpr std::size_t colourTypeOffset = 25;
    const char colourType = bytes.size() > colourTypeOffset ? bytes[colourTypeOffset] : '\0';
    const bool palette = (colourType & 1) != 0;
    // Qt would clear the pixels of the one value that such a chunk calls transparent.
    if (const std::string_view key = findChunk(bytes, "tRNS"); !key.empty() && !palette)
        bytes.erase(static_cast<std::size_t>(key.data() - bytes.data()), key.size());
    QImage image = decode(bytes, "PNG");
    const bool alpha = palette ? image.hasAlphaChannel() : (colourType & 4) != 0;
    const std::size_t channels = ((colourType & 2) != 0 ? 3 : 1) + (alpha ? 1 : 0);
    return toArray(std::move(image), channels, "PNG");
}

LoadedArray readJpeg(InputFile& file, const ReadOptions&)
{
    const std::string bytes = file.readAll();
    QImage image = decode(bytes, "JPEG");
    requireWholeJpeg(bytes, image.size());
    const std::size_t channels = image.depth() == 8 ? 1 : 3;
    return toArray(std::move(image), channels, "JPEG");
}

bool resemblesBmp(std::string_view start)
{
    constexpr std::array<quint32, 7> headerSizes{12, 40, 52, 56, 64, 108, 124};
    return start.starts_with("BM") &&
           std::ranges::count(headerSizes, bmpNumber<quint32>(start, 14)) > 0;
}

LoadedArray readBmp(InputFile& file, const ReadOptions&)
{
    const std::string bytes = file.readAll();
    const BmpLayout layout = bmpLayout(bytes);
    // Qt would make up the missing rows, and cut the channels to 8 bits.
    if (layout.end > bytes.size())
        throw inputError(
            "It is an incomplete BMP picture: its end is missing. Save or copy it again.");
    if (layout.bitsOfGreen > 8)
        throw inputError("It has {} bits to a channel, and Kernelpad reads BMP pictures of up to "
                         "8. Save it as a 16-bit PNG.",
                         layout.bitsOfGreen);
    QImage image = decode(bytes, "BMP");
    const bool grey = image.depth() <= 8 && image.allGray();
    const std::size_t colours = image.hasAlphaChannel() ? 4 : 3;
    LoadedArray loaded = toArray(std::move(image), grey ? 1 : colours, "BMP");
    if (layout.bitsPerPixel == 16)
        loaded.description += ", widened from 16 bits a pixel";
    return loaded;
}

std::vector<std::string> writePng(const Writing& to)
{
    constexpr std::size_t longestSide = 1'000'000; // libpng's limit
    const Array& array = to.arrays.front().array;
    const Shape& shape = array.shape();
    const std::size_t channels = shape.size() == 3 ? shape[2] : 1;
    if (shape.size() < 2 || shape.size() > 3 || channels > 4 || array.size() == 0 ||
        std::max(shape[0], shape[1]) > longestSide)
        throw inputError(
            "A picture has the shape [height, width] or [height, width, 1 to 4 channels], with "
            "sides of 1 to {}, and this array has {}. Reshape it, or save it as npy or CSV.",
            formatCount(longestSide), formatShape(shape));

    std::vector<std::string> warnings;
    const QImage image = array.dtype() == DType::UInt8
                             ? toImage<std::uint8_t>(array, channels)
                             : toImage<std::uint16_t>(array.dtype() == DType::UInt16
                                                          ? array
                                                          : scaleTo16Bits(array, warnings),
                                                      channels);
    if (channels == 2)
        warnings.emplace_back("The two channels were taken as grey and alpha, and saved as RGBA.");
    QBuffer buffer;
    if (!image.save(&buffer, "PNG"))
        throw inputError("The picture can't be encoded as PNG. Save it as npy.");
    to.sink({buffer.data().constData(), static_cast<std::size_t>(buffer.size())});
    return warnings;
}

} // namespace kernelpad::io
