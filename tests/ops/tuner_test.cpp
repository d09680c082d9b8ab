#include "guards.h"

#include <kernelpad/ops/ops.h>

#include <QTemporaryDir>

#include <latch>

using namespace kernelpad;

namespace {

/// What each value of KIND does. All but the last take no time.
enum Kind : std::int64_t { Wrong, Idle, Unbuildable, Unlaunchable, Fast, Slow };

constexpr const char* tunedKernel = R"(
kernel void answer(global uint* dest)
{
#if KIND == 2
#error not this one
#endif
    // Each step needs the last, and the result is used, so no compiler can shorten the loop.
    uint state = dest[0] | 1;
    for (int i = 0; i < (KIND == 5 ? 500000 : 0); i++)
        state = (state ^ state >> 7) * 2654435761u;
    if (KIND != 1)
        dest[0] = state == 0 ? 0 : KIND == 0 ? 41 : 42;
})";

/// A user's own operation.
class Answer : public Operation {
public:
    Answer(const OperationTemplate& compiled, const Queue& queue)
        : Operation(compiled, queue), kernel_(compiled.kernel("answer")),
          group_(compiled.tuned("KIND") == Unlaunchable ? 1 << 30 : 1)
    {
        addSlot("dest", Slot(DType::UInt32, Shape{1}));
    }

private:
    void enqueue() override
    {
        kernel_.enqueue(queue(), NdRange::covering(1, group_), array("dest"));
    }

    Kernel kernel_;
    std::size_t group_;
};

TuningRequest requestFor(std::vector<std::int64_t> kinds, Kind usual = Slow)
{
    TuningRequest request{.operation = "answer",
                          .defaults = {{"KIND", usual}},
                          .space = {{"KIND", std::move(kinds)}}};
    request.prepare = [](const Queue& queue) -> TrialMaker {
        // It holds the right answer already, which a variant that does nothing mustn't profit by.
        const DeviceArray dest(queue, std::vector{42U});
        return [=](const Tuning& tuning) -> Trial {
            const auto answer = std::make_shared<Answer>(
                OperationTemplate(queue.context(), ProgramSource().addText(tunedKernel),
                                  {.operation = "answer", .defaults = tuning}),
                queue);
            answer->bind("dest", dest);
            return {answer, {"dest"}, [](const Operation& done) {
                        return done.array("dest").toVector<unsigned>(done.queue())[0] == 42;
                    }};
        };
    };
    return request;
}

} // namespace

class TunerTest : public QObject {
    Q_OBJECT

    Context context_;
    QTemporaryDir folder_;
    std::vector<TuningProgress> steps_;
    TuningOptions watched_{
        .progress = [this](const TuningProgress& step) { steps_.push_back(step); }};

    TuningCache freshCache()
    {
        return TuningCache(folder_.filePath(QTest::currentTestFunction()).toStdString());
    }

    std::int64_t kindFrom(const Tuner& tuner, const TuningRequest& request)
    {
        steps_.clear();
        return tuner.choose(context_, request).at("KIND");
    }

private slots:
    void theFastestCorrectVariantWins()
    {
        QCOMPARE(kindFrom(Tuner::forced(watched_),
                          requestFor({Wrong, Idle, Unbuildable, Unlaunchable, Fast})),
                 Fast);
        std::map<std::int64_t, VariantOutcome> outcomes;
        for (const TuningProgress& step : steps_) {
            outcomes[step.values.at("KIND")] = step.outcome;
            QCOMPARE(step.done, outcomes.size());
            QCOMPARE(step.total, 6U);
        }
        QVERIFY(outcomes.at(Wrong).status == VariantStatus::Wrong);
        QVERIFY(outcomes.at(Idle).status == VariantStatus::Wrong);
        QVERIFY(outcomes.at(Unbuildable).status == VariantStatus::Failed);
        VERIFY_CONTAINS(outcomes.at(Unbuildable).message, "not this one");
        VERIFY_CONTAINS(outcomes.at(Unlaunchable).message, "can't be launched");
        QVERIFY(outcomes.at(Slow).status == VariantStatus::Ok);
    }

    void wrongDefaultsLoseToo()
    {
        QCOMPARE(kindFrom(Tuner::forced(), requestFor({Slow}, Wrong)), Slow);
        VERIFY_ERROR(Check, "among 2 variants. With the defaults, KIND=0: Its output is wrong",
                     autotune(context_, requestFor({Unbuildable}, Wrong)));
    }

    void theSearchKeepsWithinItsBounds()
    {
        TuningRequest request = requestFor({Wrong, Fast});
        request.allows = [](const Tuning& tuning) { return tuning.at("KIND") != Fast; };
        QCOMPARE(kindFrom(Tuner::forced(watched_), request), Slow);
        QCOMPARE(steps_.size(), 2U);
        VERIFY_ERROR(Argument, "can't work with KIND=4", kindFrom(Tuning{{"KIND", Fast}}, request));

        TuningOptions brief = watched_;
        brief.maxVariants = 1;
        QCOMPARE(kindFrom(Tuner::forced(brief), requestFor({Fast})), Slow);
        QCOMPARE(steps_.size(), 1U);
    }

    void variantsAreBuiltAtOnce()
    {
        TuningRequest request = requestFor({Wrong, Fast});
        std::latch allBuilding(3);
        request.prepare = [&, prepare = request.prepare](const Queue& queue) -> TrialMaker {
            return [&, make = prepare(queue)](const Tuning& tuning) {
                allBuilding.count_down();
                const QDeadlineTimer deadline(20'000);
                while (!allBuilding.try_wait() && !deadline.hasExpired())
                    QThread::msleep(1);
                return allBuilding.try_wait() ? make(tuning) : Trial();
            };
        };
        TuningOptions options = watched_;
        options.threads = 3;
        QCOMPARE(kindFrom(Tuner::forced(options), request), Fast);
        QVERIFY(steps_.front().outcome.status == VariantStatus::Ok);
    }

    void onlyAskingForASearchStartsOne()
    {
        const TuningRequest request = requestFor({Fast});
        QCOMPARE(kindFrom(Tuner(), request), Slow);
        QCOMPARE(kindFrom(Tuner::forced(), request), Fast);
        QVERIFY(!std::filesystem::exists(TuningCache().file()));

        QCOMPARE(kindFrom(Tuner::searching(watched_), request), Fast);
        QCOMPARE(steps_.size(), 2U);
        QCOMPARE(kindFrom(Tuner::searching(watched_), request), Fast);
        QCOMPARE(steps_.size(), 0U);
        QCOMPARE(kindFrom(Tuner(), request), Fast);
        QCOMPARE(kindFrom(Tuner::stubbed(), request), Slow);
        QCOMPARE(kindFrom(Tuner::refreshing(watched_), request), Fast);
        QCOMPARE(steps_.size(), 2U);
    }

    void anEntryServesOnlyItsOwnRequest()
    {
        const TuningCache cache = freshCache();
        std::vector<TuningRequest> others(6, requestFor({Fast}));
        QCOMPARE(kindFrom(Tuner::searching({}, cache), others[0]), Fast);
        QCOMPARE(kindFrom(Tuner::cached(cache), others[0]), Fast);
        others[0].operation = "question";
        others[1].version = 2;
        others[2].arguments = {{"type", "float"}};
        others[3].shapeClass = "16+";
        others[4].space = {{"KIND", {Wrong}}};
        others[5].allows = [](const Tuning& tuning) { return tuning.at("KIND") != Fast; };
        for (const TuningRequest& other : others)
            QCOMPARE(kindFrom(Tuner::cached(cache), other), Slow);
    }

    void stoppingEndsTheSearchAndSavesNothing()
    {
        std::stop_source stop;
        const TuningOptions options{.progress = [&](const TuningProgress&) { stop.request_stop(); },
                                    .stop = stop.get_token()};
        const TuningCache cache = freshCache();
        VERIFY_ERROR(Cancelled, "after 1 of 3 variants",
                     kindFrom(Tuner::searching(options, cache), requestFor({Wrong, Fast})));
        QVERIFY(!std::filesystem::exists(cache.file()));
    }

    void aResultThatCantBeSavedIsStillUsed()
    {
        std::string warning;
        const TuningOptions options{
            .saveFailed = [&](const Error& error) { warning = error.what(); }};
        const TuningCache aFolder(folder_.path().toStdString());
        QCOMPARE(kindFrom(Tuner::searching(options, aFolder), requestFor({Fast})), Fast);
        VERIFY_CONTAINS(warning, "can't be saved");
    }

    void aMalformedRequestIsRefused()
    {
        TuningRequest request = requestFor({Fast});
        request.space["KNID"] = {1};
        VERIFY_ERROR(Usage, "varies 'KNID', which has no default", autotune(context_, request));
        request.prepare = {};
        VERIFY_ERROR(Usage, "without test data", autotune(context_, request));
    }

    void theBuiltInOperationsPassTheirOwnTrials()
    {
        TuningOptions options = watched_;
        options.maxVariants = test::wantsLongTests() ? 100 : 1;
        const Tuner tuner = Tuner::forced(options);
        steps_.clear();
        const FillTemplate fill(context_, {"Rgb", 3}, tuner);
        const TransposeTemplate transpose(context_, DType::Complex128, tuner);
        const FftTemplate fft(context_, {{5, 1024}}, tuner);
        QVERIFY(steps_.size() >= 3);
        for (const TuningProgress& step : steps_)
            QVERIFY2(step.outcome.status == VariantStatus::Ok, step.outcome.message.c_str());
    }
};

KERNELPAD_TEST(TunerTest)
#include "tuner_test.moc"
