#include "scratch.h"
#include "support/test.h"

#include <kernelpad/io/files.h>

using namespace kernelpad;
using namespace kernelpad::test;
using namespace std::string_literals;

class Hdf5Test : public QObject {
    Q_OBJECT

    Scratch scratch_;

    io::LoadedArray read(const std::string& name, const std::string& key = {})
    {
        return io::readArray(scratch_ / name, {.key = key});
    }

    QString write(const QString& script) { return scratch_.runNumPy("import h5py\n" + script); }

private slots:
    void everyTypeAndLayoutEqualsNumPys()
    {
        QCOMPARE(write(R"(
random = np.random.default_rng(1)
arrays = {}
for name in ('bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64 '
             'complex64 complex128').split():
    a = random.random((3, 4, 5)) * 100 - 2
    arrays[name] = (a > 50 if name == 'bool' else a + 1j * a[::-1] if 'x' in name else a).astype(name)
arrays['scalar'] = np.float32(2.5)
arrays['none'] = np.zeros((0, 3))
arrays['slabs'] = np.arange(2_500_000, dtype='i4').reshape(1000, 2500)
np.savez('want.npz', **arrays)
with h5py.File('all.h5', 'w') as file:
    for name, a in arrays.items():
        file['plain/' + name] = a
        chunks = dict(chunks=tuple(n // 3 + 1 for n in a.shape), compression='gzip', shuffle=True,
                      fletcher32=True) if a.ndim == 3 or name == 'slabs' else {}
        file.create_dataset('packed/große/' + name, data=np.asarray(a, a.dtype.newbyteorder('>')),
                            **chunks)
)"),
                 "");
        const std::vector<std::string> names = io::listKeys(scratch_ / "want.npz");
        QCOMPARE(io::listKeys(scratch_ / "all.h5").size(), 34U);
        for (const std::string& name : names)
            for (const char* group : {"plain/", "/packed/große/"})
                QVERIFY2(
                    identical(read("all.h5", group + name).array, read("want.npz", name).array),
                    (group + name).c_str());
        QCOMPARE(read("all.h5", "plain/int8").description, "HDF5, dataset 'plain/int8'");
        VERIFY_ERROR(Input, "34 datasets", read("all.h5"));
        VERIFY_ERROR(Input, "Did you mean 'plain/scalar'", read("all.h5", "plain/scaler"));
    }

    void lessUsualTypesKeepTheirValues()
    {
        QCOMPARE(write(R"(
with h5py.File('types.hdf5', 'w', libver=('v110', 'v110'), userblock_size=512) as file:
    file['colour'] = np.array([2, -1], h5py.enum_dtype({'red': 2, 'none': -1}, '>i2'))
    file.create_dataset('vectors', (2,), ('f4', (2,)))[...] = [[1, 2], [3, 4]]
    file.create_dataset('unwritten', (2,), 'i4', fillvalue=7)
    file['pairs'] = np.array([(1, 2)], [('real', 'f8'), ('imag', 'f8')])
    file['labelled'] = np.array([('a', 1.5)], [('label', h5py.string_dtype()), ('x', 'f4')])
    twelve = h5py.h5t.STD_I16LE.copy()
    twelve.set_precision(12)
    twelve.set_offset(2)
    file.create_dataset('twelve', (2,), h5py.Datatype(twelve))[...] = [-5, 2047]
)"),
                 "");
        const auto values = [&](const char* key) { return show(read("types.hdf5", key).array); };
        QCOMPARE(values("colour"), "int16[2] 2 -1");
        QCOMPARE(values("vectors"), "float32[2, 2] 1 2 3 4");
        QCOMPARE(values("unwritten"), "int32[2] 7 7");
        QCOMPARE(values("pairs"), "complex128[1] 1+2j");
        QCOMPARE(values("twelve"), "int16[2] -5 2047");
        QCOMPARE(values("labelled.x"), "float32[1] 1.5");
        VERIFY_CONTAINS(joined(read("types.hdf5", "labelled").warnings), "left out: label");
    }

    void nexusAndNetcdfFilesAreRead()
    {
        QCOMPARE(write(R"(
import netCDF4
with h5py.File('scan.nxs', 'w') as file:
    file['entry/title'] = 'a scan'
    file['entry/instrument/counts'] = [1, 2]
    file['entry/data/counts'] = h5py.SoftLink('/entry/instrument/counts')
    file['entry/same'] = file['entry/instrument']
    file['entry/instrument/up'] = file['entry']
for name, form in ('new.nc', 'NETCDF4'), ('old.nc', 'NETCDF3_CLASSIC'):
    with netCDF4.Dataset(name, 'w', format=form) as file:
        file.createDimension('time', None)
        heat = file.createVariable('heat', 'i2', ('time',))
        heat.scale_factor = 0.5
        heat[:] = [1.5, 2]
)"),
                 "");
        QCOMPARE(io::listKeys(scratch_ / "scan.nxs"),
                 (std::vector{"entry/data/counts"s, "entry/instrument/counts"s}));
        for (const char* key : {"entry/data/counts", "/entry/same/counts"})
            QCOMPARE(show(read("scan.nxs", key).array), "int64[2] 1 2");
        QCOMPARE(show(read("new.nc").array), "int16[2] 3 4");
        VERIFY_CONTAINS(joined(read("new.nc").warnings), "scale_factor");
        VERIFY_ERROR(Input, "netCDF-3", read("old.nc"));
    }

    void whatCannotBeReadIsRefusedWithTheCause()
    {
        QCOMPARE(write(R"(
with h5py.File('other.h5', 'w') as file:
    file['group/a'] = [1]
np.arange(4).tofile('outside.raw')
with h5py.File('bad.h5', 'w') as file:
    file['text'] = 'words'
    file['wide'] = np.zeros(2, np.longdouble)
    file['null'] = h5py.Empty('f4')
    file.create_group('group')
    file.create_dataset('ragged', (2,), h5py.vlen_dtype('i4'))
    file['linked'] = h5py.ExternalLink('other.h5', '/group')
    file['indirect'] = h5py.SoftLink('/linked/a')
    file['dangling'] = h5py.SoftLink('/gone')
    file.create_dataset('outside', (4,), 'i8', external=[('outside.raw', 0, 32)])
    layout = h5py.VirtualLayout((1,), 'i8')
    layout[:] = h5py.VirtualSource('other.h5', 'group/a', (1,))
    file.create_virtual_dataset('virtual', layout)
    file.create_dataset('huge', (10**7, 10**7), 'f8', chunks=(10, 10))
    file.create_dataset('filtered', (2,), 'u1', chunks=(2,), compression=300,
                        allow_unknown_filter=True).id.write_direct_chunk((0,), b'ab')
with h5py.File('words.h5', 'w') as file:
    file['title'] = 'words'
)"),
                 "");
        for (const auto& [key, cause] : {std::pair("text", "'text' holds text"),
                                         {"wide", "more than 64 bits"},
                                         {"null", "no values"},
                                         {"group", "is a group"},
                                         {"ragged", "different lengths"},
                                         {"linked", "another file, 'other.h5'"},
                                         {"linked/a", "another file, 'other.h5'"},
                                         {"indirect", "another file, 'other.h5'"},
                                         {"dangling", "leads nowhere"},
                                         {"outside", "external storage"},
                                         {"virtual", "virtual dataset"},
                                         {"huge", "of memory free"},
                                         {"filtered", "filter 300"}})
            VERIFY_ERROR(Input, cause, read("bad.h5", key));
        VERIFY_ERROR(Input, "no array of numbers. 'title' holds text", read("words.h5"));
    }

    /// HDF5 2.0 writes versions that 1.x doesn't know. Here a type gets one that none knows yet.
    void aNewerFormatIsNotCalledDamage()
    {
        QCOMPARE(write(R"(
with h5py.File('new.h5', 'w') as file:
    file['new'] = np.array([1], '<i8')
    file['old'] = np.array([2], '<i2')
data = open('new.h5', 'rb').read()
int64 = bytes([0x08, 0, 0, 8, 0, 0, 0])
open('new.h5', 'wb').write(data.replace(b'\x10' + int64, b'\xf0' + int64))
)"),
                 "");
        VERIFY_ERROR(Input, "'new' seems to be in a newer format", read("new.h5", "new"));
        QCOMPARE(show(read("new.h5", "old").array), "int16[1] 2");
    }

    void damagedFilesAreRefused()
    {
        QCOMPARE(write(R"(
with h5py.File('good.h5', 'w') as file:
    a = file.create_dataset('a', data=np.arange(1000), compression='gzip')
    start = a.id.get_chunk_info(0).byte_offset
bad = bytearray(open('good.h5', 'rb').read())
bad[start + 100] ^= 1
open('flipped.h5', 'wb').write(bad)
)"),
                 "");
        const std::string good = io::readFile(scratch_ / "good.h5", 1 << 20);
        QCOMPARE(io::readArray(scratch_.put("renamed.dat", good)).array.size(), 1000U);
        VERIFY_ERROR(Input, "damaged", read("flipped.h5"));
        VERIFY_ERROR(Input, "shorter than its header",
                     io::readArray(scratch_.put("cut.h5", good.substr(0, good.size() - 1))));
        VERIFY_ERROR(Input, "isn't HDF5", io::readArray(scratch_.put("zeros.h5", "\0\0\0\0"s)));
        VERIFY_ERROR(Input, "isn't the h5 file", io::readArray(scratch_.put("page.h5", "<html>")));
    }

    /// The file has three wrong bytes, on which libhdf5 1.10.8 crashes.
    void aCrashOfTheLibraryIsOnlyAnError()
    {
        VERIFY_ERROR(
            Input, "damaged",
            io::readArray(projectFile("tests/data/arrays/crashes-libhdf5.h5"), {.key = "r"}));
    }
};

KERNELPAD_TEST(Hdf5Test)
#include "hdf5_test.moc"
