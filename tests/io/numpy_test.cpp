#include "scratch.h"
#include "support/test.h"

#include <kernelpad/io/files.h>
#include <kernelpad/io/write.h>

#include <fmt/core.h>

using namespace kernelpad;
using namespace kernelpad::test;
using namespace std::string_literals;

class NumPyTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    io::LoadedArray readHeader(const std::string& dictionary)
    {
        const std::string start = "\x93NUMPY\1\0"s + static_cast<char>(dictionary.size()) + '\0';
        return io::readArray(scratch_.put("made.npy", start + dictionary + std::string(8, '\0')));
    }

private slots:
    void readsEveryTypeOrderAndVersionThatNumPyWrites()
    {
        QCOMPARE(scratch_.runNumPy(R"(
random = np.random.default_rng(1)
for name in ('bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64 '
             'complex64 complex128').split():
    a = (random.random((3, 4, 5)) * 100 - 2).astype(name)
    a = a + 1j * a[::-1] if a.dtype.kind == 'c' else a
    a.tofile(name + '.raw')
    swapped = a.astype(a.dtype.newbyteorder('>'))
    for i, b in enumerate([a, np.asfortranarray(a), np.asfortranarray(swapped)]):
        with open(f'{name}-{i}.npy', 'wb') as file:
            np.lib.format.write_array(file, b, version=(i + 1, 0))
    np.savez_compressed(name + '.npz', other=[1], größe=swapped)
)"),
                 "");
        for (const DType dtype : allDTypes) {
            const std::string name(dtypeName(dtype));
            const Array want =
                io::readArray(scratch_ / (name + ".raw"), {.dtype = dtype, .shape = Shape{3, 4, 5}})
                    .array;
            for (const char* suffix : {"-0.npy", "-1.npy", "-2.npy"})
                QCOMPARE(show(io::readArray(scratch_ / (name + suffix)).array), show(want));
            QVERIFY(
                identical(io::readArray(scratch_ / (name + ".npz"), {.key = "größe"}).array, want));
        }
        QCOMPARE(io::listKeys(scratch_ / "bool.npz"), (std::vector{"other"s, "größe"s}));
        VERIFY_ERROR(Input, "'other' and 'größe'", io::readArray(scratch_ / "bool.npz"));
        VERIFY_ERROR(Input, "no array 'x'", io::readArray(scratch_ / "bool.npz", {.key = "x"}));
    }

    void largeFortranArraysAreTurnedPieceByPiece()
    {
        QCOMPARE(scratch_.runNumPy(R"(
for i, shape in enumerate([(2_100_000, 2), (3, 5001), (301, 7, 53)]):
    np.save(f'f{i}.npy', np.asfortranarray(np.arange(np.prod(shape), dtype='i8').reshape(shape)))
)"),
                 "");
        for (const char* name : {"f0.npy", "f1.npy", "f2.npy"}) {
            const Array array = io::readArray(scratch_ / name).array;
            std::int64_t next = 0;
            QVERIFY(std::ranges::all_of(array.values<std::int64_t>(),
                                        [&](auto v) { return v == next++; }));
            QVERIFY(next > 15'000);
        }
    }

    void numPyReadsOurFilesBackEqual()
    {
        std::vector<io::NamedArray> all;
        for (const DType dtype : allDTypes) {
            const io::NamedArray named{std::string(dtypeName(dtype)),
                                       randomArray(dtype, {300, 3}, 7)};
            const auto bytes = named.array.bytes();
            scratch_.put(named.name + ".raw",
                         {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
            QVERIFY(io::writeArrays(scratch_ / (named.name + ".npy"), {named}).empty());
            QVERIFY(io::writeArrays(scratch_ / (named.name + ".csv"), {named}).empty());
            all.push_back(named);
        }
        all.push_back({"scalar", Array::of<int>({7}, {})});
        all.push_back({"empty", Array::of<float>({}, {0, 3})});
        all.push_back({"=row", Array::of<double>({0.1, 2})});
        io::writeArrays(scratch_ / "all.npz", all);
        io::writeArrays(scratch_ / "two.csv", {all.back(), {"b", Array::of<float>({0.1F, 4})}});
        QCOMPARE(scratch_.runNumPy(R"(
from numpy.testing import assert_array_equal
archive = np.load('all.npz')
assert len(archive.files) == 17
for name in archive.files[:14]:
    want = np.fromfile(name + '.raw', name).reshape(300, 3)
    for got in np.load(name + '.npy'), np.load(name + '.npy', mmap_mode='r'), archive[name]:
        assert (got.dtype, got.shape, got.tobytes()) == (want.dtype, want.shape, want.tobytes())
    told = name if name in ('int64', 'uint64', 'complex64', 'complex128') else float
    assert_array_equal(np.loadtxt(name + '.csv', told, delimiter=','), want)
assert archive['scalar'].shape == () and archive['scalar'] == 7
assert archive['empty'].shape == (0, 3)
assert_array_equal(archive['=row'], [0.1, 2])
assert_array_equal(np.loadtxt('two.csv', delimiter=',', skiprows=1), [[0.1, np.float32(0.1)], [2, 4]])
)"),
                 "");
    }

    void whatIsNotNumbersIsRefusedWithTheCause()
    {
        QCOMPARE(scratch_.runNumPy(R"(
np.save('text.npy', ['a'])
np.save('dates.npy', np.zeros(2, 'M8[s]'))
with open('twice.npy', 'wb') as file:
    np.save(file, [1])
    np.save(file, [2])
)"),
                 "");
        VERIFY_ERROR(Input, "text, not numbers", io::readArray(scratch_ / "text.npy"));
        VERIFY_ERROR(Input, "dates", io::readArray(scratch_ / "dates.npy"));
        VERIFY_CONTAINS(joined(io::readArray(scratch_ / "twice.npy").warnings), "first array");
    }

    void headersAreReadAsPythonWouldAndNotTrusted()
    {
        const auto withShape = [&](const char* shape) {
            return readHeader(
                fmt::format("{{\"shape\":({}),'fortran_order':False,'descr':'=f4'}}", shape));
        };
        QCOMPARE(show(withShape("1L, 2L").array), "float32[1, 2] 0 0");
        VERIFY_ERROR(Input, "shorter than its header", withShape("4000000, 4000000"));
        VERIFY_ERROR(Input, "overflows", withShape("4000000000, 4000000000"));
        VERIFY_ERROR(Input, "damaged at '-1", withShape("-1,"));
        VERIFY_ERROR(Input, "lacks fortran_order and shape", readHeader("{'descr': '<f4'}"));
        VERIFY_ERROR(Input, "type 'f16'", readHeader("{'descr': '<f16'}"));
        VERIFY_ERROR(Input, "limit",
                     io::readArray(scratch_.put("a.npy", "\x93NUMPY\2\0\xff\xff\xff\xff"s)));
    }

    void damagedArchivesAreRefused()
    {
        QCOMPARE(scratch_.runNumPy(R"(
import struct, zipfile
np.savez('good.npz', a=np.arange(100))
good = open('good.npz', 'rb').read()
open('cut.npz', 'wb').write(good[:500])
open('flipped.npz', 'wb').write(good[:500] + b'x' + good[501:])
np.savez_compressed('bomb.npz', a=np.arange(100))
bomb = bytearray(open('bomb.npz', 'rb').read())
struct.pack_into('<I', bomb, bomb.index(b'PK\1\2') + 24, 4_000_000_000)
open('bomb.npz', 'wb').write(bomb)
with zipfile.ZipFile('book.xlsx', 'w') as file:
    file.writestr('xl/workbook.xml', '')
)"),
                 "");
        QCOMPARE(io::readArray(scratch_ / "good.npz").description, "npz, array 'a'");
        VERIFY_ERROR(Input, "its end is missing", io::readArray(scratch_ / "cut.npz"));
        VERIFY_ERROR(Input, "CRC", io::readArray(scratch_ / "flipped.npz"));
        VERIFY_ERROR(Input, "claims to unpack", io::readArray(scratch_ / "bomb.npz"));
        VERIFY_ERROR(Input, "save it as CSV", io::readArray(scratch_ / "book.xlsx"));
    }
};

KERNELPAD_TEST(NumPyTest)
#include "numpy_test.moc"
