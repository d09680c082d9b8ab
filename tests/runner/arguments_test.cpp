#include "support/worker.h"

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto layouts = R"(
typedef float real;
typedef real scale_t;
typedef struct { char tag; float3 at; short pair[2]; struct { int id; } owner; } Body;
struct Point { float x, y; int hits; };

kernel void by_value(Body body, scale_t scale, global real* out)
{
    float fields[] = {body.tag, body.at.x, body.at.z, body.pair[1], body.owner.id};
    out[get_global_id(0)] = scale * fields[get_global_id(0)];
}

kernel void in_buffer(global struct Point* points)
{
    global struct Point* point = points + get_global_id(0);
    point->x += point->y;
}

kernel void triple(global const float3* in, global float3* out, float3 shift)
{
    out[get_global_id(0)] = in[get_global_id(0)].zyx + shift;
}

kernel void halve(global half* a)
{
    vstore_half(vload_half(get_global_id(0), a) / 2, get_global_id(0), a);
}

kernel void reverse(constant int* table, local int* shared, global int* out)
{
    shared[get_local_id(0)] = table[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = shared[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void turn(global float2* z, float2 by, global const uchar* mask)
{
    float2 old = z[get_global_id(0)];
    if (mask[get_global_id(0)])
        z[get_global_id(0)] = (float2)(old.x * by.x - old.y * by.y, old.x * by.y + old.y * by.x);
})";

constexpr auto images = R"(
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define PIXEL (int2)(get_global_id(0), get_global_id(1))
#define VOXEL (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0)

kernel void swap_red_and_blue(read_only image2d_t from, write_only image2d_t to)
{
    write_imageui(to, PIXEL, read_imageui(from, PIXEL).zyxw);
}

kernel void sample(read_only image2d_t from, sampler_t how, float x, global float* out)
{
    out[0] = read_imagef(from, how, (float2)(x, 0.5f)).x;
}

kernel void read_volume(read_only image3d_t from, global int* out)
{
    out[(VOXEL.z * 3 + VOXEL.y) * 4 + VOXEL.x] = read_imagei(from, VOXEL).x;
}

#ifdef WRITES_VOLUMES
kernel void write_volume(write_only image3d_t to)
{
    write_imagef(to, VOXEL, (float4)(100 * VOXEL.z + 10 * VOXEL.y + VOXEL.x));
}
#endif

kernel void increment(global float* same, read_only image2d_t from)
{
    same[PIXEL.x] = read_imagef(from, PIXEL).x + 1;
}

kernel void double_up(read_only image2d_t from, write_only image2d_t to)
{
    write_imagef(to, PIXEL, 2 * read_imagef(from, PIXEL));
})";

} // namespace

class ArgumentsTest : public QObject {
    Q_OBJECT

    Worker worker_;

    /// The first row of a picture that is 0, 1/3, 2/3 and 1, as a sampler reads it at x.
    double sampled(const std::string& sampler, double x)
    {
        worker_.run(images, fmt::format(R"(
            arrays.row = {{ dtype = "uint8", values = [[0, 85, 170, 255]] }}
            arrays.out.shape = [1]
            [[steps]]
            kernel = "sample"
            global = 1
            args = {{ from = {{ array = "row", normalized = true }}, how = {{ {} }}, x = {} }})",
                                        sampler, x));
        return std::round(worker_.values("out").at(0) * 300) / 100;
    }

private slots:
    void everyScalarAndVectorTypeArrivesByValueAndThroughAPointer()
    {
        QCOMPARE(worker_.run("", ""), "");
        const DeviceInfo device = worker_.outcome.report.device.value();
        std::string source = device.fp16 ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "";
        Notebook notebook;
        for (const DType dtype : allDTypes) {
            if (dtype == DType::Bool || isComplex(dtype) ||
                (dtype == DType::Float16 && !device.fp16) ||
                (dtype == DType::Float64 && !device.fp64))
                continue;
            const std::string type(openClName(dtype));
            // The largest of each type, or a fraction.
            const std::string top =
                !isInteger(dtype)
                    ? "99.5"
                    : fmt::format("2**{} - 1", 8 * itemSize(dtype) - (type[0] == 'u' ? 0 : 1));
            Step step{.kind = KernelStep{"fill_" + type, {"1"}}};
            std::string parameters;
            std::string body;
            for (const int lanes : {1, 2, 3, 4, 8, 16}) {
                const std::string vector = lanes == 1 ? type : type + std::to_string(lanes);
                parameters += fmt::format(", {0} v{1}, global {0}* {0}_out", vector, lanes);
                body += fmt::format("{}_out[1] = v{};", vector, lanes);
                Setting& given =
                    step.args.emplace_back(Setting{fmt::format("v{}", lanes), Setting::Kind::List});
                for (int lane = 0; lane < lanes; ++lane)
                    given.items.push_back({.text = fmt::format("{} - {}", top, lane)});
                notebook.arrays.push_back(
                    {vector + "_out", dtype, {{"2", std::to_string(lanes)}}, "zeros"});
                notebook.arrays.back().pad = lanes == 3 ? 4 : 0;
                notebook.checks.push_back({.array = vector + "_out",
                                           .equals = fmt::format("i0 * ({} - i1)", top),
                                           .where = fmt::format("i1 < {}", lanes),
                                           .rtol = "0"});
            }
            source += fmt::format("kernel void {}({}) {{ {} }}\n", kernelOf(step),
                                  parameters.substr(2), body);
            notebook.steps.push_back(step);
        }
        notebook.program.source = source;
        QCOMPARE(worker_.run({.notebook = notebook}), "");
        QVERIFY(worker_.outcome.report.checks.size() >= 54);
    }

    void aStructGoesByValueInTheCompilersLayout()
    {
        QCOMPARE(worker_.run(layouts, R"(
            params.scale = 0.5
            arrays.out.shape = [5]
            [[steps]]
            kernel = "by_value"
            global = 5
            args.body = { tag = -2, at = [4, 0, 6], pair = [0, 8], owner = { id = 10 } })"),
                 "");
        QCOMPARE(worker_.values("out"), (Values{-1, 2, 3, 4, 5}));
    }

    void aBufferOfStructsNeedsRowsOfTheirSize()
    {
        VERIFY_CONTAINS(worker_.run(layouts, R"(
            arrays.points.values = [[1, 2], [3, 4]]
            steps = [{ kernel = "in_buffer", global = 2 }])"),
                        "takes 12 bytes");
        const Problem problem = worker_.outcome.report.errors.at(0);
        Notebook fixed = worker_.notebook;
        applyFix(fixed, problem.place, problem.fixes.at(0));
        QCOMPARE(worker_.run({.notebook = fixed}), "");
        QCOMPARE(worker_.values("points"), (Values{3, 2, 0, 7, 4, 0}));
    }

    void threeVectorsHalvesComplexNumbersAndBoolsWork()
    {
        QCOMPARE(worker_.run(layouts, R"toml(
            steps = [{ kernel = "triple", global = 2, args.shift = [10, 20, 30], args.in = "xyz" },
                     { kernel = "halve", global = 3 },
                     { kernel = "turn", global = 2, args.by = "1j" }]
            checks = [{ array = "out", equals = "xyz[i0, 2 - i1] + 10 * (i1 + 1)", where = "i1 < 3" },
                      { array = "z", equals = "z.before * (1j if mask else 1)" }]
            [arrays]
            xyz = { values = [[1, 2, 3], [4, 5, 6]], pad = 4 }
            out.shape = [2, 4]
            a = { dtype = "float16", values = [1, 3, 65504] }
            z = { dtype = "complex64", values = ["1 + 2j", 3] }
            mask = { dtype = "bool", values = [true, false] })toml"),
                 "");
        QCOMPARE(worker_.values("a"), (Values{0.5, 1.5, 32752}));
    }

    void constantAndLocalPointersWorkUpToTheDevicesLimit()
    {
        const std::string cells = R"(
            arrays.table = { dtype = "int32", shape = [4], init = "i" }
            arrays.out = { dtype = "int32", shape = [4] }
            [[steps]]
            kernel = "reverse"
            global = 4
            local = 2
            args.shared.local = )";
        QCOMPARE(worker_.run(layouts, cells + "'device.local_mem_size // 8'"), "");
        QCOMPARE(worker_.values("out"), (Values{1, 0, 3, 2}));
        VERIFY_CONTAINS(worker_.run(layouts, cells + "'device.local_mem_size // 4 + 1'"),
                        "launch: Step 1 (reverse): Each work-group asks for");
    }

    void anRgbPictureIsReadAndWritten()
    {
        QCOMPARE(worker_.run(images, R"(
            arrays.from = { dtype = "uint8", values = [[[1, 2, 3], [4, 5, 6]]] }
            arrays.to = { dtype = "uint8", shape = [1, 2, 3] }
            steps = [{ kernel = "swap_red_and_blue", global = [2, 1] }])"),
                 "");
        QCOMPARE(worker_.values("to"), (Values{3, 2, 1, 6, 5, 4}));
    }

    void aSamplerFiltersAndAddressesAsItIsTold()
    {
        QCOMPARE(sampled("", 1.9), 1.0);
        QCOMPARE(sampled("filter = 'linear'", 2), 1.5);
        QCOMPARE(sampled("address = 'clamp_to_edge'", 9), 3.0);
        QCOMPARE(sampled("address = 'clamp'", 9), 0.0);
        QCOMPARE(sampled("address = 'repeat', normalized = true", 1.375), 1.0);
        QCOMPARE(sampled("address = 'mirrored_repeat', normalized = true", 1.375), 2.0);
    }

    void volumesAreReadAndWritten()
    {
        QCOMPARE(worker_.run(images, R"(
            arrays.volume = { dtype = "int16", shape = [2, 3, 4], init = "-i" }
            arrays.out = { dtype = "int32", shape = [24] }
            steps = [{ kernel = "read_volume", global = [4, 3, 2], args.from = "volume" }]
            checks = [{ array = "out", equals = "-i" }])"),
                 "");
        // Writing them is an extension, which the processor's driver has.
        const Notebook writing = Worker::notebookOf(images, R"(
            program.defines.WRITES_VOLUMES = 1
            arrays.to.shape = [2, 3, 4]
            steps = [{ kernel = "write_volume", global = [4, 3, 2] }]
            checks = [{ array = "to", equals = "100 * i0 + 10 * i1 + i2" }])");
        QCOMPARE(worker_.run({.device = "cpu", .notebook = writing}), "");
    }

    void anArrayMayBeABufferAndAnImageInTurnOrAtOnce()
    {
        QCOMPARE(worker_.run(images, R"(
            arrays = { a.values = [[0, 10]], b.shape = [1, 2] }
            [[steps]]
            repeat = 2
            swap = ["a", "b"]
            steps = [{ kernel = "increment", global = [2, 1], args = { same = "a", from = "a" } },
                     { kernel = "double_up", global = [2, 1], args = { from = "a", to = "b" } }])"),
                 "");
        QCOMPARE(worker_.values("a"), (Values{6, 46}));
    }
};

KERNELPAD_TEST(ArgumentsTest)
#include "arguments_test.moc"
