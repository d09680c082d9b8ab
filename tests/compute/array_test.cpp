#include "fixtures.h"

#include <kernelpad/compute/kernel.h>

using namespace kernelpad;
using test::counting;
using Ints = std::vector<int>;

class ArrayTest : public QObject {
    Q_OBJECT

    Context context_;
    Queue queue_{context_};

private slots:
    void elementTypesKnowWhatAKernelSees()
    {
        QCOMPARE(elementTypeOf<long long>(), ElementType(DType::Int64));
        QCOMPARE(ElementType("uchar", 1), ElementType(DType::UInt8));
        QCOMPARE(elementTypeOf<cl_short8>(), ElementType("short8", 16));
        QCOMPARE(ElementType("float3", 16).scalar(), DType::Float32);
        QCOMPARE(ElementType(DType::Complex64).openClName(), "float2");
        QVERIFY(!ElementType("Particle", 12).scalar());
        VERIFY_ERROR(Argument, "float3 has 16 bytes, not 12", ElementType("float3", 12));
        VERIFY_ERROR(Argument, "at least one byte", ElementType("Nothing", 0));
    }

    void aPaddedHostArrayIsReachedByIndexOrByRow()
    {
        const HostArray host(context_, DType::Int32, {2, 3}, {3, 4});
        std::ranges::fill(host.memory().bytes(), std::byte{});
        host.set(counting<int>(6, 1));
        host.at<int>(-1, 0) = 40;
        host.region({0}).values<int>()[2] = 30;
        QCOMPARE(host.withPadding().toVector<int>(), (Ints{1, 2, 30, 0, 40, 5, 6, 0, 0, 0, 0, 0}));
        const Array packed = host.toArray();
        QCOMPARE(packed.shape(), (Shape{2, 3}));
        QCOMPARE(packed.values<int>()[3], 40);

        VERIFY_ERROR(Argument, "have gaps", host.values<int>());
        VERIFY_ERROR(Argument, "holds int32, not float32", host.at<float>(0, 0));
        VERIFY_ERROR(Argument, "index 3 is out of range for axis 1", host.at<int>(0, 3));
        VERIFY_ERROR(Argument, "out of range", host.at<int>(0, SIZE_MAX));
        VERIFY_ERROR(Argument, "one index for each axis", host.at<int>(0));
        VERIFY_ERROR(Argument, "only numbers", HostArray({"Particle", 12}, {2}).toArray());
    }

    void everyKindOfHostDataGoesUpAndComesBack()
    {
        const Array numbers = Array::of(counting<int>(6), {2, 3});
        const DeviceArray device(context_, DType::Int32, {2, 3}, {2, 8});
        QCOMPARE(device.stride(0), 8U);
        device.setAsync(queue_, Array(numbers));
        const HostArray twin = device.makeHostArray();
        QCOMPARE(twin.paddedShape(), (Shape{2, 8}));
        device.getAsync(queue_, twin).wait();
        QCOMPARE(twin.toVector<int>(), counting<int>(6));

        const DeviceArray second(queue_, twin);
        QCOMPARE(second.paddedShape(), (Shape{2, 8}));
        std::array<int, 3> row{};
        second.region({1}).get(queue_, row);
        QCOMPARE(row, (std::array{3, 4, 5}));

        second.zero(queue_);
        QCOMPARE(second.withPadding().toVector<int>(queue_), Ints(16));
        QCOMPARE(DeviceArray(queue_, Array::of<int>({7}, {})).get(queue_).at<int>(), 7);
        QCOMPARE(DeviceArray(queue_, Ints()).toVector<int>(queue_), Ints());
    }

    void aHostArrayMayBeDroppedWhileItIsCopied()
    {
        const DeviceArray device(context_, DType::Int32, {100'000});
        test::Gate gate(queue_);
        for (const HostArray& host :
             {HostArray(DType::Int32, {100'000}), HostArray(context_, DType::Int32, {100'000})}) {
            device.getAsync(queue_, HostArray(DType::Int32, {100'000}));
            host.set(counting<int>(100'000));
            device.setAsync(queue_, host);
        }
        gate.open();
        QCOMPARE(device.toVector<int>(queue_), counting<int>(100'000));
    }

    void mismatchedTransfersAreRefused()
    {
        const DeviceArray device(context_, DType::Float32, {2, 3});
        VERIFY_ERROR(Argument, "float64[2, 3] can't be copied to float32[2, 3]: the types",
                     device.set(queue_, std::vector<double>(6)));
        VERIFY_ERROR(Argument, "the shapes", device.get(queue_, HostArray(DType::Float32, {3, 2})));
        VERIFY_ERROR(Argument, "5 elements on the host", device.set(queue_, std::vector<float>(5)));
        VERIFY_ERROR(Argument, "the shapes", device.region({0}).copyTo(queue_, device));
        VERIFY_ERROR(Argument, "another context", device.get(Queue(Context(context_.device()))));
        VERIFY_ERROR(Argument, "no axis 2", device.stride(2));
    }

    void impossibleShapesAreRefusedBeforeAllocating()
    {
        constexpr std::size_t huge = std::size_t{1} << 32;
        VERIFY_ERROR(Input, "overflows", DeviceArray(context_, DType::Float32, {huge, huge}));
        VERIFY_ERROR(Input, "overflows", HostArray(DType::Float32, {1, 1}, {huge, huge}));
        VERIFY_ERROR(Input, "memory free", HostArray(context_, DType::Float32, {huge, 1 << 20}));
        VERIFY_ERROR(Argument, "doesn't hold", DeviceArray(context_, DType::Int8, {2, 3}, {2, 2}));
        VERIFY_ERROR(Argument, "doesn't hold", HostArray(DType::Int8, {2, 3}, {6}));
        VERIFY_ERROR(Argument, "at most 32 axes", HostArray(DType::Int8, Shape(33, 1)));
        VERIFY_ERROR(Argument, "needs 16 bytes",
                     DeviceArray(Buffer(context_, 12), DType::Float32, {3}, {4}));
        VERIFY_ERROR(Argument, "needs 16 bytes",
                     HostArray(HostMemory(12), DType::Float32, {3}, {4}));
    }

    void anAllocatorOfOnesOwnSuppliesTheMemory()
    {
        const Buffer pool(context_, 2 * context_.baseAlignment());
        queue_.zero(pool);
        const Allocator secondHalf(context_, [&](const Context& context, std::size_t) {
            return pool.subBuffer(context.baseAlignment(), 8);
        });
        DeviceArray(secondHalf, DType::UInt8, {1}).set(queue_, std::array<std::uint8_t, 1>{9});
        const DeviceArray whole(pool, DType::UInt8, {2, context_.baseAlignment()});
        QCOMPARE(whole.get(queue_).at<std::uint8_t>(1, 0), 9);
        VERIFY_ERROR(Argument, "asked for 9 bytes and gave 8", secondHalf.allocate(9));
    }

    void aMappedArrayIsTheHostsUntilTheMappingGoes()
    {
        Kernel twice(
            Program(context_, "kernel void twice(global int* a) { a[get_global_id(0)] *= 2; }"),
            "twice");
        for (const Allocator& allocator : {Allocator(context_), Allocator::svm(context_)}) {
            const DeviceArray array(allocator, DType::Int32, {3});
            {
                const HostArray host = array.map(queue_);
                host.set(Ints{1, 2, 3});
                VERIFY_ERROR(Argument, "is mapped", twice.launch(queue_, {3}, array));
                VERIFY_ERROR(Argument, "is mapped", array.get(queue_));
            }
            twice.launch(queue_, {3}, array);
            QCOMPARE(array.toVector<int>(queue_), (Ints{2, 4, 6}));
            array.region({1}).set(queue_, Ints{7});
            QCOMPARE(array.map(queue_).toVector<int>(), (Ints{2, 7, 6}));
        }
    }

    void aKernelFollowsHostPointersInSharedVirtualMemory()
    {
        const DeviceArray list(Allocator::svm(context_), DType::UInt64, {3});
        {
            const HostArray host = list.map(queue_);
            const std::span<std::uint64_t> words = host.values<std::uint64_t>();
            QCOMPARE(words.data(), list.buffer().svmPointer());
            words[0] = reinterpret_cast<std::uintptr_t>(&words[2]);
            words[2] = 42;
        }
        Kernel follow(Program(context_, "kernel void follow(global ulong* a)"
                                        "{ a[1] = *(global ulong*)a[0]; }"),
                      "follow");
        follow.launch(queue_, {1}, list);
        QCOMPARE(list.map(queue_).at<std::uint64_t>(1), 42U);
    }

    void sharedVirtualMemoryOutlivesTheCommandsThatUseIt()
    {
        const DeviceArray result(context_, DType::Int32, {100'000});
        const DeviceArray shared(Allocator::svm(context_), DType::Int32, {100'000});
        shared.set(queue_, counting<int>(100'000));
        test::Gate gate(queue_);
        shared.copyTo(queue_, result);
        shared.release();
        gate.open();
        QCOMPARE(result.toVector<int>(queue_), counting<int>(100'000));
    }

    void sharedVirtualMemoryIsFreedAndAllocatedOverAndOver()
    {
        const Allocator svm = Allocator::svm(context_);
        for (int round = 0; round < 50; ++round) {
            const DeviceArray array(svm, DType::Int32, {1});
            array.set(queue_, Ints{round});
            QCOMPARE(array.map(queue_).at<int>(0), round);
            array.zero(queue_);
        }
        queue_.finish();
    }

    void aPairSkipsNeedlessUploads()
    {
        const HostArray host(DType::Int32, {2});
        host.set(Ints{1, 2});
        BufferPair pair(context_, host);
        QVERIFY(pair.isDirty());
        QVERIFY(pair.upload(queue_).handle());

        host.set(Ints{3, 4});
        QVERIFY(!pair.upload(queue_).handle());
        QCOMPARE(pair.device().toVector<int>(queue_), (Ints{1, 2}));
        pair.setDirty();
        pair.upload(queue_);
        QCOMPARE(pair.device().toVector<int>(queue_), (Ints{3, 4}));

        pair.device().zero(queue_);
        pair.download(queue_);
        QCOMPARE(host.toVector<int>(), (Ints{0, 0}));
    }

    void aPairTakesASmallerHostArrayOfItsType()
    {
        BufferPair pair(context_, DType::Int32, {2, 3});
        const BufferPair like = pair.emptyLike();
        QVERIFY(like.device().layout() == pair.device().layout());
        QVERIFY(!like.device().buffer().sharesAllocationWith(pair.device().buffer()));

        const Buffer memory = pair.device().buffer();
        pair.setHost(HostArray(DType::Int32, {4}));
        QVERIFY(pair.isDirty());
        QCOMPARE(pair.device().shape(), Shape{4});
        pair.setHost(HostArray(DType::Int32, {6}));
        QVERIFY(pair.device().buffer() == memory);
        VERIFY_ERROR(Argument, "room for 6 elements", pair.setHost(HostArray(DType::Int32, {7})));
        VERIFY_ERROR(Argument, "of int32", pair.setHost(HostArray(DType::Float32, {1})));
        QCOMPARE(pair.host().shape(), Shape{6});
    }
};

KERNELPAD_TEST(ArrayTest)
#include "array_test.moc"
