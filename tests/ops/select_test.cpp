#include "reduction_fixtures.h"

#include <kernelpad/ops/built_in/select.h>

using namespace kernelpad;
using namespace kernelpad::test;

class SelectTest : public QObject {
    Q_OBJECT

    const Context context_;
    const Queue queue_{context_};

    SelectTemplate compile(DType type, const SelectOptions& options) const
    {
        return {context_, type, options, fetchTuning(), fetchStyle()};
    }

    /// Also that the rest of `dest` keeps its sevens.
    template <typename T, typename Keep>
    bool isRight(const SelectTemplate& compiled, const std::vector<T>& values, Keep keep)
    {
        const Shape shape{values.size()};
        Select select(compiled, queue_, shape);
        std::vector<T> wanted(values.size(), 7);
        const HostArray sevens = hostArrayOf(shape, wanted);
        const auto end = std::ranges::copy_if(values, wanted.begin(), keep).out;
        const HostArray got =
            runGuarded(select, {{"src", hostArrayOf(shape, values)}, {"dest", sevens}}, 0, 4096);
        return got.toVector<T>() == wanted &&
               std::cmp_equal(select.array("count").toVector<std::uint64_t>(queue_).front(),
                              end - wanted.begin());
    }

    void verifyLengths(const SelectTemplate& odd, std::size_t longest)
    {
        const auto isOdd = [](std::uint32_t x) { return x % 2 == 1; };
        for (const std::size_t length : awkwardLengths(longest)) {
            const QByteArray name = QByteArray::number(length);
            QVERIFY2(isRight(odd, randomBits<std::uint32_t>(length), isOdd), name);
            QVERIFY2(isRight(odd, std::vector<std::uint32_t>(length, 3), isOdd), name);
            QVERIFY2(isRight(odd, std::vector<std::uint32_t>(length, 4), isOdd), name);
        }
    }

private slots:
    void keepsSomeAllOrNoneOfEveryLength_data() { addFormRows(); }
    void keepsSomeAllOrNoneOfEveryLength()
    {
        verifyLengths(compile(DType::UInt32, {"x & 1"}), 3'000'017);
    }

    void takesOtherTypesAndFunctions_data() { addFormRows(); }
    void takesOtherTypesAndFunctions()
    {
        // A true value needn't be 1.
        QVERIFY(isRight(compile(DType::Int8, {"x & 48"}), randomBits<std::int8_t>(9'000'001),
                        [](std::int8_t x) { return (x & 48) != 0; }));
        QVERIFY(
            isRight(compile(DType::Float64, {"small(x)", "int small(double x) { return x < 1; }"}),
                    randomBits<double>(100'003), [](double x) { return x < 1; }));
    }

    void refusesWrongShapesAndCode()
    {
        const SelectTemplate select(context_, DType::Int32, {}, Tuner::stubbed());
        VERIFY_ERROR(Argument, "Reshape it to [6]", Select(select, queue_, {2, 3}));
        VERIFY_ERROR(Build, "keep", SelectTemplate(context_, DType::Int32, {"y > 0"}));
        const DeviceArray line(context_, DType::Int32, {3});
        VERIFY_ERROR(Argument, "share memory",
                     Select(select, queue_, {3}).run({{"src", line}, {"dest", line}}));
    }

    void theSimulatorFindsNothing()
    {
        runOnSimulator("select", [this](const Queue& /*queue*/) {
            verifyLengths({context_,
                           DType::UInt32,
                           {"x & 1"},
                           Tuning{{"GROUP", 8}, {"ITEMS", 4}},
                           KernelStyle::Gpu},
                          700);
            verifyLengths(
                {context_, DType::UInt32, {"x & 1"}, Tuning{{"BLOCK", 64}}, KernelStyle::Cpu}, 700);
        });
    }
};

KERNELPAD_TEST(SelectTest)
#include "select_test.moc"
