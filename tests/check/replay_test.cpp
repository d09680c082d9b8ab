// Stepping through recordings, with the values and origins of each moment.

#include "simulator.h"

#include <kernelpad/runner/seeks.h>

using namespace kernelpad;
using namespace kernelpad::test;

class ReplayTest : public QObject {
    Q_OBJECT

    Simulator simulator_;
    std::optional<Replay> replay_;
    Cursor at_;

    /// Of `smallKernel`. Returns the errors.
    std::string record(const std::string& body, const RecordingRequest& wanted,
                       const std::string& before = {})
    {
        SimulationRequest request = smallKernel(body, before);
        request.run.notebook.program.options = "-cl-std=CL3.0";
        request.probe = {{{{0}}}, wanted};
        const std::string said = simulator_.check(request);
        if (const std::optional<Recording>& made = simulator_.report.recording)
            at_ = replay_.emplace(*made).find(made->item, made->stop).value();
        return said;
    }

    /// The line that it comes to, or 0.
    int go(const Seek& seek)
    {
        const std::optional<Cursor> found = findStop(*replay_, at_, seek);
        at_ = found.value_or(at_);
        return found ? replay_->stepAt(at_).place.line : 0;
    }

    int runTo(int line, const std::string& condition = {})
    {
        return go(seekBreakpoint(true, {{{"source", line}, condition}}));
    }

    std::uint32_t variable(const std::string& name) const
    {
        std::vector<std::uint32_t> all = replay_->localArrays();
        std::ranges::copy(replay_->variablesAt(at_), std::back_inserter(all));
        return *std::ranges::find(all, name, [this](std::uint32_t one) {
            return replay_->code().variables[one].array.name;
        });
    }

    std::string value(const std::string& name) const
    {
        const std::uint32_t number = variable(name);
        const Datum form = replay_->formOf(number);
        return (replay_->code().variables[number].array.isLocal()
                    ? replay_->localValue(replay_->peersAt(at_), number, form)
                    : replay_->valueAt(at_, number, form))
            .text();
    }

    /// For each work-item, # if it is active, and - if it is idle.
    std::string lanes() const
    {
        std::string text;
        for (const Peer& peer : replay_->peersAt(at_))
            text += "#-?"[static_cast<int>(peer.state)];
        return text;
    }

    /// "t[3]=1 from 3:4", with the work-item and the line.
    std::string uses() const
    {
        constexpr std::array origins{"here",   "from",      "argument", "outside",
                                     "shared", "unwritten", "invalid"};
        std::string text;
        for (const ValueUse& use : replay_->usesAt(at_)) {
            text += fmt::format("{}={} {}", use.value.name, use.value.text(),
                                origins.at(static_cast<std::size_t>(use.origin)));
            text +=
                use.origin == ValueUse::Origin::Stop
                    ? fmt::format(" {}:{}; ", use.from.item, replay_->stepAt(use.from).place.line)
                    : "; ";
        }
        return text;
    }

private slots:
    void stepsGoIntoOverOutAndBack()
    {
        QCOMPARE(record("int x = 1;\nx = twice(x);\nk[i] = x;", {.item = {9}},
                        "int twice(int y) { int z = 2 * y; return z; }"),
                 "");
        QCOMPARE(runTo(5), 5);
        const Cursor call = at_;
        QCOMPARE(go({}), 1);
        QCOMPARE(value("y"), "1");
        QCOMPARE(go({}), 1);
        QCOMPARE(value("z"), "2");
        QCOMPARE(replay_->placeAt(at_).caller.line, 5);
        QCOMPARE(go(seekDepth(true, 0)), 5);
        QCOMPARE(value("x"), "2");
        QCOMPARE(go(seekDepth(false, 0)), 5);
        QVERIFY(at_ == call);
        QCOMPARE(value("x"), "1");
        QCOMPARE(runTo(7), 7);
        QCOMPARE(go({}), 0);
    }

    void aVariableHasNoValueUntilItGetsOneInThisPass()
    {
        QCOMPARE(
            record("for (int p = 0; p < 2; ++p) {\nint x, list[2];\nk[i] = p;\nx = list[p] = 5;\n}",
                   {}),
            "");
        QCOMPARE(runTo(7), 7);
        QCOMPARE(value("x") + value("list"), "5(5, undefined)");
        QCOMPARE(runTo(6), 6);
        QCOMPARE(value("x") + value("list"), "undefined(undefined, undefined)");
    }

    void theGroupIsShownInStep()
    {
        QCOMPARE(record("t[l] = l + 1;\nfor (int s = 4; s > 0; s /= 2) "
                        "{\nbarrier(CLK_LOCAL_MEM_FENCE);\nif (l < s)\nt[l] += t[l + s];\n}",
                        {.item = {9}}),
                 "");
        QCOMPARE(runTo(3), 3);
        QVERIFY(value("t").starts_with("(undefined, undefined,"));
        QCOMPARE(go({}), 4);
        QCOMPARE(value("t") + lanes(), "(1, 2, 3, 4, 5, 6, 7, 8)########");
        QCOMPARE(runTo(7), 7);
        QCOMPARE(value("t") + lanes(), "(1, 2, 3, 4, 5, 6, 7, 8)########");
        QCOMPARE(runTo(8, "s == 2 && t[0] > 0"), 8);
        QCOMPARE(value("t") + lanes(), "(16, 20, 10, 12, 5, 6, 7, 8)##------");
        QCOMPARE(uses(),
                 "t[1]=20 here; t[3]=12 from 3:8; t[1]=8 from 1:8; l=1 from 1:3; s=2 from 1:5; ");
        QCOMPARE(replay_->assignmentsUpTo(at_).at({"source", 4}), "t[1] = 2");
        QCOMPARE(go(seekBarrier()), 6);
        QCOMPARE(value("s"), "1");
        QCOMPARE(runTo(8), 0);
    }

    void lanesLineUpByThePassOfALoop()
    {
        QCOMPARE(record("int x = 0;\nfor (int p = 0; p <= l; ++p)\nif ((p + l) % 2) x += p;",
                        {.item = {6}}),
                 "");
        QCOMPARE(runTo(6, "p == 3"), 6);
        QCOMPARE(lanes(), "----#-#-");
    }

    void faultyValuesAreNamed()
    {
        const std::string body = "float x = a[i], y;\nfor (int p = 0; p < 9; ++p) out[i] = k[30 + "
                                 "p];\nx = log(-1 - x);\nout[i] = y + t[0];";
        QCOMPARE(record(body, {.line = SourceLine{"source", 5}}), "");
        VERIFY_CONTAINS(uses(), "k[32]=out of bounds invalid");
        QCOMPARE(go(seekNan()), 6);
        QCOMPARE(go({}), 7);
        VERIFY_CONTAINS(uses(), "t[0]=undefined unwritten; y=undefined unwritten;");
        VERIFY_ERROR(Input, "The condition on line 5 can't be worked out",
                     go(seekBreakpoint(false, {{{"source", 5}, "q > 1"}})));
    }

    void aLongRunIsSteppedInParts_data()
    {
        QTest::addColumn<QByteArray>("pass");
        QTest::newRow("one phase") << QByteArray("x += 1;");
        QTest::newRow("barriers") << QByteArray("barrier(CLK_LOCAL_MEM_FENCE); x += 1;");
        QTest::newRow("sub-groups") << QByteArray("x += sub_group_any(1);");
        QTest::newRow("uneven") << QByteArray("barrier(CLK_LOCAL_MEM_FENCE); x += 1; for (int q = "
                                              "0; q < 40 * (l == 7); ++q) k[i] = q;");
    }

    void aLongRunIsSteppedInParts()
    {
        QFETCH(const QByteArray, pass);
        constexpr std::size_t limit = 100'000;
        const std::string body = "int x = 0; t[l] = 10 * l; barrier(CLK_LOCAL_MEM_FENCE);\nfor "
                                 "(int p = 0; p < 300; ++p) {\n" +
                                 pass.toStdString() + "\n}\nout[i] = x + t[7 - l];";
        std::size_t parts = 0;
        for (std::optional<StopId> next = StopId(); next; ++parts) {
            QCOMPARE(record(body, {.item = {2}, .stop = next, .maxBytes = limit}), "");
            const Recording& part = replay_->recording();
            QVERIFY(part.stops.size() + part.events.size() + part.values.size() < limit * 11 / 10);
            next = part.items[2].next;
        }
        QVERIFY(parts > 2);
        QCOMPARE(record(body, {.element = ElementId{"out", {2}}, .maxBytes = limit}), "");
        QCOMPARE(value("x") + value("t"), "300(0, 10, 20, 30, 40, 50, 60, 70)");
        VERIFY_CONTAINS(uses(), "out[2]=350 here; t[5]=50 from 5:4;");
        const std::optional<StopId> previous = replay_->recording().items[2].previous;
        QCOMPARE(
            record(body, {.item = {2}, .stop = previous, .looksBack = true, .maxBytes = limit}),
            "");
        QVERIFY(replay_->stopAt(at_).id == previous);
    }

    void anEndlessRunCanBeOpened()
    {
        QCOMPARE(record("for (uint p = 0; k[0] == 0; ++p)\nout[i] = p;",
                        {.item = {3}, .maxBytes = 100'000}),
                 "");
        QCOMPARE(runTo(5, "p == 20"), 5);
        QVERIFY(replay_->recording().items[3].next.has_value());
    }
};

KERNELPAD_TEST(ReplayTest)
#include "replay_test.moc"
