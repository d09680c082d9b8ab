#include "fixtures.h"

#include <kernelpad/compute/kernel_call.h>
#include <kernelpad/compute/status.h>

#include <thread>

using namespace kernelpad;
using test::counting;
using Bytes = std::vector<std::uint8_t>;

class QueueTest : public QObject {
    Q_OBJECT

    Context context_;
    Queue queue_{context_, {.profiling = true}};

    Buffer bufferOf(const Bytes& bytes) const { return DeviceArray(queue_, bytes).buffer(); }

    Bytes contents(const Buffer& buffer) const
    {
        Bytes bytes(buffer.size());
        queue_.read(buffer, std::as_writable_bytes(std::span(bytes)));
        return bytes;
    }

    Kernel spinner() const
    {
        return {Program(context_, "kernel void spin(global float* a, int n) { float x = a[0];"
                                  " for (int i = 0; i < n; ++i) x = x * 0.5f + 1; a[0] = x; }"),
                "spin"};
    }

private slots:
    void rangesOfBytesAreWrittenCopiedFilledAndRead()
    {
        const Buffer a(context_, 8);
        const Buffer b = bufferOf(Bytes(10, 9));
        queue_.zero(a);
        const Bytes three{1, 2, 3};
        queue_.write(a, std::as_bytes(std::span(three)), 4);
        queue_.fill(a, std::as_bytes(std::span(three).last(2)), 0, 4);
        QCOMPARE(contents(a), (Bytes{2, 3, 2, 3, 1, 2, 3, 0}));

        queue_.copy(a, b);
        queue_.copy(a, b, {.rowBytes = 1, .from = {4}, .to = {9}});
        queue_.zero(b, 1, 2);
        QCOMPARE(contents(b), (Bytes{2, 0, 0, 3, 1, 2, 3, 0, 9, 1}));

        Bytes tail(2);
        queue_.read(b, std::as_writable_bytes(std::span(tail)), 8);
        QCOMPARE(tail, (Bytes{9, 1}));
    }

    void aFillReachesGigabytesIntoABuffer()
    {
        const std::size_t size =
            std::min<std::size_t>(context_.device().info().maxAllocSize, std::size_t{5} << 30);
        const Buffer buffer(context_, size);
        Bytes tail(40 << 20, 1);
        const std::size_t offset = size - tail.size();
        queue_.write(buffer, std::as_bytes(std::span(tail)), offset);
        queue_.fill(buffer, std::array{std::byte{7}}, offset + 1, tail.size() - 2);
        queue_.read(buffer, std::as_writable_bytes(std::span(tail)), offset);
        Bytes expected(tail.size(), 7);
        expected.front() = expected.back() = 1;
        QVERIFY(tail == expected);
    }

    void boxesOfThreeDimensionsMoveInEveryDirection()
    {
        const RectPlace inCube{.offset = 21, .rowPitch = 4, .slicePitch = 16};
        const Bytes corner{21, 22, 25, 26, 37, 38, 41, 42};
        const Bytes cube = counting<std::uint8_t>(64);
        const CopyRect pack{2, 2, 2, inCube, {}};

        Bytes read(8);
        queue_.read(bufferOf(cube), std::as_writable_bytes(std::span(read)), pack);
        QCOMPARE(read, corner);

        const Buffer packed(context_, 8);
        queue_.write(packed, std::as_bytes(std::span(cube)), pack);
        QCOMPARE(contents(packed), corner);

        const Buffer sparse = bufferOf(Bytes(64));
        queue_.copy(packed, sparse, {2, 2, 2, {}, inCube});
        Bytes expected(64);
        for (const auto place : corner)
            expected[place] = place;
        QCOMPARE(contents(sparse), expected);
    }

    void aBoxIsSplitWhereADriverWouldRefuseIt()
    {
        const auto pieces = [](const CopyRect& rect, std::size_t bufferSize) {
            std::vector<Shape> boxes;
            detail::splitForDrivers(checkedRect(rect, bufferSize, SIZE_MAX), bufferSize, SIZE_MAX,
                                    [&](const CopyRect& box) {
                                        boxes.push_back({box.from.offset, box.slices, box.rows});
                                    });
            return boxes;
        };
        using Boxes = std::vector<Shape>;
        QCOMPARE(pieces({4, 3, 1, {8, 12}, {}}, 36), (Boxes{{8, 1, 3}}));
        QCOMPARE(pieces({4, 3, 1, {0, 12}, {}}, 28), (Boxes{{0, 1, 2}, {24, 1, 1}}));
        QCOMPARE(pieces({4, 2, 3, {0, 8, 32}, {}}, 76), (Boxes{{0, 2, 2}, {64, 1, 1}, {72, 1, 1}}));
        constexpr std::size_t half = detail::maxCommandSpan / 2;
        QCOMPARE(pieces({4, 3, 1, {0, half}, {}}, 3 * half), (Boxes{{0, 1, 2}, {2 * half, 1, 1}}));
    }

    void transfersThatLeaveTheirMemoryAreRefused()
    {
        const Buffer buffer(context_, 16);
        std::array<std::byte, 8> host{};
        VERIFY_ERROR(Argument, "8 bytes at offset 9 passes the end of the source, which has 16",
                     queue_.read(buffer, host, 9));
        VERIFY_ERROR(Argument, "end of the destination", queue_.write(buffer, host, SIZE_MAX));
        VERIFY_ERROR(Argument, "end of the destination", queue_.copy(buffer, Buffer(context_, 8)));
        VERIFY_ERROR(Argument, "end of the source",
                     queue_.read(buffer, host, {2, 3, 1, {0, SIZE_MAX / 2 + 1}, {}}));
        VERIFY_ERROR(Argument, "less than a row", queue_.read(buffer, host, {4, 2, 1, {0, 3}, {}}));
        VERIFY_ERROR(Argument, "multiple of its row pitch",
                     queue_.read(buffer, host, {1, 2, 2, {0, 2, 5}, {}}));
        VERIFY_ERROR(Argument, "power of two", queue_.fill(buffer, std::span(host).first(3)));
        VERIFY_ERROR(Argument, "end of the destination", queue_.fill(buffer, host, 16, 8));
        VERIFY_ERROR(Argument, "doesn't fit", HostMemory(8).part(4, 5));
        VERIFY_ERROR(Device, "at most", Buffer(context_, std::size_t{1} << 50));
    }

    void emptyTransfersDoNothing()
    {
        const Buffer empty(context_, 0);
        QVERIFY(queue_.read(empty, {}).isComplete());
        queue_.write(empty, {}).wait();
        queue_.copy(empty, empty).wait();
        queue_.zero(empty).wait();
        QCOMPARE(queue_.map(empty).size(), 0U);
        QCOMPARE(HostMemory(context_, 0).size(), 0U);
    }

    void aSubBufferSharesItsParentsBytesAndNoOthers()
    {
        const std::size_t guard = context_.baseAlignment();
        const Buffer whole = bufferOf(Bytes(3 * guard, 7));
        const Buffer inner = whole.subBuffer(guard, 2 * guard).subBuffer(guard, 4);
        QVERIFY(inner.sharesAllocationWith(whole));

        queue_.zero(inner);
        queue_.copy(bufferOf({1, 2}), inner);
        const Bytes five{5};
        queue_.write(inner, std::as_bytes(std::span(five)), 3);
        Kernel(Program(context_, "kernel void bump(global uchar* a) { ++a[get_global_id(0)]; }"),
               "bump")
            .launch(queue_, {4}, inner);

        Bytes expected(3 * guard, 7);
        std::ranges::copy(Bytes{2, 3, 1, 6}, &expected[2 * guard]);
        QCOMPARE(contents(whole), expected);
        QCOMPARE(contents(inner), (Bytes{2, 3, 1, 6}));
        const Buffer outside(context_, 4);
        queue_.copy(inner, outside);
        QCOMPARE(contents(outside), (Bytes{2, 3, 1, 6}));

        VERIFY_ERROR(Argument, "multiple of", whole.subBuffer(1, 4));
        VERIFY_ERROR(Argument, "doesn't fit", whole.subBuffer(guard, SIZE_MAX));
    }

    void hostMemoryOutlivesItsOwnerUntilTheTransferEnds()
    {
        const Buffer buffer(context_, 4);
        std::weak_ptr<Bytes> watch;
        test::Gate gate(queue_);
        {
            const auto bytes = std::make_shared<Bytes>(Bytes{1, 2, 3, 4});
            watch = bytes;
            queue_.writeAsync(buffer, HostMemory(std::as_writable_bytes(std::span(*bytes)), bytes));
        }
        const HostMemory pinned(context_, 4);
        queue_.readAsync(buffer, HostMemory(context_, 4));
        const Event read = queue_.readAsync(buffer, pinned);
        QVERIFY(!read.isComplete());
        QVERIFY(!watch.expired());

        gate.open();
        queue_.finish();
        QVERIFY(read.isComplete());
        QVERIFY(watch.expired());
        QCOMPARE(pinned.bytes()[3], std::byte{4});
    }

    void theLastCopyOfAQueueWaitsForItsTransfers()
    {
        const DeviceArray result(queue_, std::vector{0.0F});
        const HostArray host(DType::Float32, {1});
        {
            const Queue brief(context_);
            spinner().launch(brief, {1}, result, 1'000'000);
            result.getAsync(brief, host);
        }
        QCOMPARE(host.at<float>(0), 2.0F);
    }

    void aQueueWaitsForAnotherQueuesEvents()
    {
        const Queue other(context_);
        const Buffer first = bufferOf({1});
        const Buffer second = bufferOf({2});
        test::Gate gate(other);
        queue_.waitFor({other.zero(first), Event()});
        const Event copied = queue_.copy(first, second);
        queue_.flush();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        QVERIFY(!copied.isComplete());
        gate.open();
        waitFor({copied});
        QCOMPARE(contents(second), Bytes{0});
    }

    void eventsTellWhenAndHowLong()
    {
        const DeviceArray a(queue_, std::vector{0.0F});
        Kernel spin = spinner();
        const Event before = queue_.marker();
        const Event run = spin.launch(queue_, {1}, a, 1'000'000);
        const Event after = queue_.marker();

        const EventTimes times = run.times();
        QVERIFY(times.queued <= times.submitted && times.submitted <= times.start);
        QVERIFY(times.start < times.end);
        QCOMPARE(run.seconds(), static_cast<double>(times.end - times.start) * 1e-9);
        QVERIFY(after.secondsSince(before) >= run.seconds());
        QCOMPARE(before.secondsSince(after), 0.0);
        QCOMPARE(Event().seconds(), 0.0);
        const EventTimes all =
            Event().through(before).through(run).through(after).through({}).times();
        QCOMPARE(all.start, before.times().start);
        QCOMPARE(all.end, after.times().end);
        VERIFY_ERROR(Usage, "empty event", after.secondsSince(Event()));
        VERIFY_ERROR(Usage, "made with profiling", Queue(context_).zero(a.buffer()).seconds());
    }

    void timingSumsTheKernelsAndNothingElse()
    {
        const DeviceArray a(queue_, std::vector{0.0F});
        Kernel spin = spinner();
        spin.launch(queue_, {1}, a, 1000);
        Event first;
        double inner = 0;
        const double total = queue_.timeKernels([&] {
            first = spin.launch(queue_, {1}, a, 100'000);
            a.zero(queue_);
            inner = queue_.timeKernels([&] { spin.enqueue(queue_, {1}, a, 100'000); });
        });
        QVERIFY(inner > 0);
        QCOMPARE(total, first.seconds() + inner);

        VERIFY_ERROR(Argument, "takes 2", queue_.timeKernels([&] { spin.launch(queue_, {1}, a); }));
        QVERIFY(!queue_.isTimingKernels());
        VERIFY_ERROR(Usage, "profiling", Queue(context_).timeKernels([] {}));
    }

    void recordedKernelsHaveTheirRangesAndArguments()
    {
        Kernel kernel(Program(context_, "kernel void k(global uchar* a, local int* b, uchar c) {}"),
                      "k");
        const DeviceArray a(queue_, Bytes{1, 2});
        kernel.enqueue(queue_, {1}, a, LocalMemory{4}, 0);
        const std::vector<KernelCall> calls = queue_.recordKernels([&] {
            kernel.enqueue(queue_, {2}, a, LocalMemory{8}, 7);
            kernel.enqueue(queue_, {3}, nullptr, LocalMemory{8}, 9);
        });
        QCOMPARE(calls.size(), 2U);
        QCOMPARE(calls[0].kernel, "k");
        QCOMPARE(calls[0].range.global[0], 2U);
        QCOMPARE(std::get<Buffer>(calls[0].args.at(0)).handle(), a.buffer().handle());
        QCOMPARE(std::get<LocalMemory>(calls[0].args.at(1)).bytes, 8U);
        QVERIFY(std::get<0>(calls[0].args.at(2)) == std::vector{std::byte{7}});
        QCOMPARE(std::get<Buffer>(calls[1].args.at(0)).size(), 0U);
        VERIFY_ERROR(Usage, "already", queue_.recordKernels([&] { queue_.recordKernels([] {}); }));
        QVERIFY(queue_.recordKernels([] {}).empty());
    }

    void aReleasedBufferIsRefusedThroughEveryCopy()
    {
        const DeviceArray array(queue_, Bytes{1, 2});
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the copy is under test
        const Buffer copy = array.buffer();
        const Buffer target(context_, 2);
        test::Gate gate(queue_);
        queue_.copy(copy, target);
        array.release();
        gate.open();

        QCOMPARE(contents(target), (Bytes{1, 2}));
        QVERIFY(copy.isReleased());
        QVERIFY(!copy.handle());
        VERIFY_ERROR(Argument, "has been released", queue_.zero(copy));
        VERIFY_ERROR(Argument, "has been released", array.get(queue_));
    }

    void objectsOfAnotherContextAreRefused()
    {
        const Queue foreign{Context(context_.device())};
        const Buffer buffer(context_, 4);
        VERIFY_ERROR(Argument, "another context", foreign.zero(buffer));
        VERIFY_ERROR(Argument, "another context", foreign.waitFor({queue_.marker()}));
    }

    void handlesOfOtherCodeAreWrappedAndStayItsOwn()
    {
        cl_device_id device = context_.device().handle();
        cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
        cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE, 8, nullptr, nullptr);
        {
            const Queue wrapped(queue);
            QCOMPARE(wrapped.handle(), queue);
            QVERIFY(wrapped.context() == Context(context));
            QCOMPARE(wrapped.device().info().id, context_.device().info().id);
            QVERIFY(!wrapped.hasProfiling());
            const DeviceArray array(Buffer(memory), DType::Int32, {2});
            array.set(wrapped, std::array{4, 5});
        }
        std::array<int, 2> values{};
        QCOMPARE(
            clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 8, values.data(), 0, nullptr, nullptr),
            CL_SUCCESS);
        QCOMPARE(values[1], 5);
        QCOMPARE(clReleaseMemObject(memory), CL_SUCCESS);
        QCOMPARE(clReleaseCommandQueue(queue), CL_SUCCESS);
        QCOMPARE(clReleaseContext(context), CL_SUCCESS);

        const auto unordered = Handle<cl_command_queue>::adopt(clCreateCommandQueue(
            context_.handle(), device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr));
        VERIFY_ERROR(Argument, "out-of-order", Queue(unordered.get()));
        VERIFY_ERROR(Argument, "null", Buffer(cl_mem{}));
    }
};

KERNELPAD_TEST(QueueTest)
#include "queue_test.moc"
