#include "fft_reference.h"
#include "guards.h"

#include <kernelpad/compute/device_choice.h>
#include <kernelpad/ops/built_in/fft.h>
#include <kernelpad/ops/built_in/fft_trial.h>
#include <kernelpad/ops/built_in/fill.h>
#include <kernelpad/ops/sequence.h>

#include <clocale>

using namespace kernelpad;
using namespace kernelpad::test;

Q_DECLARE_METATYPE(FftDescription)

namespace {

constexpr DType f32 = DType::Float32;
constexpr DType f64 = DType::Float64;
constexpr DType c64 = DType::Complex64;
constexpr DType c128 = DType::Complex128;

/// Calls `use` with the C++ type of one of those four.
template <typename Use>
void withType(DType dtype, Use use)
{
    dtype == f32   ? use(float())
    : dtype == f64 ? use(double())
    : dtype == c64 ? use(std::complex<float>())
                   : use(std::complex<double>());
}

void upload(const Queue& queue, const DeviceArray& array, const Signal& signal)
{
    withType(*array.type().dtype(), [&]<typename T>(T) {
        std::vector<T> values(signal.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            if constexpr (isComplexType<T>)
                values[i] = T(signal[i]);
            else
                values[i] = static_cast<T>(signal[i].real());
        }
        array.set(queue, values);
    });
}

Signal download(const Queue& queue, const DeviceView& array)
{
    Signal signal;
    withType(*array.type().dtype(), [&]<typename T>(T) {
        const std::vector<T> values = array.toVector<T>(queue);
        signal.assign(values.begin(), values.end());
    });
    return signal;
}

Signal randomSignal(std::size_t size, bool real)
{
    std::vector<float> parts(2 * size);
    setRandom(parts, size);
    Signal signal(size);
    for (std::size_t i = 0; i < size; ++i)
        signal[i] = {parts[2 * i] - 0.5, real ? 0 : parts[2 * i + 1] - 0.5};
    return signal;
}

Signal firstOfEachRow(const Signal& signal, std::size_t length, std::size_t kept)
{
    Signal part;
    for (std::size_t start = 0; start < signal.size(); start += length)
        part.insert(part.end(), &signal[start], &signal[start] + kept);
    return part;
}

void verifyFft(const Queue& queue, const FftDescription& description, const Tuning& tuning = {})
{
    const FftTemplate compiled(queue.context(), description, tuning);
    const FftDescription& about = compiled.description();
    Signal input = randomSignal(elementCount(about.shape), about.srcType != about.destType);
    if (!isComplex(about.destType))
        input = referenceFft(input, about.shape, about.dims, false);
    const Signal want = firstOfEachRow(referenceFft(input, about.shape, about.dims, about.inverse),
                                       about.shape.back(), about.destShape().back());

    Fft fft(compiled, queue);
    std::map<std::string, GuardedArray> arrays;
    for (const auto& entry : fft.visibleSlots())
        arrays.try_emplace(entry.first, fft, entry.first);
    upload(queue, fft.array("src"),
           firstOfEachRow(input, about.shape.back(), about.srcShape().back()));
    const Signal before = download(queue, fft.array("src"));
    fft.run();

    const double error = relativeError(download(queue, fft.array("dest")), want);
    const bool single = about.srcType == f32 || about.srcType == c64;
    QVERIFY2(error < (single ? 3e-6 : 1e-13), qPrintable(QString::number(error)));
    QVERIFY2(download(queue, fft.array("src")) == before, "the source has changed");
    QVERIFY(arrays.at("src").paddingIsIntact());
    for (const auto& [name, array] : arrays)
        QVERIFY2(array.guardsAreIntact(), name.c_str());
}

void addRow(const FftDescription& fft, const Tuning& tuning = {})
{
    QTest::addRow("%s %s to %s, %zu-D%s, padded %s %s %s", formatShape(fft.shape).c_str(),
                  std::string(dtypeName(fft.srcType)).c_str(),
                  std::string(dtypeName(fft.destType)).c_str(), fft.dims,
                  fft.inverse ? " inverse" : "", formatShape(fft.srcPaddedShape).c_str(),
                  formatShape(fft.destPaddedShape).c_str(), formatTuning(tuning).c_str())
        << fft << tuning;
}

void addRandomRow(unsigned seed)
{
    std::mt19937 random(seed);
    const bool doubles = draw(random, 0, 3) == 0;
    const std::size_t kind = draw(random, 0, 3);
    FftDescription fft{.srcType = kind == 0 ? (doubles ? f64 : f32) : (doubles ? c128 : c64),
                       .destType = kind == 1 ? (doubles ? f64 : f32) : (doubles ? c128 : c64),
                       .dims = draw(random, 1, 3),
                       .inverse = kind == 2};
    // One axis may be long; its length is arbitrary, or else made of small primes.
    std::size_t length = draw(random, 1, std::size_t{4} << draw(random, 0, 18 - 2 * fft.dims));
    if (const std::size_t most = length; draw(random, 0, 1) == 0)
        for (length = 1; 2 * length < most;)
            length *=
                std::array<std::size_t, 9>{2, 2, 2, 2, 3, 5, 7, 11, 13}.at(draw(random, 0, 8));
    fft.shape = {draw(random, 1, 3)};
    for (std::size_t axis = 0; axis < fft.dims; ++axis)
        fft.shape.push_back(draw(random, 1, length > 1000 ? 6 : 40));
    fft.shape[draw(random, 1, fft.dims)] = length;

    fft.srcPaddedShape = fft.srcShape();
    fft.destPaddedShape = fft.destShape();
    for (Shape* padded : {&fft.srcPaddedShape, &fft.destPaddedShape})
        for (std::size_t axis = 1; axis <= fft.dims; ++axis)
            (*padded)[axis] += draw(random, 0, 1) * draw(random, 1, 5);
    addRow(fft, {{"LOCAL_KIB", 16 << draw(random, 0, 2)},
                 {"THREADS", 32 << draw(random, 0, 3)},
                 {"TABLES", draw(random, 0, 1)}});
}

} // namespace

class FftTest : public QObject {
    Q_OBJECT

    Context context_;
    Queue queue_{context_, {.profiling = true}};

private slots:
    void theReferenceMeetsTheDefinition()
    {
        const std::complex<double> third(-0.5, -std::sqrt(0.75));
        QVERIFY(relativeError(referenceFft({0, 1, 0}, {3}, 1, false),
                              {1, third, std::conj(third)}) < 1e-14);
        QVERIFY(relativeError(referenceFft({0, 1, 0, 0}, {4}, 1, true), {1, {0, 1}, -1, {0, -1}}) <
                1e-14);
        QVERIFY(relativeError(referenceFft({1, 2, 3, 4}, {2, 2}, 2, false), {10, -2, -4, 0}) <
                1e-14);
    }

    void itMatchesTheReference_data()
    {
        QTest::addColumn<FftDescription>("description");
        QTest::addColumn<Tuning>("tuning");
        if (const int round = qEnvironmentVariableIntValue("KERNELPAD_LONG_TESTS"); round > 0) {
            for (int seed = 50 * round; seed < 50 * (round + 1); ++seed)
                addRandomRow(seed);
            return;
        }
        addRow({{5, 1024}});
        addRow({{1, 1}, c64, c64, 2});
        addRow({{2, 3, 97}, c64, c64, 1, true, {2, 3, 100}, {2, 3, 128}});
        addRow({{2, 4, 3, 8}, c128, c128, 3, false, {2, 5, 4, 9}, {2, 4, 5, 8}});
        addRow({{3, 15}, f32, c64, 1, false, {3, 17}});
        addRow({{3, 16}, c128, f64});
        // What VkFFT gets wrong or refuses when left to itself.
        addRow({{131072}});                                            // overflows PoCL's stacks
        addRow({{2, 16384}, c64, c64, 1, false, {}, {2, 20000}});      // overruns its temporary
        addRow({{2, 6, 8}, c64, f32, 2, false, {2, 7, 6}, {2, 6, 9}}); // overwrites the source
        addRow({{2, 16384}, c64, f32});
        addRow({{3, 1}, f32, c64}); // axes of length 1
        addRow({{2, 4, 1, 6}, c64, f32, 3, false, {2, 5, 2, 4}, {2, 4, 3, 7}});
        addRow({{2, 8, 1}, c64, c64, 2, true, {2, 8, 3}});
        addRow({{2, 19683}, f32, c64});                       // a long odd real length
        addRow({{2, 10560}, f32, c64, 1, false, {2, 10563}}); // halves an odd stride
        addRow({{2, 1031, 2, 2}, c64, c64, 3});               // lets the batches overlap
        addRandomRow(1);
        addRandomRow(2);
        if (!wantsLongTests())
            return;
        addRow({{70000, 4}});
        addRow({{70000, 2, 4}, f32, c64, 2});
        addRow({{1024, 1024}, c64, f32, 2});
        addRow({{128, 128, 128}, f32, c64, 3});
        addRow({{1 << 22}});
        for (const std::size_t length : {2, 1009, 8192, 70001, 140002})
            for (const auto& [from, to] : {std::pair(c64, c64), {f32, c64}, {c128, f64}})
                addRow({{3, length}, from, to});
    }

    void itMatchesTheReference()
    {
        QFETCH(FftDescription, description);
        QFETCH(Tuning, tuning);
        verifyFft(queue_, description, tuning);
    }

    void anEmptyArrayIsLeftAlone()
    {
        for (const Shape& shape : {Shape{0, 8}, Shape{8, 0}}) {
            Fft fft(FftTemplate(context_, {shape, f32, c64}, Tuner::forced()), queue_);
            const GuardedArray dest(fft, "dest");
            fft.run();
            QCOMPARE(dest.array().size(), 0U);
            QVERIFY(dest.guardsAreIntact());
        }
    }

    void aNanStaysInItsOwnRow()
    {
        Fft fft(FftTemplate(context_, {{3, 15}, f32, c64, 1, false, {3, 17}}), queue_);
        fft.ensureAllBound();
        Signal input(45, 1);
        input[20] = NAN;
        upload(queue_, fft.array("src"), input);
        fft.run();
        const Signal output = download(queue_, fft.array("dest"));
        QVERIFY(std::abs(output[0] - 15.0) < 1e-4 && std::abs(output[16] - 15.0) < 1e-4);
        QVERIFY(std::isnan(output[8].real()));
    }

    void aSequenceSharesTheWorkAreaAndTimesTheKernels()
    {
        const FftTemplate compiled(context_, {{131072}});
        const auto ones =
            std::make_shared<Fill>(FillTemplate(context_, c64), queue_, Shape{131072});
        ones->setValue(std::complex(1.0F));
        const auto first = std::make_shared<Fft>(compiled, queue_);
        Sequence twice(
            queue_, {{"ones", ones}, {"a", first}, {"b", std::make_shared<Fft>(compiled, queue_)}},
            {.compounds = {{"in", {"ones:data", "a:src"}}, {"middle", {"a:dest", "b:src"}}},
             .aliases = {{"scratch", {"a:work_area", "b:work_area"}}}});
        twice.run();
        QCOMPARE(twice.requiredBytes(), 4 * 8 * 131072U);
        QVERIFY(relativeError(download(queue_, twice.array("b:dest")), Signal(131072, 131072)) <
                1e-6);

        Fft small(FftTemplate(context_, {{5, 1024}}), queue_);
        QVERIFY(!small.visibleSlots().contains("work_area"));
        QVERIFY(queue_.timeKernels([&] { small.run(); }) > 0);
    }

    void itRunsOnAPartOfADevice()
    {
        const Context context(bestCpuDevice());
        const cl_device_partition_property oneUnit[]{CL_DEVICE_PARTITION_BY_COUNTS, 1,
                                                     CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
        cl_device_id raw = nullptr;
        QCOMPARE(clCreateSubDevices(context.device().handle(), oneUnit, 1, &raw, nullptr),
                 CL_SUCCESS);
        const auto part = Handle<cl_device_id>::adopt(raw);
        const auto queue = Handle<cl_command_queue>::adopt(
            clCreateCommandQueue(context.handle(), part.get(), 0, nullptr));
        verifyFft(Queue(queue.get()), {{5, 1024}});
    }

    void itsKernelsCanBeReadAndBuilt()
    {
        const std::vector<std::string> sources =
            FftTemplate(context_, {.shape = {8, 16}, .dims = 2}).sources();
        QCOMPARE(sources.size(), 2U);
        QCOMPARE(Program(context_, sources.back()).signature("VkFFT_main").name, "VkFFT_main");
        QVERIFY(FftTemplate(context_, {.shape = {0, 16}}).sources().empty());
    }

    void planningLeavesTheLocaleAlone()
    {
        const std::string before = std::setlocale(LC_ALL, nullptr);
        QVERIFY(std::setlocale(LC_ALL, "C.UTF-8"));
        verifyFft(queue_, {{5, 1024}});
        QCOMPARE(std::string(std::setlocale(LC_ALL, nullptr)), "C.UTF-8");
        std::setlocale(LC_ALL, before.c_str());
    }

    void theTunersCheckTellsRightFromWrong()
    {
        for (const FftDescription& description :
             {FftDescription{{5, 1024}}, FftDescription{{3, 15}, f32, c64, 1, false, {3, 17}},
              FftDescription{{2, 6, 8}, c64, f32, 2, false, {2, 7, 6}, {2, 6, 9}}}) {
            const FftTemplate compiled(context_, description);
            const Trial trial =
                detail::FftTestData(queue_, compiled.description()).trialOf(compiled);
            QVERIFY(trial.passes());
            const DeviceArray dest = trial.operation->array("dest");
            Signal output = download(queue_, dest);
            for (std::complex<double>& value : output)
                value = -value;
            upload(queue_, dest, output);
            QVERIFY(!trial.isCorrect(*trial.operation));
            QVERIFY(trial.passes());
            output = download(queue_, dest);
            output.back() = 1000;
            upload(queue_, dest, output);
            QVERIFY(!trial.isCorrect(*trial.operation));
        }
    }

    void misuseIsRefused()
    {
        const auto plan = [&](const FftDescription& fft) { return FftTemplate(context_, fft); };
        VERIFY_ERROR(Argument, "no FFT from float32 to float32", plan({{8}, f32, f32}));
        VERIFY_ERROR(Argument, "no FFT from int32 to complex64", plan({{8}, DType::Int32, c64}));
        VERIFY_ERROR(Argument, "no FFT from complex64 to complex128", plan({{8}, c64, c128}));
        VERIFY_ERROR(Argument, "2 axes of the shape [8]", plan({{8}, c64, c64, 2}));
        VERIFY_ERROR(Argument, "4 axes", plan({{2, 2, 2, 2}, c64, c64, 4}));
        VERIFY_ERROR(Argument, "0 axes", plan({{8}, c64, c64, 0}));
        VERIFY_ERROR(Argument, "always forward", plan({{8}, f32, c64, 1, true}));
        VERIFY_ERROR(Argument, "count its batches", plan({{2, 8}, c64, c64, 1, false, {3, 8}}));
        VERIFY_ERROR(Argument, "[2, 7]", plan({{2, 8}, c64, c64, 1, false, {2, 7}}));
        VERIFY_ERROR(Device, "in one array", plan({{std::size_t{1} << 40}}));

        const FftTemplate compiled = plan({{5, 1024}});
        VERIFY_ERROR(Argument, "another context", Fft(compiled, Queue(Context())));
        const DeviceArray data(context_, c64, {5, 1024});
        VERIFY_ERROR(Argument, "in place",
                     Fft(compiled, queue_).run({{"src", data}, {"dest", data}}));

        Fft padded(plan({{3, 15}, f32, c64, 1, false, {3, 17}}), queue_);
        padded.slot("src").adopt(DeviceArray(context_, f32, {3, 15}, {3, 20}));
        VERIFY_ERROR(Argument, "planned for 'src' padded to [3, 17]", padded.run());
    }

    void theSimulatorFindsNothing()
    {
        runOnSimulator("fft", [](const Queue& queue) {
            verifyFft(queue, {{3, 64}});
            verifyFft(queue, {{3, 17}, f32, c64, 1, false, {3, 20}});
            verifyFft(queue, {{2, 6, 8}, c64, f32, 2, false, {2, 7, 6}, {2, 6, 9}});
            verifyFft(queue, {{2, 4, 1, 6}, c64, f32, 3, false, {2, 5, 2, 4}, {2, 4, 3, 7}});
        });
    }

    void itReachesPastTwoBillionElements()
    {
        if (!wantsLongTests())
            QSKIP("Needs 35 GB and KERNELPAD_LONG_TESTS.");
        Fft fft(FftTemplate(context_, {{(1 << 21) + 3, 1024}}), queue_);
        fft.ensureAllBound();
        fft.array("src").zero(queue_);
        const Signal input = randomSignal(1024, false);
        const DeviceArray row(context_, c64, {1024});
        upload(queue_, row, input);
        row.copyTo(queue_, fft.array("src").region({-1}));
        fft.run();
        QVERIFY(relativeError(download(queue_, fft.array("dest").region({-1})),
                              referenceFft(input, {1024}, 1, false)) < 3e-6);
        QVERIFY(download(queue_, fft.array("dest").region({2})) == Signal(1024));
    }
};

KERNELPAD_TEST(FftTest)
#include "fft_test.moc"
