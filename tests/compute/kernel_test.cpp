#include "fixtures.h"

#include <kernelpad/compute/kernel.h>

using namespace kernelpad;
using test::counting;

namespace {

struct Particle {
    float mass;
    int charge;
};

struct Unnamed {
    float mass;
    int charge;
};

enum class Mode : short { Fast = 7 };

constexpr const char* sampleKernels = R"(
typedef float real;
typedef struct { float mass; int charge; } Particle;

kernel void scale(global real* a, real factor, int n)
{
    int i = get_global_id(0);
    if (i < n)
        a[i] *= factor;
}

kernel void numbers(global long* out, char c, uint u, long l, float2 z, int3 v, Particle p)
{
    long all[] = {c, u, l, z.y, v.z, p.charge};
    for (int i = 0; i < 6; ++i)
        out[i] = all[i];
}

kernel void weigh(global Particle* p, global float* out, global const int* optional)
{
    out[get_global_id(0)] = optional ? -1 : p[get_global_id(0)].mass;
}

kernel void triples(global float3* a) { a[0].z = 1; }

kernel void reverse(global int* a, local int* tile, constant int* shift)
{
    int i = get_local_id(0);
    tile[i] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = tile[get_local_size(0) - 1 - i] + shift[0];
}

kernel void place(global int* out)
{
    for (int d = 0; d < 3; ++d) {
        atomic_max(out + d, (int)get_global_id(d));
        out[3 + d] = get_local_size(d);
    }
}

kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fixed(global int* out)
{
    out[0] = get_local_size(0) * 10 + get_local_size(1);
}
)";

} // namespace

template <>
inline constexpr const char* kernelpad::openClNameOf<Particle> = "Particle";

class KernelTest : public QObject {
    Q_OBJECT

    Context context_;
    Queue queue_{context_};
    Program program_{context_, sampleKernels};

private slots:
    void aLaunchTakesItsArgumentsInOrder()
    {
        const DeviceArray a(queue_, counting<float>(5));
        Kernel scale(program_, "scale");
        scale.launch(queue_, {a.size()}, a, 2.0F, a.size()).wait();
        scale.enqueue(queue_, NdRange::covering(3, 4), a, 10.0F, 3);
        QCOMPARE(a.toVector<float>(queue_), (std::vector<float>{0, 20, 40, 6, 8}));
    }

    void everyKindOfValueArrives()
    {
        const DeviceArray out(context_, DType::Int64, {6});
        Kernel numbers(program_, "numbers");
        numbers.launch(queue_, {1}, out, -128, 4'000'000'000LL, INT64_MIN, std::complex(1.0F, 2.0F),
                       cl_int3{{1, 2, 3}}, Particle{1, -4});
        QCOMPARE(out.toVector<std::int64_t>(queue_),
                 (std::vector<std::int64_t>{-128, 4'000'000'000, INT64_MIN, 2, 3, -4}));
        numbers.launch(queue_, {1}, out, true, Mode::Fast, 'a', cl_float2{{1, 5}}, cl_int4{},
                       Unnamed{1, 9});
        QCOMPARE(out.toVector<std::int64_t>(queue_),
                 (std::vector<std::int64_t>{1, 7, 97, 5, 0, 9}));
    }

    void aValueOfTheWrongTypeIsRefusedByName()
    {
        const DeviceArray a(queue_, counting<float>(4));
        Kernel scale(program_, "scale");
        VERIFY_ERROR(Argument,
                     "Argument 'factor' of kernel 'scale' is declared as real, and was given one "
                     "float64. Give it one float32.",
                     scale.launch(queue_, {4}, a, 2.0, 4));
        VERIFY_ERROR(Argument, "the integer 2", scale.launch(queue_, {4}, a, 2, 4));
        VERIFY_ERROR(Argument, "'n'", scale.launch(queue_, {4}, a, 2.0F, 4.0F));
        VERIFY_ERROR(Argument, "the integer 3000000000",
                     scale.launch(queue_, {4}, a, 2.0F, 3'000'000'000U));
        VERIFY_ERROR(
            Argument, "the array float64[4]. Give it a device array of float32",
            scale.launch(queue_, {4}, DeviceArray(context_, DType::Float64, {4}), 2.0F, 4));
        VERIFY_ERROR(Argument, "'a'", scale.launch(queue_, {4}, 0L, 2.0F, 4));
        VERIFY_ERROR(Argument, "the array", scale.launch(queue_, {4}, a, a, 4));
        VERIFY_ERROR(Argument, "takes 3 arguments, and was given 2",
                     scale.launch(queue_, {4}, a, 2.0F));
        VERIFY_ERROR(Argument, "Did you mean 'scale'", Kernel(program_, "scael"));

        Kernel numbers(program_, "numbers");
        VERIFY_ERROR(Argument, "the integer -1", numbers.setArg(2, -1));
        VERIFY_ERROR(Argument, "one int2. Give it a cl_float2", numbers.setArg(4, cl_int2{}));
        VERIFY_ERROR(Argument, "a struct of 8 bytes", numbers.setArg(3, Unnamed{}));
        VERIFY_ERROR(Argument, "Give it a struct of 8 bytes", numbers.setArg(6, 1.0));
        VERIFY_ERROR(Argument, "struct of 12 bytes", numbers.setArg(6, std::array<int, 3>{}));
    }

    void arraysOfStructsAndVectorsAreCheckedByLayout()
    {
        const DeviceArray out(context_, DType::Float32, {2});
        Kernel weigh(program_, "weigh");
        weigh.launch(queue_, {2}, DeviceArray(queue_, std::vector<Particle>{{3, 0}, {4, 0}}), out,
                     nullptr);
        QCOMPARE(out.toVector<float>(queue_), (std::vector<float>{3, 4}));
        weigh.launch(queue_, {2}, DeviceArray(queue_, Array::of<float>({5, 0, 6, 0}, {2, 2})), out,
                     nullptr);
        QCOMPARE(out.toVector<float>(queue_), (std::vector<float>{5, 6}));
        VERIFY_ERROR(Argument, "rows have 8 bytes",
                     weigh.setArg(0, DeviceArray(context_, DType::Float32, {2, 3})));
        VERIFY_ERROR(Argument, "Body[2]",
                     weigh.setArg(0, DeviceArray(context_, {"Body", 12}, {2})));
        VERIFY_ERROR(Argument, "Particle[2]",
                     weigh.setArg(1, DeviceArray(context_, elementTypeOf<Particle>(), {2})));

        Kernel triples(program_, "triples");
        triples.setArg(0, DeviceArray(context_, DType::Float32, {4, 3}, {4, 4}));
        triples.setArg(0, DeviceArray(context_, elementTypeOf<cl_float3>(), {3}));
        VERIFY_ERROR(Argument, "rows of four",
                     triples.setArg(0, DeviceArray(context_, DType::Float32, {4, 3})));
    }

    void argumentsSetAtRunTimeLastAndKeepTheirMemory()
    {
        Kernel scale(program_, "scale");
        const float factor = 3;
        scale.setArgBytes(scale.argIndex("factor"), std::as_bytes(std::span(&factor, 1)));
        scale.setArg(2, 2);
        VERIFY_ERROR(Argument, "'a' of kernel 'scale' has no value", scale.launch(queue_, {2}));

        const DeviceArray a(queue_, std::vector{1.0F, 2.0F});
        scale.setArg(0, Buffer(a.buffer().handle()));
        scale.launch(queue_, {2});
        scale.enqueue(queue_, {2});
        QCOMPARE(a.toVector<float>(queue_), (std::vector<float>{9, 18}));

        VERIFY_ERROR(Argument, "a value of 8 bytes",
                     scale.setArgBytes(1, std::vector<std::byte>(8)));
        VERIFY_ERROR(Argument, "none has the index 3", scale.setArg(3, 1));
        VERIFY_ERROR(Argument, "Did you mean 'factor'", scale.argIndex("facter"));
        scale.setArg(0, a);
        a.release();
        VERIFY_ERROR(Argument, "'a' of kernel 'scale' has been released",
                     scale.launch(queue_, {2}));
        scale.clearArgs();
        VERIFY_ERROR(Argument, "has no value", scale.launch(queue_, {2}));
    }

    void aLaunchsOwnArgumentsAreNotLeftDangling()
    {
        Kernel scale(program_, "scale");
        scale.launch(queue_, {2}, DeviceArray(queue_, counting<float>(2)), 2.0F, 2);
        VERIFY_ERROR(Argument, "has no value", scale.launch(queue_, {2}));
        queue_.finish();
    }

    void localAndConstantMemoryWorkWithinTheirLimits()
    {
        const DeviceArray a(queue_, counting<int>(6));
        const DeviceArray shift(queue_, std::vector{10});
        Kernel reverse(program_, "reverse");
        reverse.launch(queue_, {.global = 6, .local = 3}, a, LocalMemory::of<int>(3), shift);
        QCOMPARE(a.toVector<int>(queue_), (std::vector{12, 11, 10, 15, 14, 13}));

        const DeviceInfo& device = context_.device().info();
        VERIFY_ERROR(Launch, "bytes of local memory",
                     reverse.launch(queue_, {.global = 6, .local = 3}, a,
                                    LocalMemory{device.localMemSize + 1}, shift));
        VERIFY_ERROR(Launch, "constant memory",
                     reverse.launch(queue_, {.global = 6, .local = 3}, a, LocalMemory{12},
                                    Buffer(context_, device.maxConstantBufferSize + 4)));
        VERIFY_ERROR(Argument, "as LocalMemory", reverse.setArg(1, a));
        VERIFY_ERROR(Argument, "given local memory", reverse.setArg(0, LocalMemory{4}));
    }

    void sizesAndOffsetsReachTheKernel()
    {
        const DeviceArray out(queue_, std::vector<int>(6));
        Kernel place(program_, "place");
        place.launch(queue_, {.global = {4, 0}}, out).wait();
        QCOMPARE(out.toVector<int>(queue_), std::vector<int>(6));
        place.launch(queue_, {.global = {4, 6, 2}, .local = {2, 3, 1}, .offset = {10, 20, 30}},
                     out);
        QCOMPARE(out.toVector<int>(queue_), (std::vector{13, 25, 31, 2, 3, 1}));

        Kernel(program_, "fixed").launch(queue_, {.global = Shape{8, 8}}, out);
        QCOMPARE(out.toVector<int>(queue_)[0], 42);
    }

    void anImpossibleLaunchNamesItsCause()
    {
        const DeviceArray out(context_, DType::Int32, {6});
        Kernel place(program_, "place");
        const std::size_t most = context_.device().info().maxWorkItemSizes[0];
        VERIFY_ERROR(Launch, "Round 10 up to 12",
                     place.launch(queue_, {.global = 10, .local = 4}, out));
        VERIFY_ERROR(Launch, "along dimension 0",
                     place.launch(queue_, {.global = 2 * most, .local = 2 * most}, out));
        VERIFY_ERROR(Launch, "allows at most",
                     place.launch(queue_, {.global = {most, 2}, .local = {most, 2}}, out));
        VERIFY_ERROR(Launch, "holds no work-item",
                     place.launch(queue_, {.global = 4, .local = 0}, out));
        VERIFY_ERROR(Launch, "has 2 dimensions",
                     place.launch(queue_, {.global = {4, 4}, .local = 4}, out));
        VERIFY_ERROR(Launch, "no global size", place.launch(queue_, {}, out));
        VERIFY_ERROR(Launch, "negative", place.launch(queue_, {-1}, out));
        VERIFY_ERROR(Launch, "negative", place.launch(queue_, {out.size() - 7}, out));
        VERIFY_ERROR(Launch, "three dimensions", WorkSize(Shape{1, 1, 1, 1}));
        VERIFY_ERROR(Launch, "can't cover", NdRange::covering(10, 0));

        Kernel fixed(program_, "fixed");
        VERIFY_ERROR(Launch, "reqd_work_group_size is 4 × 2 × 1",
                     fixed.launch(queue_, {.global = {8, 8}, .local = {2, 2}}, out));
        VERIFY_ERROR(Launch, "reqd_work_group_size", fixed.launch(queue_, {8}, out));
    }

    void aKernelRefusesAnotherContext()
    {
        const Queue foreign{Context(context_.device())};
        const DeviceArray theirs(foreign.context(), DType::Int32, {6});
        Kernel place(program_, "place");
        VERIFY_ERROR(Argument, "another context than the queue's",
                     place.launch(foreign, {1}, theirs));
        VERIFY_ERROR(Argument, "'out' of kernel 'place' belongs to another context",
                     place.launch(queue_, {1}, theirs));
    }

    void aPairIsUploadedOnlyWhileItIsDirty()
    {
        BufferPair pair(context_, DType::Float32, {2});
        QVERIFY(!pair.isDirty());
        pair.editHost().set(std::array{1.0F, 2.0F});
        Kernel scale(program_, "scale");
        scale.launch(queue_, {2}, pair, 2.0F, 2);
        scale.launch(queue_, {2}, pair, 2.0F, 2);
        pair.download(queue_);
        QCOMPARE(pair.host().toVector<float>(), (std::vector<float>{4, 8}));
    }
};

KERNELPAD_TEST(KernelTest)
#include "kernel_test.moc"
