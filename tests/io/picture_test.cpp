#include "scratch.h"
#include "support/test.h"

#include <kernelpad/io/files.h>
#include <kernelpad/io/write.h>

#include <QImage>
#include <tiffio.h>

using namespace kernelpad;
using namespace kernelpad::test;
using namespace std::string_literals;

namespace {

struct TiffForm {
    int sampleFormat = SAMPLEFORMAT_UINT;
    bool tiled = false;
    bool planes = false;
};

/// Adds a page of shape (height, width, channels), in pieces of 16 rows.
void addPage(TIFF* file, const Array& array, const TiffForm& form)
{
    const auto height = static_cast<std::uint32_t>(array.shape()[0]);
    const auto width = static_cast<std::uint32_t>(array.shape()[1]);
    const std::size_t channels = array.shape()[2];
    const std::size_t size = itemSize(array.dtype());
    TIFFSetField(file, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(file, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(channels));
    TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * size));
    TIFFSetField(file, TIFFTAG_SAMPLEFORMAT, form.sampleFormat);
    TIFFSetField(file, TIFFTAG_PHOTOMETRIC,
                 channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    TIFFSetField(file, TIFFTAG_PLANARCONFIG,
                 form.planes ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(file, TIFFTAG_COMPRESSION, form.tiled ? COMPRESSION_LZW : COMPRESSION_NONE);
    TIFFSetField(file, form.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
    if (form.tiled)
        TIFFSetField(file, TIFFTAG_TILEWIDTH, 16);

    const std::size_t pieceWidth = form.tiled ? 16 : width;
    const std::size_t stored = form.planes ? size : size * channels;
    std::uint32_t index = 0;
    for (std::size_t plane = 0; plane < (form.planes ? channels : 1); ++plane) {
        for (std::size_t top = 0; top < height; top += 16) {
            for (std::size_t left = 0; left < width; left += pieceWidth) {
                std::vector<std::byte> piece(16 * pieceWidth * stored);
                for (std::size_t i = 0; i < 16 * pieceWidth; ++i) {
                    const std::size_t y = top + i / pieceWidth;
                    const std::size_t x = left + i % pieceWidth;
                    if (y < height && x < width)
                        std::copy_n(&array.bytes()[((y * width + x) * channels + plane) * size],
                                    stored, &piece[i * stored]);
                }
                (form.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
                    file, index++, piece.data(), std::ssize(piece));
            }
        }
    }
    TIFFWriteDirectory(file);
}

} // namespace

class PictureTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void tiffKeepsItsSampleTypeInEveryLayout()
    {
        const std::array types{std::pair{DType::UInt8, SAMPLEFORMAT_UINT},
                               std::pair{DType::UInt16, SAMPLEFORMAT_UINT},
                               std::pair{DType::Int16, SAMPLEFORMAT_INT},
                               std::pair{DType::Int32, SAMPLEFORMAT_INT},
                               std::pair{DType::Float16, SAMPLEFORMAT_IEEEFP},
                               std::pair{DType::Float32, SAMPLEFORMAT_IEEEFP},
                               std::pair{DType::Float64, SAMPLEFORMAT_IEEEFP}};
        for (const auto& [dtype, format] : types) {
            for (int layout = 0; layout < 16; ++layout) {
                const bool colour = (layout & 1) != 0;
                const Array array = randomArray(dtype, {19, 37, colour ? 3U : 1U}, layout);
                TIFF* file =
                    TIFFOpen((scratch_ / "a.tif").c_str(), (layout & 2) != 0 ? "wb8" : "wl");
                addPage(file, array, {format, (layout & 4) != 0, (layout & 8) != 0});
                TIFFClose(file);
                QVERIFY(identical(io::readArray(scratch_ / "a.tif").array,
                                  colour ? array : array.reshaped({19, 37})));
            }
        }
    }

    void aTiffPageIsChosenByItsNumber()
    {
        const auto path = scratch_ / "stack.tif";
        TIFF* file = TIFFOpen(path.c_str(), "w");
        addPage(file, Array::of<std::uint8_t>({1, 2}, {1, 2, 1}), {});
        addPage(file, Array::of<std::uint8_t>({3, 4}, {2, 1, 1}), {});
        TIFFClose(file);
        QCOMPARE(io::listKeys(path), (std::vector{"0"s, "1"s}));
        VERIFY_ERROR(Input, "Its pages differ", io::readArray(path));
        QCOMPARE(show(io::readArray(path, {.key = "1"}).array), "uint8[2, 1] 3 4");
        VERIFY_ERROR(Input, "no page '2'", io::readArray(path, {.key = "2"}));
    }

    void aTiffStackGivesAllItsPages()
    {
        const auto path = scratch_ / "volume.tif";
        TIFF* file = TIFFOpen(path.c_str(), "w");
        addPage(file, Array::of<std::uint8_t>({1, 2}, {1, 2, 1}), {});
        addPage(file, Array::of<std::uint8_t>({3, 4}, {1, 2, 1}), {});
        TIFFClose(file);
        QCOMPARE(show(io::readArray(path).array), "uint8[2, 1, 2] 1 2 3 4");
        QCOMPARE(show(io::readArray(path, {.key = "0"}).array), "uint8[1, 2] 1 2");
    }

    void picturesFromAnotherWriterKeepTheirChannels()
    {
        QCOMPARE(scratch_.runNumPy(R"(
import struct, zlib
def png(name, depth, kind, row, extra=(), side=None):
    chunks = [(b'IHDR', struct.pack('>IIBBBBB', side or 2, side or 1, depth, kind, 0, 0, 0)), *extra,
              (b'IDAT', zlib.compress(b'\0' + row)), (b'IEND', b'')]
    open(name, 'wb').write(b'\x89PNG\r\n\x1a\n' + b''.join(
        struct.pack('>I', len(data)) + tag + data + struct.pack('>I', zlib.crc32(tag + data))
        for tag, data in chunks))
png('grey16.png', 16, 0, b'\1\2\xff\xfe', [(b'gAMA', struct.pack('>I', 100000))])
png('keyed16.png', 16, 0, b'\1\2\0\7', [(b'tRNS', b'\0\7')])
png('alpha.png', 8, 4, b'\1\2\3\0')
png('palette.png', 8, 3, b'\1\0', [(b'PLTE', b'\1\2\3\4\5\6')])
png('bits.png', 1, 0, b'\x40')
png('huge.png', 8, 0, b'', side=900000)
def tiff(name, side, bits, colours, pixels):
    tags = [(256, side), (257, side), (258, bits), (259, 1), (262, colours), (273, 8), (279, 2)]
    open(name, 'wb').write(b'II*\0' + struct.pack('<I', 10) + pixels + struct.pack('<H', 7) +
                           b''.join(struct.pack('<HHII', t, 4, 1, v) for t, v in tags) + bytes(4))
tiff('bits.tif', 2, 1, 1, b'\x40\x80')
tiff('huge.tif', 2000000, 8, 1, b'\0\0')
)"),
                 "");
        const auto read = [&](const char* name) {
            return show(io::readArray(scratch_ / name).array);
        };
        QCOMPARE(read("grey16.png"), "uint16[1, 2] 258 65534");
        QCOMPARE(read("keyed16.png"), "uint16[1, 2] 258 7");
        QCOMPARE(read("alpha.png"), "uint8[1, 2, 2] 1 2 3 0");
        QCOMPARE(read("palette.png"), "uint8[1, 2, 3] 4 5 6 1 2 3");
        QCOMPARE(read("bits.png"), "uint8[1, 2] 0 255");
        QCOMPARE(read("bits.tif"), "uint8[2, 2] 0 255 255 0");
        VERIFY_ERROR(Input, "shorter than its header", read("huge.png"));
        VERIFY_ERROR(Input, "shorter than its header", read("huge.tif"));
    }

    void jpegIsReadAndACutFileIsRefused()
    {
        QImage image(64, 48, QImage::Format_RGB888);
        image.fill(QColor(200, 100, 50));
        for (const char* name : {"a.jpg", "a.png"}) {
            QVERIFY(image.save((scratch_ / name).c_str(), nullptr, 95));
            const Array array = io::readArray(scratch_ / name).array;
            QCOMPARE(array.shape(), (Shape{48, 64, 3}));
            const auto pixel = array.values<std::uint8_t>().last(3);
            QVERIFY(std::abs(pixel[0] - 200) + std::abs(pixel[1] - 100) + std::abs(pixel[2] - 50) <
                    5);
            const std::string bytes = io::readFile(scratch_ / name, 1 << 20);
            VERIFY_ERROR(Input, "incomplete",
                         io::readArray(scratch_.put(name, bytes.substr(0, bytes.size() - 30))));
        }
        QVERIFY(
            image.convertToFormat(QImage::Format_Grayscale8).save((scratch_ / "g.jpg").c_str()));
        QCOMPARE(io::readArray(scratch_ / "g.jpg").description, "JPEG, 8-bit grey");
    }

    void netpbmValuesStayAsTheyAreStored()
    {
        const auto load = [&](const std::string& bytes) {
            return io::readArray(scratch_.put("a.pnm", bytes));
        };
        const auto read = [&](const std::string& bytes) { return show(load(bytes).array); };
        QCOMPARE(read("P5 2 1 255\n\n "), "uint8[1, 2] 10 32");
        QCOMPARE(read("P5\r\n# a remark\r\n2 1\r\n15\r\n\1\17"), "uint8[1, 2] 1 15");
        QCOMPARE(read("P5 2 1 1023\n\3\xff\0\1"s), "uint16[1, 2] 1023 1");
        QCOMPARE(read("P6 1 1 65535\n\1\2\3\4\xff\xfe"), "uint16[1, 1, 3] 258 772 65534");
        QCOMPARE(read("P2\n1 2 # size\n1000\n7\n999"), "uint16[2, 1] 7 999");
        QCOMPARE(read("P3 1 1 100 1 2 3\n"), "uint8[1, 1, 3] 1 2 3");
        QCOMPARE(read("P1\n3 1\n101\n"), "uint8[1, 3] 0 255 0");
        QCOMPARE(read("P4\n3 2\n\xa0\x40"), "uint8[2, 3] 0 255 0 255 0 255");
        QCOMPARE(load("P2 1 1 100 7").description, "PGM, 8-bit grey, white is 100");
        VERIFY_CONTAINS(joined(load("P5 1 1 255 aP5 1 1 255 b").warnings), "first picture");
        VERIFY_ERROR(Input, "'256' in place of", read("P2 1 1 255 256"));
        VERIFY_ERROR(Input, "'70000' in place of", read("P5 1 1 70000 abc"));
        for (const char* cut :
             {"P5 2 1 255 a", "P2 2 1 255 1", "P6 900000 900000 255 a", "P4 8 2 a", "P1 2 2 1 0 1"})
            VERIFY_ERROR(Input, "incomplete", read(cut));
    }

    void bmpIsReadInEveryDepthAndACutFileIsRefused()
    {
        QCOMPARE(scratch_.runNumPy(R"(
import struct
def bmp(name, bits, pixels, height=1, method=0, palette=b'', masks=()):
    extra = struct.pack('<4I', *masks).ljust(68, b'\0') if masks else b''
    start = 54 + len(extra) + len(palette)
    open(name, 'wb').write(b'BM' + struct.pack(
        '<IIIIiiHHIIiiII', start + len(pixels), 0, start, 40 + len(extra), 2, height, 1, bits, method,
        len(pixels), 0, 0, len(palette) // 4, 0) + extra + palette + pixels)
greys = b'\7\7\7\0\11\11\11\0'
bmp('rgb.bmp', 24, b'\3\2\1\6\5\4\0\0' + bytes(8), height=2)
bmp('down.bmp', 8, b'\0\1\0\0\1\1\0\0', height=-2, palette=greys)
bmp('palette.bmp', 4, b'\x10\0\0\0', palette=b'\3\2\1\0\6\5\4\0')
bmp('bits.bmp', 1, b'\x40\0\0\0', palette=b'\0\0\0\0\xff\xff\xff\0')
bmp('runs.bmp', 8, b'\1\1\0\1', method=1, palette=greys)
bmp('alpha.bmp', 32, b'\3\2\1\4\7\6\5\0', method=3, masks=(255 << 16, 255 << 8, 255, 255 << 24))
bmp('deep.bmp', 32, bytes(8), method=3, masks=(1023 << 20, 1023 << 10, 1023, 0))
bmp('cut.bmp', 24, bytes(12), height=2)
)"),
                 "");
        const auto read = [&](const char* name) {
            return show(io::readArray(scratch_ / name).array);
        };
        QCOMPARE(read("rgb.bmp"), "uint8[2, 2, 3] 0 0 0 0 0 0 1 2 3 4 5 6");
        QCOMPARE(read("down.bmp"), "uint8[2, 2] 7 9 9 9");
        QCOMPARE(read("palette.bmp"), "uint8[1, 2, 3] 4 5 6 1 2 3");
        QCOMPARE(read("bits.bmp"), "uint8[1, 2] 0 255");
        QCOMPARE(read("runs.bmp"), "uint8[1, 2] 9 7");
        QCOMPARE(read("alpha.bmp"), "uint8[1, 2, 4] 1 2 3 4 5 6 7 0");
        VERIFY_ERROR(Input, "10 bits to a channel", read("deep.bmp"));
        VERIFY_ERROR(Input, "incomplete", read("cut.bmp"));
    }

    void aTableThatStartsLikeAPictureStaysATable()
    {
        for (const char* name : {"a.txt", "a.dat"})
            for (const char* text : {"BMI age\n20 30\n", "P1 P2\n20 30\n"})
                QCOMPARE(show(io::readArray(scratch_.put(name, text)).array),
                         "float64[1, 2] 20 30");
        QCOMPARE(io::readArray(scratch_.put("a.csv", "P2\n1\n1\n9\n7\n")).array.size(), 4U);
    }

    void otherTypesAreScaledAndTheSaveSaysSo()
    {
        const Array array =
            Array::of<double>({-1e308, 1e308, qQNaN(), 0.5e308, qInf(), -qInf()}, {2, 3});
        const std::string warnings = joined(io::writeArrays(scratch_ / "a.png", {{"a", array}}));
        VERIFY_CONTAINS(warnings, "from -1e+308 to 1e+308 were scaled");
        VERIFY_CONTAINS(warnings, "in 3 places");
        QCOMPARE(show(io::readArray(scratch_ / "a.png").array),
                 "uint16[2, 3] 0 65535 0 49151 65535 0");
    }
};

KERNELPAD_TEST(PictureTest)
#include "picture_test.moc"
