#include "support/folder.h"
#include "support/signals.h"
#include "support/test.h"

#include <kernelpad/notebook/file/file.h>
#include <kernelpad/protocol/client.h>
#include <kernelpad/protocol/scratch.h>

#include <csignal>

using namespace kernelpad;
using namespace kernelpad::test;
using namespace std::chrono_literals;
using Kind = Ending::Kind;

namespace {

constexpr int patience = 60'000;

RunRequest requestFor(const std::string& name)
{
    return {.notebook = readNotebook(projectFile("tests/data/notebooks") / name).notebook};
}

/// What a client has said of one request.
struct Heard {
    std::vector<Ending> endings;
    bool launching = false;

    Client::Handlers handlers()
    {
        return {[this](const Notice& notice) {
                    const auto* progress = std::get_if<Progress>(&notice);
                    launching =
                        launching || (progress && progress->stage == Progress::Stage::Launching);
                },
                [this](const Ending& ending) { endings.push_back(ending); }};
    }

    bool waitForLaunch() const
    {
        return QTest::qWaitFor([this] { return launching; }, patience);
    }

    bool endsAs(Kind kind) const
    {
        return QTest::qWaitFor([this] { return !endings.empty(); }, patience) &&
               endings.size() == 1 && endings[0].kind == kind;
    }
};

bool ends(qint64 process)
{
    return QTest::qWaitFor([process] { return kill(static_cast<pid_t>(process), 0) != 0; },
                           patience);
}

} // namespace

class ClientTest : public QObject {
    Q_OBJECT

    Folder folder_;
    Scratch scratch_;

    ReadRequest readRequest(const std::string& key = "x") const
    {
        return {{.name = "a", .file = "a.csv", .key = key}, folder_.path()};
    }

    /// The first value of the column, as the worker reads it.
    double read(Client& client) const
    {
        Heard heard;
        client.send(readRequest(), heard.handlers());
        return heard.endsAs(Kind::Answered) ? valueIn(heard) : 0;
    }

    static double valueIn(const Heard& heard)
    {
        return std::get<ReadResult>(heard.endings.at(0).answer)
            .input.value()
            .array.values<double>()[0];
    }

private slots:
    void initTestCase() { folder_.put("a.csv", "x,y\n1,2\n"); }

    void oneWorkerServesRequestAfterRequest()
    {
        Client client(scratch_);
        QCOMPARE(client.processId(), 0);
        QCOMPARE(read(client), 1.0);
        const qint64 worker = client.processId();

        Heard heard;
        client.send(readRequest("z"), heard.handlers());
        QVERIFY(client.isBusy());
        QVERIFY(heard.endsAs(Kind::Answered));
        const auto& result = std::get<ReadResult>(heard.endings[0].answer);
        QCOMPARE(result.keys, (std::vector<std::string>{"x", "y"}));
        VERIFY_CONTAINS(result.error, "'z'");
        QCOMPARE(client.processId(), worker);
    }

    void theReplyToAnOutdatedRequestIsDropped()
    {
        Client client(scratch_);
        Heard first;
        Heard second;
        Heard third;
        client.send(readRequest(), first.handlers());
        client.send(readRequest(), second.handlers());
        client.send(readRequest("y"), third.handlers());
        QVERIFY(third.endsAs(Kind::Answered));
        QCOMPARE(valueIn(third), 2.0);
        QVERIFY(first.endings.empty() && second.endings.empty());
    }

    void anOutdatedRequestThatNeverEndsIsNotWaitedFor()
    {
        Client client(scratch_);
        Heard endless;
        client.send(requestFor("endless-loop.kpad"), endless.handlers());
        QVERIFY(endless.waitForLaunch());
        QCOMPARE(read(client), 1.0);
        QVERIFY(endless.endings.empty());
    }

    void aWorkerThatAnOutdatedRequestDamagedIsReplaced()
    {
        Client client(scratch_);
        Heard overrun;
        client.send(requestFor("no-bounds-test.kpad"), overrun.handlers());
        QVERIFY(overrun.waitForLaunch());
        const qint64 worker = client.processId();
        QCOMPARE(read(client), 1.0);
        QVERIFY(client.processId() != worker);
    }

    void stopEndsAnEndlessKernelAtOnce()
    {
        Client client(scratch_);
        Heard heard;
        client.send(requestFor("endless-loop.kpad"), heard.handlers());
        QVERIFY(heard.waitForLaunch());
        const qint64 worker = client.processId();
        client.stop();
        QCOMPARE(heard.endings.size(), 1U);
        QVERIFY(heard.endsAs(Kind::Stopped));
        QVERIFY(ends(worker));
        QTRY_VERIFY(QDir(scratch_.path()).entryList({"*.array"}).isEmpty());
        QCOMPARE(read(client), 1.0);
    }

    void aTimeLimitEndsTheRequestAndNoLaterOne()
    {
        Client client(scratch_);
        Heard heard;
        client.send(requestFor("endless-loop.kpad"), heard.handlers(), 300ms);
        QVERIFY(heard.endsAs(Kind::TimedOut));
        client.send(readRequest(), heard.handlers(), 1ms);
        QCOMPARE(read(client), 1.0);
    }

    void aKilledWorkerIsReportedAndItsResultsOutliveIt()
    {
        Client client(scratch_);
        Heard earlier;
        client.send(readRequest("y"), earlier.handlers());
        QVERIFY(earlier.endsAs(Kind::Answered));

        Heard heard;
        client.send(requestFor("endless-loop.kpad"), heard.handlers());
        QVERIFY(heard.waitForLaunch());
        sendSignal(client.processId(), SIGKILL);
        QVERIFY(heard.endsAs(Kind::Died));
        VERIFY_CONTAINS(heard.endings[0].cause, "SIGKILL");
        QCOMPARE(read(client), 1.0);
        QCOMPARE(valueIn(earlier), 2.0);
    }

    void theWorkerEndsWithItsClientAndTheFolderWithItsOwner()
    {
        auto scratch = std::make_unique<Scratch>();
        const QString path = scratch->path();
        auto client = std::make_unique<Client>(*scratch);
        QCOMPARE(read(*client), 1.0);
        const qint64 worker = client->processId();
        client.reset();
        QVERIFY(ends(worker));

        const Scratch another;
        QVERIFY(QDir(path).exists());
        scratch.reset();
        QVERIFY(!QDir(path).exists());
    }
};

KERNELPAD_TEST(ClientTest)
#include "client_test.moc"
