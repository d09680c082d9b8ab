#include "scratch.h"
#include "support/test.h"

using namespace kernelpad;
using namespace kernelpad::test;
using namespace std::string_literals;

class RecordsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    io::LoadedArray read(const std::string& name, const io::ReadOptions& options = {})
    {
        return io::readArray(scratch_ / name, options);
    }

private slots:
    void initTestCase()
    {
        QCOMPARE(scratch_.runNumPy(R"(
import h5py
point = [('x', 'f4'), ('y', 'i2')]
kind = np.dtype([('kind', 'u1'), ('gain', 'f8'), ('taps', 'i4', (2, 3)), ('pos', point),
                 ('p', point, (2,)), ('z', 'c8'), ('on', '?'), ('größe', 'f2'), ('tag', 'S3')],
                align=True)
a = np.frombuffer(np.random.default_rng(1).bytes(12 * kind.itemsize), kind).reshape(3, 4).copy()
a['on'] = a['kind'] > 127
a['tag'] = b'abc'
np.save('aligned.npy', a)
a.view('u1').reshape(3, 4, -1).tofile('bytes.raw')
swapped = a.astype(kind.newbyteorder('>'))
np.save('turned.npy', np.asfortranarray(swapped))
np.savez('both.npz', **{'run.1': a, 'run': [1]})
with h5py.File('table.h5', 'w') as file:
    file['all/rows'] = swapped
np.savez('fields.npz', **{name: a[name] for name in ('kind', 'gain', 'taps', 'z', 'on', 'größe')},
         **{f'pos.{c}': a['pos'][c] for c in 'xy'},
         **{f'p[{i}].{c}': a['p'][..., i][c] for c in 'xy' for i in (0, 1)},
         tag=np.tile(np.frombuffer(b'abc', 'u1'), (3, 4, 1)))
np.save('packed.npy', np.array([(1, 2.5), (3, 4.5)], [('a', 'u1'), (('a title', 'b'), 'f4')]))
np.save('other.npy', np.array([('é', 5)], [('name', '>U1'), ('when', 'M8[s]')]))
np.save('none.npy', np.zeros(0, 'f4,i4'))
np.save('objects.npy', np.zeros(1, 'f4,O'))
np.save('many.npy', np.zeros(0, [('p', point, (1_000_000,))]))
)"),
                 "");
    }

    void wholeRecordsAreTheirBytesWithAListOfFields()
    {
        const io::LoadedArray loaded = read("aligned.npy");
        QCOMPARE(loaded.description, "npy, records of 80 bytes");
        QVERIFY(
            identical(loaded.array,
                      read("bytes.raw", {.dtype = DType::UInt8, .shape = Shape{3, 4, 80}}).array));
        const std::vector<io::RecordField> fields{{"kind", 0, DType::UInt8},
                                                  {"gain", 8, DType::Float64},
                                                  {"taps", 16, DType::Int32, {2, 3}},
                                                  {"pos.x", 40, DType::Float32},
                                                  {"pos.y", 44, DType::Int16},
                                                  {"p[0].x", 48, DType::Float32},
                                                  {"p[0].y", 52, DType::Int16},
                                                  {"p[1].x", 56, DType::Float32},
                                                  {"p[1].y", 60, DType::Int16},
                                                  {"z", 64, DType::Complex64},
                                                  {"on", 72, DType::Bool},
                                                  {"größe", 74, DType::Float16},
                                                  {"tag", 76, DType::UInt8, {3}}};
        QVERIFY(loaded.fields == fields);
        QVERIFY(read("table.h5").fields == fields);
        QVERIFY(read("both.npz", {.key = "run.1"}).fields == fields);
        QCOMPARE(io::listKeys(scratch_ / "aligned.npy").size(), fields.size());
    }

    void everyFieldEqualsNumPysInAnyOrderAndFormat()
    {
        const std::vector<io::RecordField> fields = read("aligned.npy").fields;
        QCOMPARE(fields.size(), 13U);
        for (const auto& [name, prefix] : {std::pair("aligned.npy", ""),
                                           {"turned.npy", ""},
                                           {"both.npz", "run.1."},
                                           {"table.h5", "/all/rows."}}) {
            for (const io::RecordField& field : fields) {
                const std::string want = show(read("fields.npz", {.key = field.name}).array);
                const io::LoadedArray alone = read(name, {.key = prefix + field.name});
                QCOMPARE(show(alone.array), want);
                QVERIFY(alone.fields.empty());
            }
        }
        QCOMPARE(show(io::fieldOf(read("turned.npy").array, fields[2])),
                 show(read("fields.npz", {.key = "taps"}).array));
    }

    void packedEmptyAndUnusualRecordsAreRead()
    {
        QCOMPARE(read("packed.npy").array.shape(), (Shape{2, 5}));
        QCOMPARE(show(read("packed.npy", {.key = "b", .dtype = DType::Float64}).array),
                 "float64[2] 2.5 4.5");
        QCOMPARE(show(read("other.npy", {.key = "name"}).array), "uint32[1, 1] 233");
        QCOMPARE(show(read("other.npy", {.key = "when"}).array), "int64[1] 5");
        QCOMPARE(show(read("none.npy", {.key = "f1"}).array), "int32[0]");
    }

    void aShapeKeepsTheFieldsOnlyIfItKeepsTheRecords()
    {
        for (const Shape& shape : {Shape{12}, Shape{12, 80}}) {
            const io::LoadedArray loaded = read("aligned.npy", {.shape = shape});
            QCOMPARE(loaded.array.shape(), (Shape{12, 80}));
            QCOMPARE(loaded.fields.size(), 13U);
        }
        QVERIFY(read("aligned.npy", {.shape = Shape{960}}).fields.empty());
    }

    void whatRecordsCannotGiveIsRefused()
    {
        QCOMPARE(read("packed.npy", {.dtype = DType::UInt8}).fields.size(), 2U);
        VERIFY_ERROR(Input, "fields 'a' and 'b'", read("packed.npy", {.dtype = DType::Float32}));
        VERIFY_ERROR(Input, "leave out 'convert'",
                     read("packed.npy", {.dtype = DType::UInt8, .convert = {"scale"}}));
        VERIFY_ERROR(Input, "Did you mean 'gain'", read("aligned.npy", {.key = "gian"}));
        VERIFY_ERROR(Input, "no field 'x'", read("both.npz", {.key = "run.x"}));
        VERIFY_ERROR(Input, "Python objects", read("objects.npy"));
        VERIFY_ERROR(Input, "100,000 fields", read("many.npy"));
        VERIFY_ERROR(Argument, "no room",
                     io::fieldOf(read("packed.npy").array, {"b", 2, DType::Float32}));
    }
};

KERNELPAD_TEST(RecordsTest)
#include "records_test.moc"
