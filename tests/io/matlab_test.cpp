#include "scratch.h"
#include "support/test.h"

#include <kernelpad/io/files.h>

using namespace kernelpad;
using namespace kernelpad::test;
using namespace std::string_literals;

class MatlabTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    io::LoadedArray read(const std::string& name, const std::string& key = {})
    {
        return io::readArray(scratch_ / name, {.key = key});
    }

private slots:
    void initTestCase()
    {
        QCOMPARE(scratch_.runNumPy(R"(
import h5py, struct
from scipy import io, sparse
random = np.random.default_rng(1)
arrays = {}
for name in ('bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64 '
             'complex64 complex128').split():
    a = random.random((3, 4, 5)) * 100 - 2
    arrays[name] = (a > 50 if name == 'bool' else a + 1j * a[::-1] if 'x' in name else a).astype(name)
big = random.random((150, 200)) * (1 + 2j)
np.savez('want.npz', **arrays, **{'s.big': big, 's.inner.n': [[7.0]]})
everything = dict(arrays, s={'big': big, 'title': 'a', 'inner': {'n': 7.0}}, text='words',
                  cells=np.array([1, 'a'], object), thin=sparse.eye(3, format='csc'),
                  nothing=np.zeros((0, 0)), several=np.ones((1, 2), [('x', 'f8')]))
io.savemat('v5.mat', everything)
io.savemat('v7.mat', everything, do_compression=True)
matrix = np.array([[1., 2, 3], [4, 5, 6]])
io.savemat('v4.mat', {'title': 'words', 'A': matrix}, format='4')
io.savemat('one5.mat', {'A': matrix})
io.savemat('one7.mat', {'A': big}, do_compression=True)

def put(group, name, value):
    if isinstance(value, dict):
        made, kind = group.create_group(name), 'struct'
        for field in value:
            put(made, field, value[field])
    elif isinstance(value, str):
        made, kind = group.create_dataset(name, data=[[ord(c)] for c in value], dtype='u2'), 'char'
    else:
        a = np.atleast_2d(value).T.copy()
        lane = a.real.dtype
        kind = {'bool': 'logical', 'float32': 'single', 'float64': 'double'}.get(lane.name, lane.name)
        stored = {'b': 'u1', 'c': [('real', lane), ('imag', lane)]}.get(a.dtype.kind, lane)
        made = group.create_dataset(name, data=a.view(stored), compression='gzip')
    made.attrs['MATLAB_class'] = np.bytes_(kind)
    return made
with h5py.File('v73.mat', 'w', userblock_size=512) as file:
    for name in [*arrays, 's', 'text']:
        put(file, name, everything[name])
    inside = put(file.create_group('#refs#'), 'a', 1.0)
    links = np.array([[inside.ref]] * 2, h5py.ref_dtype)
    file.create_dataset('cells', data=links).attrs['MATLAB_class'] = np.bytes_('cell')
    put(file, 'several', {}).create_dataset('x', data=links)
    put(file, 'nothing', np.zeros(2, 'u8')).attrs['MATLAB_empty'] = 1
    put(file, 'thin', {'data': 1.0}).attrs.update(MATLAB_sparse=3, MATLAB_class=np.bytes_('double'))
    put(file, 'callback', {'n': 1.0}).attrs['MATLAB_class'] = np.bytes_('function_handle')
    file['away'] = h5py.ExternalLink('other.h5', '/a')
with open('v73.mat', 'r+b') as file:
    file.write(b'MATLAB 7.3 MAT-file'.ljust(124) + b'\0\2IM')

flipped = bytearray(open('one7.mat', 'rb').read())
flipped[-1] ^= 1
open('flipped.mat', 'wb').write(flipped)
huge = bytearray(open('one5.mat', 'rb').read())
struct.pack_into('<ii', huge, 160, 10**9, 10**9)
open('huge.mat', 'wb').write(huge)
)"),
                 "");
    }

    void everyClassKeepsItsValuesAndIndices()
    {
        std::vector<std::string> names = io::listKeys(scratch_ / "want.npz");
        std::ranges::sort(names);
        QCOMPARE(names.size(), 15U);
        for (const char* file : {"v5.mat", "v7.mat", "v73.mat"}) {
            std::vector<std::string> listed = io::listKeys(scratch_ / file);
            std::ranges::sort(listed);
            QCOMPARE(joined(listed), joined(names));
            for (const std::string& name : names)
                QVERIFY2(identical(read(file, name).array, read("want.npz", name).array),
                         (file + " "s + name).c_str());
        }
    }

    void aFileWithOneArrayNeedsNoKey()
    {
        for (const char* file : {"v4.mat", "one5.mat"})
            QCOMPARE(show(read(file).array), "float64[2, 3] 1 2 3 4 5 6");
        VERIFY_CONTAINS(read("v4.mat").description, "MATLAB, variable 'A'");
        VERIFY_ERROR(Input, "15 variables", read("v7.mat"));
    }

    void whatIsNoArrayOfNumbersIsRefusedWithTheCause()
    {
        for (const char* file : {"v5.mat", "v7.mat", "v73.mat"})
            for (const auto& [key, cause] : {std::pair("text", "holds text"),
                                             {"s.title", "holds text"},
                                             {"cells", "cell array"},
                                             {"thin", "sparse"},
                                             {"nothing", "is empty"},
                                             {"several", "struct"},
                                             {"s", "is a struct"},
                                             {"s.bog", "Did you mean 's.big'"}})
                VERIFY_ERROR(Input, cause, read(file, key));
        VERIFY_ERROR(Input, "is an object", read("v73.mat", "callback"));
        VERIFY_ERROR(Input, "another file", read("v73.mat", "away"));
    }

    void textIsATableUnlessItIsOctaves()
    {
        QCOMPARE(show(io::readArray(scratch_.put("t.mat", "   1.0e+00   2.5e+00\n")).array),
                 "float64[1, 2] 1 2.5");
        VERIFY_ERROR(Input, "save -v7",
                     io::readArray(scratch_.put("o.mat", "# Created by Octave 7\n1\n")));
        QCOMPARE(io::readArray(scratch_.put("m.csv", "MATLAB results\n1\n2\n")).array.size(), 2U);
    }

    void damagedFilesAreRefused()
    {
        for (const char* file : {"v4.mat", "one5.mat", "one7.mat"}) {
            const std::string good = io::readFile(scratch_ / file, 1 << 20);
            VERIFY_ERROR(Input, "damaged",
                         io::readArray(scratch_.put("cut.mat", good.substr(0, good.size() - 5))));
        }
        VERIFY_ERROR(Input, "checksum", read("flipped.mat"));
        VERIFY_ERROR(Input, "shorter than its shape", read("huge.mat"));
        VERIFY_ERROR(Input, "isn't a MATLAB file",
                     io::readArray(scratch_.put("other.mat", "\1\2\3\4\5\6\7")));
    }
};

KERNELPAD_TEST(MatlabTest)
#include "matlab_test.moc"
