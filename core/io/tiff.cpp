#include <kernelpad/io/format_functions.h>
#include <kernelpad/io/keys.h>
#include <kernelpad/io/picture.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/system/memory.h>

#include <QRegularExpression>
#include <tiffio.h>

#include <cstdio>
#include <cstring>

namespace kernelpad::io {
namespace {

/// An open file, whose faults become errors and never reach stderr.
class TiffFile {
public:
    explicit TiffFile(const InputFile& input) : size_(input.size())
    {
        TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
        TIFFOpenOptionsSetErrorHandlerExtR(options, keepMessage, &fault_);
        TIFFOpenOptionsSetWarningHandlerExtR(options, keepMessage, nullptr);
        TIFFOpenOptionsSetMaxSingleMemAlloc(
            options, static_cast<tmsize_t>(std::min<std::size_t>(freeMemory(), PTRDIFF_MAX)));
        // "m": no mapping, which would crash if the file shrank.
        handle_.reset(TIFFOpenExt(input.path().string().c_str(), "rm", options));
        TIFFOpenOptionsFree(options);
        check(handle_ != nullptr);
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* get() const { return handle_.get(); }
    std::size_t size() const { return size_; }

    template <typename T>
    T field(std::uint32_t tag) const
    {
        T value = 0;
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

    void check(bool succeeded) const
    {
        if (!succeeded)
            throw inputError(
                "It is a damaged or unsupported TIFF picture ({}). Save or copy it again.",
                fault_[0] != 0 ? QString::fromUtf8(fault_.data()).simplified().toStdString()
                               : "its sizes don't agree");
    }

private:
    using Message = std::array<char, 200>;

    static int keepMessage(TIFF*, void* place, const char*, const char* format, va_list arguments)
    {
        if (auto* message = static_cast<Message*>(place))
            std::vsnprintf(message->data(), message->size(), format, arguments);
        return 1;
    }

    std::size_t size_;
    Message fault_{};
    std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, TIFFClose};
};

struct Page {
    std::uint32_t height;
    std::uint32_t width;
    std::uint16_t channels;
    std::uint16_t bits;
};

DType sampleType(const TiffFile& file, const Page& page)
{
    const auto format = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    constexpr std::array kinds{"", "uint", "int", "float", "uint", "complex int", "complex"};
    const std::string name =
        fmt::format("{}{}", format < kinds.size() ? kinds.at(format) : "", page.bits);
    for (const DType dtype : allDTypes)
        if (dtypeName(dtype) == name)
            return dtype;
    throw inputError(
        "Its samples have the type {}, which OpenCL doesn't have. Save it again with 8, 16, 32 "
        "or 64 bits to a sample.",
        name);
}

/// Copies the samples as they are stored, from strips or tiles, with the channels mixed or apart.
Array readSamples(const TiffFile& file, const Page& page)
{
    const DType dtype = sampleType(file, page);
    ArrayBuilder builder(dtype, pictureShape(page.height, page.width, page.channels));

    const bool tiled = TIFFIsTiled(file.get()) != 0;
    const std::size_t pieceWidth =
        tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : page.width;
    const std::size_t pieceHeight =
        tiled ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
              : std::min(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), page.height);
    const bool apart = file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const std::size_t pixelSize = page.channels * itemSize(dtype);
    const std::size_t storedSize = apart ? itemSize(dtype) : pixelSize;
    const std::size_t pieceSize = byteCount({pieceHeight, pieceWidth}, storedSize);
    file.check(pieceSize > 0);
    requireFreeMemory(builder.bytes().size() + pieceSize, "Decoding it");
    const std::shared_ptr<std::byte> piece = allocateBlock(pieceSize);

    const std::size_t across = divUp(page.width, pieceWidth);
    const std::size_t perPlane = across * divUp(page.height, pieceHeight);
    for (std::size_t index = 0; index < perPlane * (apart ? page.channels : 1); ++index) {
        const std::size_t top = index % perPlane / across * pieceHeight;
        const std::size_t left = index % across * pieceWidth;
        const std::size_t height = std::min(pieceHeight, page.height - top);
        const std::size_t width = std::min(pieceWidth, page.width - left);
        const tmsize_t count = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
            file.get(), static_cast<std::uint32_t>(index), piece.get(),
            static_cast<tmsize_t>(pieceSize));
        file.check(count >= static_cast<tmsize_t>(height * pieceWidth * storedSize));
        for (std::size_t y = 0; y < height; ++y) {
            const std::byte* from = piece.get() + y * pieceWidth * storedSize;
            std::byte* to = &builder.bytes()[((top + y) * page.width + left) * pixelSize +
                                             index / perPlane * storedSize];
            if (storedSize == pixelSize)
                std::memcpy(to, from, width * pixelSize);
            else
                for (std::size_t x = 0; x < width; ++x)
                    std::memcpy(to + x * pixelSize, from + x * storedSize, storedSize);
        }
    }
    return std::move(builder).finish();
}

/// For pixels that mean nothing as they are stored: palette entries, YCbCr and packed bits.
Array readColours(const TiffFile& file, const Page& page, std::size_t channels)
{
    ArrayBuilder raster(DType::UInt32, {page.height, page.width});
    const std::span<std::uint32_t> pixels = raster.values<std::uint32_t>();
    file.check(TIFFReadRGBAImageOriented(file.get(), page.width, page.height, pixels.data(),
                                         file.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1) != 0);
    ArrayBuilder builder(DType::UInt8, pictureShape(page.height, page.width, channels));
    std::byte* next = builder.bytes().data();
    for (const std::uint32_t pixel : pixels)
        for (std::size_t channel = 0; channel < channels; ++channel)
            *next++ = static_cast<std::byte>(pixel >> (8 * channel));
    return std::move(builder).finish();
}

void requireCredibleSize(const TiffFile& file, const Page& page, std::uint16_t colours)
{
    // Zstandard, the best of the usual methods, packs a blank picture 32,768 to 1.
    constexpr std::size_t bestRatio = 100'000;
    const bool packed = file.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE ||
                        colours == PHOTOMETRIC_YCBCR;
    const std::size_t needed = byteCount({page.height, page.width, page.channels}, page.bits) / 8;
    const std::size_t tile = TIFFIsTiled(file.get()) != 0 ? TIFFTileSize64(file.get()) : 0;
    if (std::max(needed, tile) / (packed ? bestRatio : 1) > file.size())
        throw inputError(
            "The file is shorter than its header says: {} × {} pixels need {}, and it has {}. "
            "Save or copy it again.",
            page.width, page.height, formatBytes(std::max(needed, tile)), formatBytes(file.size()));
}

/// Some programs keep a whole stack in one page, behind the pixels of its first plane.
void refuseHiddenPlanes(const TiffFile& file, std::size_t pages)
{
    constexpr std::uint32_t metaMorphPlanes = 33629;
    const char* text = nullptr;
    TIFFGetField(file.get(), TIFFTAG_IMAGEDESCRIPTION, &text);
    const QString description(text);
    const qulonglong claimed = QRegularExpression(R"(^ImageJ=[\s\S]*\bimages=(\d+))")
                                   .match(description)
                                   .captured(1)
                                   .toULongLong();
    const auto depth = file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH);
    const std::string kind =
        depth > 1 ? fmt::format("a volume of {} planes in one page", depth)
        : claimed > pages
            ? fmt::format("an ImageJ stack of {} planes in {}", claimed, formatCount(pages, "page"))
        : description.contains(R"("truncated": true)") ||
                (pages == 1 && TIFFFindField(file.get(), metaMorphPlanes, TIFF_ANY))
            ? "a stack of planes in one page"
            : "";
    if (!kind.empty())
        throw inputError(
            "It is {}, which Kernelpad doesn't read. Save it with a page for each plane, or as "
            "npy.",
            kind);
}

Array readStored(const TiffFile& file)
{
    const Page page{file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                    file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                    file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
                    file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)};
    const auto colours = file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    requireCredibleSize(file, page, colours);
    if (colours == PHOTOMETRIC_PALETTE || colours == PHOTOMETRIC_YCBCR)
        return readColours(file, page, 3);
    if (page.bits < 8)
        return readColours(file, page, page.channels == 1 ? 1 : 3);
    return readSamples(file, page);
}

/// Every page from the current one on, but for previews and masks. Several get one more axis.
Array readPages(const TiffFile& file, std::size_t pages)
{
    std::vector<Array> planes;
    for (std::size_t page = 0; page < pages; ++page) {
        file.check(page == 0 || TIFFReadDirectory(file.get()) != 0);
        const auto kind = file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
        if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0 &&
            (page + 1 < pages || !planes.empty()))
            continue;
        const Array& plane = planes.emplace_back(
            upright(readStored(file), file.field<std::uint16_t>(TIFFTAG_ORIENTATION)));
        if (plane.dtype() != planes[0].dtype() || plane.shape() != planes[0].shape())
            throw inputError(
                "Its pages differ: the first is {}, and page {} is {}. Choose one with 'key', by "
                "its number from 0.",
                formatArrayType(planes[0].dtype(), planes[0].shape()), page,
                formatArrayType(plane.dtype(), plane.shape()));
    }
    if (planes.size() == 1)
        return planes.front();
    Shape shape = planes.at(0).shape();
    shape.insert(shape.begin(), planes.size());
    ArrayBuilder stack(planes[0].dtype(), shape);
    std::byte* next = stack.bytes().data();
    for (const Array& plane : planes)
        next = std::ranges::copy(plane.bytes(), next).out;
    return std::move(stack).finish();
}

} // namespace

std::vector<std::string> tiffPages(InputFile& file, const ReadOptions&)
{
    const std::size_t count = TIFFNumberOfDirectories(TiffFile(file).get());
    return numberedKeys(count > 1 ? count : 0);
}

LoadedArray readTiff(InputFile& file, const ReadOptions& options)
{
    const std::string& key = options.key;
    const TiffFile tiff(file);
    const std::size_t pages = TIFFNumberOfDirectories(tiff.get());
    tiff.check(pages > 0);
    const std::size_t first = key.empty() ? 0 : requireKey(numberedKeys(pages), key, "page");
    tiff.check(TIFFSetDirectory(tiff.get(), static_cast<tdir_t>(first)) != 0);
    if (key.empty() || tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1)
        refuseHiddenPlanes(tiff, pages);

    const std::size_t axes =
        tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) > 1 ||
                tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE
            ? 3
            : 2;
    LoadedArray loaded{readPages(tiff, key.empty() ? pages : 1), {}, "TIFF"};
    if (loaded.array.shape().size() > axes)
        loaded.description += ", " + formatCount(loaded.array.shape()[0], "page");
    else
        loaded.origin = Origin::Picture;
    if (pages > 1 && !key.empty())
        loaded.description += fmt::format(", page {}", first);
    return loaded;
}

} // namespace kernelpad::io
