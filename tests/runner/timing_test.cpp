#include "support/worker.h"

#include <kernelpad/runner/every_device.h>
#include <kernelpad/runner/examples.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto oneArray = R"(
arrays.a = { dtype = "int32", shape = [256], init = "i" }
steps = [{ kernel = "k", global = [256], flops = "a.size" }]
)";

/// Crashes if it ever meets an array that a pass has changed.
constexpr auto touchy = R"(
__kernel void k(__global int *a) {
    int i = get_global_id(0);
    a[a[i] == i ? i : 1L << 40] = ~i;
})";

} // namespace

class TimingTest : public QObject {
    Q_OBJECT

    Worker worker_;

    TimingReport time(const std::vector<Notebook>& notebooks, bool cold = false,
                      std::chrono::milliseconds limit = std::chrono::minutes(2))
    {
        TimingRequest request{.rule = {.budget = 0.02, .fewest = 10, .most = 10},
                              .coldCache = cold};
        for (const Notebook& notebook : notebooks)
            request.subjects.push_back({.notebook = notebook});
        QEventLoop loop;
        TimingReport report;
        const auto onEnd = [&](const TimingReport& ended) {
            report = ended;
            loop.quit();
        };
        startTiming(worker_.client, request, {.onEnd = onEnd}, limit);
        loop.exec();
        return report;
    }

    static std::string errorOf(const TimingReport& report)
    {
        return report.error ? fmt::format("{} {}: {}", report.subjectAtFault,
                                          errorKindName(report.error->kind), report.error->message)
                            : "";
    }

private slots:
    void eachPassStartsFromTheInputs()
    {
        const TimingReport report = time({Worker::notebookOf(touchy, oneArray)});
        QCOMPARE(errorOf(report), "");
        const SubjectTiming& timing = report.subjects.at(0);
        QCOMPARE(timing.total.seconds.size(), 10U);
        QCOMPARE(timing.total.seconds, timing.steps.at(0).samples.seconds);
        QCOMPARE(timing.steps[0].step.seconds, estimate(timing.total.seconds).median);
        QCOMPARE(timing.steps[0].step.launches, 1U);
        QCOMPARE(timing.sum().flops, 256.0);
        QVERIFY(!report.hostClock && !comparisonIn(report));
        QVERIFY(estimate(timing.total.hostSeconds).min > estimate(timing.total.seconds).min);

        // The kernel does notice an array that isn't restored.
        Notebook twice = Worker::notebookOf(touchy, oneArray);
        twice.steps.push_back(twice.steps.front());
        VERIFY_CONTAINS(errorOf(time({twice})), "0 crash");
    }

    void notebooksInTurnsDoNotSeeEachOthersArrays()
    {
        Notebook reader =
            Worker::notebookOf("__kernel void k(__global const int *a, __global int *b) {"
                               "  int i = get_global_id(0); b[a[i] == 3 * i ? i : 1L << 40] = 1; }",
                               oneArray);
        reader.arrays[0].init = "3 * i";
        reader.arrays.push_back({.name = "b", .dtype = DType::Int32, .shape = {{"256"}}});
        const TimingReport report = time({Worker::notebookOf(touchy, oneArray), reader});
        QCOMPARE(errorOf(report), "");
        QCOMPARE(report.subjects.at(1).total.seconds.size(), 10U);
        QVERIFY(comparisonIn(report)->verdict != Comparison::Verdict::TooFewSamples);
    }

    void loopsSwapsAndImagesAreRestoredToo()
    {
        const TimingReport report = time({Worker::notebookOf(R"(
__kernel void k(__read_only image2d_t old, __global int *next, int pass) {
    int i = get_global_id(0);
    next[read_imagei(old, (int2)(i % 4, i / 4)).x == pass ? i : 1L << 40] = pass + 1;
})",
                                                             R"(
arrays.old = { dtype = "int32", shape = [4, 4], init = "zeros" }
arrays.next = { dtype = "int32", shape = [4, 4] }
steps = [{ repeat = 3, index = "pass", swap = ["old", "next"], steps = [{ kernel = "k", global = [16] }] }]
)")});
        QCOMPARE(errorOf(report), "");
        QCOMPARE(report.subjects.at(0).steps.at(0).step.launches, 3U);
    }

    void aReferenceStepIsLeftOutOfTheTotal()
    {
        Notebook notebook =
            Worker::notebookOf("__kernel void k(__global double *a) { a[0] = 1; }", oneArray);
        notebook.arrays[0].dtype = DType::Float64;
        notebook.steps.push_back(notebook.steps.front());
        notebook.steps[0].timed = false;
        const TimingReport report = time({notebook}, true);
        QCOMPARE(errorOf(report), "");
        QCOMPARE(report.subjects.at(0).total.seconds,
                 report.subjects[0].steps.at(1).samples.seconds);
        QCOMPARE(report.subjects[0].sum().flops, 256.0);
        QVERIFY(report.subjects[0].steps[1].usesDouble);
        QCOMPARE(describeMethod(report), "10 samples, cold cache");
    }

    void aFaultNamesItsNotebook()
    {
        const Notebook good = Worker::notebookOf(touchy, oneArray);
        VERIFY_CONTAINS(errorOf(time({good, Worker::notebookOf("oops", oneArray)})), "1 build");
        const Notebook endless = Worker::notebookOf(
            "__kernel void k(volatile __global int *a) { while (a[0] == 0); }", oneArray);
        VERIFY_CONTAINS(errorOf(time({endless}, false, std::chrono::seconds(2))), "timeout");
        QCOMPARE(errorOf(time({good})), "");
    }

    void theInputsThatATimingMakesLeaveNoFile()
    {
        const QDir scratch(worker_.scratch.path());
        const QStringList before = scratch.entryList({"*.array"});
        QCOMPARE(errorOf(time({Worker::notebookOf(touchy, oneArray)})), "");
        for (const QString& file : scratch.entryList({"*.array"}))
            QVERIFY2(before.contains(file), qPrintable(file));
    }

    void anAbandonedTimingLeavesTheWorkerWarm()
    {
        const Notebook hello = loadExample("hello").notebook;
        QCOMPARE(worker_.run({.notebook = hello}), "");
        const qint64 process = worker_.client.processId();
        bool sampling = false;
        startTiming(worker_.client, {{{.notebook = hello}}, {.budget = 600, .fewest = 1 << 30}},
                    {[&](const Progress& progress) { sampling = progress.text == "Timing"; },
                     [](const TimingReport&) { QFAIL("It was abandoned."); }});
        QTRY_VERIFY_WITH_TIMEOUT(sampling, 60'000);
        worker_.client.abandon();
        QCOMPARE(worker_.run({.notebook = hello}), "");
        QCOMPARE(worker_.client.processId(), process);
    }

    void aTourOfTheDevicesGoesOnAfterAFailureAndEndsAtAStop()
    {
        QCOMPARE(worker_.run({.notebook = loadExample("hello").notebook}), "");
        const DeviceInfo device = *worker_.outcome.report.device;
        const std::vector<DeviceInfo> devices{
            {.id = "9:9"}, {.unusableReason = "broken"}, device, device};
        QEventLoop loop;
        std::vector<DeviceRun> runs;
        const auto onNext = [&](const std::vector<DeviceRun>& done) {
            if (done.size() == 2)
                QTimer::singleShot(0, &loop, [&] { worker_.client.stop(); });
        };
        const auto onEnd = [&](const std::vector<DeviceRun>& done) {
            runs = done;
            loop.quit();
        };
        startOnEveryDevice(worker_.client, nullptr, devices,
                           {{{.notebook = worker_.notebook}}, {.budget = 0.02}},
                           {.onEnd = onEnd, .onUpdate = onNext});
        loop.exec();
        QCOMPARE(runs.size(), 2U);
        QVERIFY(runs[0].error && !runs[0].timing);
        QVERIFY(!runs[1].error && runs[1].timing);
    }
};

KERNELPAD_TEST(TimingTest)
#include "timing_test.moc"
