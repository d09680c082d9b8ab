#include "reduction_fixtures.h"

#include <kernelpad/ops/built_in/sort.h>

using namespace kernelpad;
using namespace kernelpad::test;

class SortTest : public QObject {
    Q_OBJECT

    const Context context_;
    const Queue queue_{context_};

    /// To the bit, so that a NaN or a zero that changed places with its like shows.
    template <typename T>
    bool isRight(const SortTemplate& compiled, const std::vector<T>& values)
    {
        std::vector<std::uint32_t> order(values.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(
            order,
            [down = compiled.options().descending](T a, T b) {
                return std::isnan(b) ? !std::isnan(a) : down ? b < a : a < b;
            },
            [&](std::uint32_t index) { return values[index]; });
        std::vector<T> wanted;
        wanted.reserve(order.size());
        for (const std::uint32_t index : order)
            wanted.push_back(values[index]);

        Sort sort(compiled, queue_, {values.size()});
        const HostArray got =
            runGuarded(sort, {{"src", hostArrayOf({values.size()}, values)}}, 0, 1 << 15);
        return std::ranges::equal(got.bytes(), std::as_bytes(std::span(wanted))) &&
               (!compiled.options().order ||
                sort.array("order").toVector<std::uint32_t>(queue_) == order);
    }

    /// Random bits, with many equal ones, the type's limits, and both zeros.
    template <typename T>
    static std::vector<T> hardValues(std::size_t length)
    {
        using Limits = std::numeric_limits<T>;
        const std::array<T, 7> special{0,
                                       -T{0},
                                       Limits::max(),
                                       Limits::lowest(),
                                       Limits::infinity(),
                                       -Limits::infinity(),
                                       -Limits::quiet_NaN()};
        std::vector<T> values = randomBits<T>(length);
        for (std::size_t i = 0; i < length; i += 3)
            values[i] = special[i % special.size()];
        return values;
    }

    template <typename T>
    bool sortsHardValues(const SortOptions& options)
    {
        return isRight({context_, dtypeOf<T>, options, fetchTuning(), fetchStyle()},
                       hardValues<T>(50'021));
    }

private slots:
    void sortsEveryLength_data() { addFormRows(); }
    void sortsEveryLength()
    {
        for (const bool order : {false, true}) {
            const SortTemplate compiled(context_, DType::UInt32, {.order = order}, fetchTuning(),
                                        fetchStyle());
            // The longest is large enough for streaming stores.
            for (const std::size_t length : awkwardLengths(order ? 300'007 : 2'100'001))
                QVERIFY2(isRight(compiled, randomBits<std::uint32_t>(length)),
                         QByteArray::number(length));
            std::vector<std::uint32_t> values(100'003, UINT32_MAX);
            QVERIFY(isRight(compiled, values));
            std::iota(values.begin(), values.end(), 0);
            QVERIFY(isRight(compiled, values));
            std::ranges::reverse(values);
            QVERIFY(isRight(compiled, values));
        }
    }

    void isStableForEveryTypeAndPutsNansLast_data() { addFormRows(); }
    void isStableForEveryTypeAndPutsNansLast()
    {
        QVERIFY(sortsHardValues<std::int32_t>({.descending = true, .order = true}));
        QVERIFY(sortsHardValues<std::int64_t>({}));
        QVERIFY(sortsHardValues<std::uint64_t>({.descending = true}));
        QVERIFY(sortsHardValues<float>({}));
        QVERIFY(sortsHardValues<double>({.descending = true, .order = true}));
    }

    void refusesWrongShapesAndTypes()
    {
        VERIFY_ERROR(Argument, "32 or 64 bits, and was given int16",
                     SortTemplate(context_, DType::Int16));
        VERIFY_ERROR(Argument, "was given complex64", SortTemplate(context_, DType::Complex64));
        const SortTemplate sort(context_, DType::UInt32, {}, Tuner::stubbed());
        VERIFY_ERROR(Argument, "one axis", Sort(sort, queue_, {2, 3}));
        VERIFY_ERROR(Argument, "at most", Sort(sort, queue_, {Sort::mostElements + 1}));
        const DeviceArray line(context_, DType::UInt32, {3});
        VERIFY_ERROR(Argument, "share memory",
                     Sort(sort, queue_, {3}).run({{"src", line}, {"spare", line}}));
    }

    void theSimulatorFindsNothing()
    {
        runOnSimulator("sort", [this](const Queue& /*queue*/) {
            const SortOptions options{.descending = true, .order = true};
            QVERIFY(isRight({context_, DType::Float32, options, Tuning{{"GROUP", 64}, {"ITEMS", 4}},
                             KernelStyle::Gpu},
                            hardValues<float>(701)));
            QVERIFY(isRight({context_, DType::Int64, {}, Tuning{{"GROUP", 8}}, KernelStyle::Gpu},
                            hardValues<std::int64_t>(301)));
            QVERIFY(isRight({context_, DType::Float32, options, Tuner::stubbed(), KernelStyle::Cpu},
                            hardValues<float>(17'001)));
        });
    }
};

KERNELPAD_TEST(SortTest)
#include "sort_test.moc"
