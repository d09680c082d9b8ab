#include "scratch.h"
#include "support/test.h"

#include <kernelpad/io/files.h>
#include <kernelpad/io/write.h>

#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

using namespace kernelpad;
using namespace kernelpad::test;
using namespace std::string_literals;

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void bytesComeBackUnchanged()
    {
        const Scratch scratch;
        const std::string bytes = "\xef\xbb\xbf\r\n\0\xff"s;
        io::writeFile(scratch / "Größe 港 (2).cl", bytes);
        QCOMPARE(io::readFile(scratch / "Größe 港 (2).cl", 7), bytes);
        VERIFY_ERROR(Input, "limit", io::readFile(scratch / "Größe 港 (2).cl", 6));
    }

    void onlyOrdinaryFilesAreOpened()
    {
        const Scratch scratch;
        QCOMPARE(mkfifo((scratch / "pipe.npy").c_str(), 0600), 0);
        VERIFY_ERROR(Input, "pipe or a device", io::readArray(scratch / "pipe.npy"));
        VERIFY_ERROR(Input, "pipe or a device", io::writeFile(scratch / "pipe.npy", "x"));
        VERIFY_ERROR(Input, "pipe or a device", io::readArray("/dev/zero", {.dtype = DType::Int8}));
        VERIFY_ERROR(Input, "is a folder", io::listKeys(scratch / ""));
        VERIFY_ERROR(Input, "no such file", io::readFile(scratch / "gone", 10));
        VERIFY_ERROR(Input, "no folder", io::writeFile(scratch / "gone/a.npy", "x"));
    }

    void aFailedSaveLeavesTheOldFileWhole()
    {
        const Scratch scratch;
        const auto path = scratch.put("a.png", "old");
        VERIFY_ERROR(Input, "[3]", io::writeArrays(path, {{"a", Array::of<float>({1, 2, 3})}}));

        // A limit on the size of files stands for a full disk, met by a buffered or a direct write.
        for (const std::size_t size : {2'000, 200'000}) {
            rlimit usual{};
            getrlimit(RLIMIT_FSIZE, &usual);
            const rlimit small{1000, usual.rlim_max};
            const auto handler = std::signal(SIGXFSZ, SIG_IGN);
            setrlimit(RLIMIT_FSIZE, &small);
            const auto error = errorFrom([&] { io::writeFile(path, std::string(size, 'x')); });
            setrlimit(RLIMIT_FSIZE, &usual);
            std::signal(SIGXFSZ, handler);
            QVERIFY(error);
            VERIFY_CONTAINS(error->what(), "Nothing was changed");
        }
        QCOMPARE(io::readFile(path, 10), "old");
        QCOMPARE(scratch.fileCount(), 1U);
    }

    void theContentOutranksTheExtension()
    {
        const Scratch scratch;
        io::writeArrays(scratch / "a.NPY", {{"a", Array::of<int>({1, 2})}});
        const auto renamed = scratch.put("a.csv", io::readFile(scratch / "a.NPY", 1000));
        const io::LoadedArray loaded = io::readArray(renamed, {.key = "x"});
        std::filesystem::resize_file(renamed, 0);
        QCOMPARE(show(loaded.array), "int32[2] 1 2");
        VERIFY_CONTAINS(joined(loaded.warnings), "'key' was ignored");
        QCOMPARE(show(io::readArray(scratch.put("b.dat", "1 2")).array), "float64[1, 2] 1 2");
        VERIFY_ERROR(Input, "isn't the npy file", io::readArray(scratch.put("c.npy", "<html>")));
    }

    void anotherProgramsFormatIsNotTakenForBareNumbers()
    {
        const Scratch scratch;
        const std::string bytes = "RIFF\1\0\2\0"s;
        const auto sound = scratch.put("a.WAV", bytes);
        VERIFY_ERROR(Input, "doesn't read WAV", io::readArray(sound, {.dtype = DType::Int16}));
        QCOMPARE(show(io::readArray(sound, {.offset = 4, .dtype = DType::Int16}).array),
                 "int16[2] 1 2");
        for (const char* name : {"a.dat", "a.BIN", "a"})
            QCOMPARE(
                io::readArray(scratch.put(name, "\1\0\2\0"s), {.dtype = DType::Int16}).array.size(),
                2U);
        VERIFY_ERROR(Input, "doesn't read .i16 files",
                     io::readArray(scratch.put("a.i16", "\1\0\2\0"s), {.dtype = DType::Int16}));
    }

    void rawFilesTakeATypeAShapeAndAnOffset()
    {
        const Scratch scratch;
        const auto path = scratch.put("a.raw", "\xff\xd8\xff\1\0\2\0\3\0\4\0"s);
        const auto read = [&](std::size_t offset, std::optional<Shape> shape = {}) {
            return io::readArray(
                path, {.offset = offset, .dtype = DType::UInt16, .shape = std::move(shape)});
        };
        QCOMPARE(show(read(3).array), "uint16[4] 1 2 3 4");
        QCOMPARE(show(read(3, Shape{2, 2}).array), "uint16[2, 2] 1 2 3 4");
        VERIFY_CONTAINS(joined(read(3, Shape{3}).warnings), "Only part");
        VERIFY_ERROR(Input, "no whole number", read(0));
        VERIFY_ERROR(Input, "too short", read(3, Shape{1 << 30, 1 << 30}));
        VERIFY_ERROR(Input, "beyond", read(12));
        VERIFY_ERROR(Input, "'dtype'", io::readArray(scratch.put("b.dat", "\1\2")));
    }

    void optionsConvertAndReshape()
    {
        const Scratch scratch;
        const auto path = scratch.put("a.csv", "1\n2\n3\n300");
        const auto loaded = io::readArray(path, {.dtype = DType::UInt8, .shape = Shape{2, 2}});
        QCOMPARE(show(loaded.array), "uint8[2, 2] 1 2 3 255");
        VERIFY_CONTAINS(joined(loaded.warnings), "clipped 1 value");
        VERIFY_ERROR(Input, "don't fit the shape [3]", io::readArray(path, {.shape = Shape{3}}));
    }

    void aFormatRefusesWhatItCannotHold()
    {
        const Scratch scratch;
        const io::NamedArray a{"a", Array::of<int>({1, 2})};
        const io::NamedArray b{"b", Array::of<int>({1})};
        VERIFY_ERROR(Input, ".npy, .npz", io::writeArrays(scratch / "a.xls", {a}));
        VERIFY_ERROR(Input, "one array, not 2", io::writeArrays(scratch / "a.npy", {a, b}));
        VERIFY_ERROR(Input, "'a' has 2 rows", io::writeArrays(scratch / "a.csv", {a, b}));
        VERIFY_ERROR(Input, "Two arrays", io::writeArrays(scratch / "a.npz", {a, a}));
        VERIFY_ERROR(Input, "no arrays", io::writeArrays(scratch / "a.npz", {}));
        QCOMPARE(scratch.fileCount(), 0U);
        const io::NamedArray cube{"c", randomArray(DType::Int8, {2, 3, 4}, 1)};
        VERIFY_CONTAINS(joined(io::writeArrays(scratch / "c.csv", {cube})), "6 rows of 4 values");
    }

    void namesStayTextInACsvFile()
    {
        const Scratch scratch;
        const std::vector names{"#a"s, "=1+2"s, "-x"s, "@y"s, "+z"s, "a,\"b\""s, "7"s, "inf"s};
        std::vector<io::NamedArray> columns;
        columns.reserve(names.size());
        for (const std::string& name : names)
            columns.push_back({name, Array::of<int>({1})});
        io::writeArrays(scratch / "a.csv", columns);
        QCOMPARE(io::readFile(scratch / "a.csv", 1000),
                 "\"#a\",'=1+2,'-x,'@y,'+z,\"a,\"\"b\"\"\",'7,'inf\n1,1,1,1,1,1,1,1\n");
        QCOMPARE(io::listKeys(scratch / "a.csv"), names);
    }
};

KERNELPAD_TEST(FilesTest)
#include "files_test.moc"
