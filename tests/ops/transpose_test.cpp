#include "compute/fixtures.h"
#include "reduction_fixtures.h"

#include <kernelpad/ops/built_in/transpose.h>

#include <cstring>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// Pads the rows of both arrays by `extra` elements, or else as the slots like it.
void verifyTranspose(const TransposeTemplate& compiled, const Queue& queue, const Shape& shape,
                     std::optional<std::size_t> extra = {})
{
    Transpose transpose(compiled, queue, shape);
    const auto guarded = [&](const Slot& slot) {
        const Shape own{slot.shape()[0], slot.shape()[1] + extra.value_or(0)};
        GuardedArray result(queue, slot.type(), slot.shape(), extra ? own : slot.paddedShape());
        slot.adopt(result.array());
        return result;
    };
    const GuardedArray src = guarded(transpose.slot("src"));
    const GuardedArray dest = guarded(transpose.slot("dest"));
    const HostArray input(compiled.type(), shape);
    setRandom(input.bytes(), input.size());
    src.array().set(queue, input);
    transpose.run();

    const std::string what = src.array().layout().describe() + " " + styleName(compiled.style());
    const HostArray output(compiled.type(), {shape[1], shape[0]});
    dest.array().get(queue, output);
    const std::size_t size = compiled.type().size();
    const std::byte* from = input.bytes().data();
    const std::byte* to = output.bytes().data();
    const std::size_t rows = shape[0];
    const std::size_t columns = shape[1];
    // Of billions of elements, a scattered sample of whole rows.
    const std::size_t step = input.size() > 1 << 30 ? 61 : 1;
    std::size_t wrong = 0;
    for (std::size_t y = (rows - 1) % step; y < rows; y += step)
        for (std::size_t x = 0; x < columns; ++x)
            wrong +=
                std::memcmp(to + (x * rows + y) * size, from + (y * columns + x) * size, size) != 0;
    QVERIFY2(wrong == 0, what.c_str());
    QVERIFY2(dest.guardsAreIntact() && dest.paddingIsIntact(), what.c_str());
}

/// Doubles a matrix as it transposes it, with tiles and work-groups that don't divide each other.
void verifyUsersKernel(const Queue& queue)
{
    const Program program(queue.context(), R"(
        #define TILE_TYPE int
        #define TILE_SIDE 8
        #define TILE_GROUP 12
        #include <kernelpad/tile.h>

        kernel void twice(global int* dest, global const int* src, int rows, int columns)
        {
            local Tile tile;
            int y = get_group_id(0) * 8;
            tile_load(&tile, 8, src + y * columns, columns, rows - y, columns);
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int i = get_local_id(0); i < 64; i += 12)
                *tile_at(&tile, 8, i / 8, i % 8) *= 2;
            barrier(CLK_LOCAL_MEM_FENCE);
            tile_store_transposed(&tile, 8, dest + y, rows, rows - y, columns);
        })");
    const DeviceArray src(queue, counting<int>(11 * 5));
    const DeviceArray dest(queue.context(), DType::Int32, {5, 11});
    Kernel(program, "twice").launch(queue, {.global = 24, .local = 12}, dest, src, 11, 5);
    const HostArray result = dest.get(queue);
    for (int i = 0; i < 11 * 5; ++i)
        QCOMPARE(result.at<int>(i % 5, i / 5), 2 * i);
}

} // namespace

class TransposeTest : public QObject {
    Q_OBJECT

    Context context_;
    Queue queue_{context_};

private slots:
    void everySizeOfElementIsMovedForEveryShape()
    {
        const std::vector<ElementType> types{DType::Bool,    DType::Float16,    DType::Float32,
                                             DType::Float64, DType::Complex128, {"Point", 12},
                                             {"Record", 70}};
        std::mt19937 random(1);
        for (const KernelStyle style : stylesToTest(context_)) {
            for (const ElementType& type : types) {
                const TransposeTemplate compiled(context_, type, {}, style);
                QVERIFY2(compiled.compiled().program().diagnostics().empty(),
                         compiled.compiled().program().log().c_str());
                std::vector<Shape> shapes{{0, 0},    {0, 5},     {5, 0},    {1, 1},     {1, 4099},
                                          {4099, 1}, {3, 9001},  {9001, 4}, {16, 2048}, {2048, 16},
                                          {7, 93},   {257, 131}, {256, 384}};
                for (int i = 0; i < 6; ++i)
                    shapes.push_back({draw(random, 1, 300), draw(random, 1, 300)});
                for (const Shape& shape : shapes) {
                    verifyTranspose(compiled, queue_, shape);
                    verifyTranspose(compiled, queue_, shape, draw(random, 0, 3));
                }
                // Enough to be streamed, if the rows are aligned.
                const Shape large{1031, (9 << 10) / type.size() + 1};
                verifyTranspose(compiled, queue_, large);
                verifyTranspose(compiled, queue_, large, 0);
            }
        }
    }

    void lowStripsFinishWhatTallOnesLeave()
    {
        for (const std::int64_t lines : {3, 4}) {
            const TransposeTemplate cpu(context_, DType::Float32, Tuning{{"LINES", lines}},
                                        KernelStyle::Cpu);
            verifyTranspose(cpu, queue_, {1024 + 64 + 3 * 16 + 5, 2053});
        }
    }

    void unalignedRowsAreSkewedWhereverTheTilesEnd()
    {
        // 16 rows make a strip and 256 columns a panel, and an array from 8 MiB is skewed.
        for (const Tuning& tuning :
             {Tuning{{"ROWS", 64}, {"COLUMNS", 1024}}, Tuning{{"ROWS", 128}, {"LINES", 2}}}) {
            const TransposeTemplate cpu(context_, DType::Float32, tuning, KernelStyle::Cpu);
            for (const std::size_t rows : {257, 273, 289, 319})
                verifyTranspose(cpu, queue_, {rows, 8219}, rows % 3);
        }
        // A tile reads 8 rows more than it writes.
        const TransposeTemplate gpu(context_, DType::Float32, {}, KernelStyle::Gpu);
        for (const std::size_t rows : {313, 314, 319, 320, 321})
            verifyTranspose(gpu, queue_, {rows, 131}, 1);
    }

    void aUsersKernelCanIncludeTheTile() { verifyUsersKernel(queue_); }

    void misuseIsRefused()
    {
        const TransposeTemplate compiled(context_, DType::Float32);
        VERIFY_ERROR(Argument, "two axes, and was given the shape [2, 3, 4]",
                     Transpose(compiled, queue_, {2, 3, 4}));
        Transpose transpose(compiled, queue_, {3, 3});
        const DeviceArray square(context_, DType::Float32, {3, 3});
        VERIFY_ERROR(Argument, "can't work in place",
                     transpose.run({{"src", square}, {"dest", square}}));
        VERIFY_ERROR(Argument, "the type differs",
                     transpose.bind("src", DeviceArray(context_, DType::Int32, {3, 3})));
        for (const std::int64_t side : {0, 48, 4096})
            VERIFY_ERROR(Argument, "can't work with",
                         TransposeTemplate(context_, DType::Float32, Tuning{{"SIDE", side}},
                                           KernelStyle::Gpu));
    }

    void partsOfOneBufferMayTouchButNotOverlap()
    {
        const std::size_t step = context_.baseAlignment();
        const Shape shape{2, step / sizeof(int)};
        const Buffer pool(context_, 4 * step);
        Transpose transpose(TransposeTemplate(context_, DType::Int32), queue_, shape);
        const auto place = [&](const char* name, std::size_t offset) {
            const Slot slot = transpose.slot(name);
            slot.adopt(DeviceArray(pool.subBuffer(offset, 2 * step), slot.type(), slot.shape()));
        };
        place("src", 2 * step);
        transpose.array("src").set(queue_, counting<int>(elementCount(shape)));
        place("dest", step);
        VERIFY_ERROR(Argument, "'src' and 'dest' share memory", transpose.run());
        place("dest", 0);
        transpose.run();
        QCOMPARE(transpose.array("dest").get(queue_).at<int>(3, 1), static_cast<int>(shape[1]) + 3);
    }

    void theSimulatorFindsNothing()
    {
        runOnSimulator("transpose", [](const Queue& queue) {
            const std::vector<ElementType> types{DType::Float32, {"Point", 12}, {"Record", 80}};
            for (const KernelStyle style : stylesToTest(queue.context())) {
                for (const ElementType& type : types) {
                    const TransposeTemplate compiled(queue.context(), type, {}, style);
                    verifyTranspose(compiled, queue, {67, 70});
                    verifyTranspose(compiled, queue, {259, 67}, 0);
                    verifyTranspose(compiled, queue, {131, 3}, 0);
                    verifyTranspose(compiled, queue, {3, 131}, 0);
                }
            }
            verifyUsersKernel(queue);
        });
    }

    void itReachesPastFourBillionElements()
    {
        if (!wantsLongTests())
            QSKIP("Needs 26 GB and KERNELPAD_LONG_TESTS.");
        verifyTranspose({context_, DType::UInt8}, queue_, {65599, 65601});
    }
};

KERNELPAD_TEST(TransposeTest)
#include "transpose_test.moc"
