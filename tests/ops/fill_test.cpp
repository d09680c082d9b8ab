#include "guards.h"

#include <kernelpad/ops/built_in/fill.h>

#include <cstring>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr std::array styles{KernelStyle::Gpu, KernelStyle::Cpu};

void verifyFill(const FillTemplate& compiled, const Queue& queue, const Shape& shape)
{
    std::vector<std::byte> value(compiled.type().size());
    setRandom(value, elementCount(shape));
    Fill fill(compiled, queue, shape);
    const GuardedArray data(fill, "data");
    fill.setValueBytes(value);
    fill.run();

    const std::string what = data.array().layout().describe() + " " + styleName(compiled.style());
    const HostArray result = data.array().withPadding().get(queue);
    const std::span<const std::byte> bytes = result.bytes();
    if (!bytes.empty()) {
        QVERIFY2(std::ranges::equal(bytes.first(value.size()), value), what.c_str());
        // Every other element equals the one before it.
        QVERIFY2(std::memcmp(bytes.data(), bytes.data() + value.size(),
                             bytes.size() - value.size()) == 0,
                 what.c_str());
    }
    QVERIFY2(data.guardsAreIntact(), what.c_str());
}

} // namespace

class FillTest : public QObject {
    Q_OBJECT

    Context context_;
    Queue queue_{context_};

private slots:
    void everyElementAndThePaddingGetTheValue()
    {
        std::vector<ElementType> types(allDTypes.begin(), allDTypes.end());
        types.emplace_back("Rgb", 3);
        types.emplace_back("Record", 200);
        std::mt19937 random(1);
        for (const KernelStyle style : styles) {
            for (const ElementType& type : types) {
                const FillTemplate compiled(context_, type, {}, style);
                std::vector<Shape> shapes{{},   {0},       {3, 0},    {1, 1},
                                          {97}, {1, 4099}, {4099, 1}, {3, 5, 33}};
                for (int i = 0; i < 4; ++i)
                    shapes.push_back({draw(random, 1, 200), draw(random, 1, 200)});
                shapes.push_back({(9 << 20) / type.size() + 1}); // enough to be streamed
                for (const Shape& shape : shapes)
                    verifyFill(compiled, queue_, shape);
            }
        }
    }

    void aLargeArrayIsFilledWithEitherKindOfStore()
    {
        for (const std::int64_t stream : {0, 1})
            verifyFill(
                {context_, ElementType("Rgb", 3), Tuning{{"STREAM", stream}}, KernelStyle::Cpu},
                queue_, {(3 << 20) + 1});
    }

    void eachRunUsesTheValueThatWasSetBeforeIt()
    {
        Fill fill(FillTemplate(context_, DType::Float32), queue_, {2});
        std::vector<DeviceArray> arrays;
        for (const float next : {1.5F, -2.0F, 9.0F}) {
            arrays.emplace_back(queue_, std::vector{7.0F, 7.0F});
            fill.run({{"data", arrays.back()}});
            fill.setValue(next);
        }
        QVERIFY(arrays[0].toVector<float>(queue_) == std::vector(2, 0.0F));
        QVERIFY(arrays[1].toVector<float>(queue_) == std::vector(2, 1.5F));
        QVERIFY(arrays[2].toVector<float>(queue_) == std::vector(2, -2.0F));
    }

    void theDevicesTypeChoosesTheKernel()
    {
        const DeviceInfo& device = context_.device().info();
        const bool cpu = device.type == DeviceType::Cpu && device.platform != "rusticl";
        const FillTemplate fill(context_, DType::Float32);
        QCOMPARE(fill.compiled().program().source().sources.front().name,
                 cpu ? "fill_cpu.cl" : "fill_gpu.cl");
    }

    void wrongValuesAreRefused()
    {
        Fill fill(FillTemplate(context_, DType::Float32), queue_, {2});
        VERIFY_ERROR(Argument, "type float32, and was given one of type float64",
                     fill.setValue(1.5));
        VERIFY_ERROR(Argument, "of 4 bytes, and was given 3",
                     fill.setValueBytes(std::vector<std::byte>(3)));
        VERIFY_ERROR(
            Argument, "can't work with GROUP=",
            FillTemplate(context_, DType::Float32, Tuning{{"STORES", 0}}, KernelStyle::Gpu));
        VERIFY_ERROR(Argument, "no built-in file 'spill.cl'", builtInSource("spill.cl"));
    }

    void theSimulatorFindsNothing()
    {
        runOnSimulator("fill", [](const Queue& queue) {
            for (const KernelStyle style : styles)
                for (const ElementType& type : {ElementType(DType::Int8), ElementType("Point", 12)})
                    for (const Shape& shape : {Shape{1}, Shape{37, 131}})
                        verifyFill({queue.context(), type, {}, style}, queue, shape);
            for (const std::int64_t stream : {0, 1})
                verifyFill(
                    {queue.context(), DType::Int8, Tuning{{"STREAM", stream}}, KernelStyle::Cpu},
                    queue, {(8 << 20) + 1});
        });
    }

    void itReachesPastFourBillionElements()
    {
        if (!wantsLongTests())
            QSKIP("Needs 9 GB and KERNELPAD_LONG_TESTS.");
        for (const KernelStyle style : styles)
            verifyFill({context_, DType::UInt8, {}, style}, queue_, {(std::size_t{1} << 32) + 77});
    }
};

KERNELPAD_TEST(FillTest)
#include "fill_test.moc"
