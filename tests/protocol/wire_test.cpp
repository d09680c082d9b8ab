#include "support/example_devices.h"
#include "support/test.h"

#include <kernelpad/notebook/file/file.h>
#include <kernelpad/protocol/scratch.h>
#include <kernelpad/protocol/wire.h>

using namespace kernelpad;
using namespace kernelpad::test;

class WireTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    ArrayFiles workersFiles_{scratch_.path(), ArrayFiles::Role::Borrower};

    QByteArray frameOf(const Reply& reply)
    {
        QByteArray stream;
        writeFrame(stream, Tagged<Reply>{7, reply}, workersFiles_);
        return stream;
    }

    qsizetype arrayFileCount() const { return QDir(scratch_.path()).entryList({"*.array"}).size(); }

private slots:
    void aRequestComesBackWhole()
    {
        RunRequest request{.depth = RunRequest::Depth::Inspect,
                           .device = "gpu",
                           .notebook =
                               readNotebook(projectFile("resources/examples/search.kpad")).notebook,
                           .folder = "/Übung",
                           .overlays = {{"a.cl", std::string("\0\xff", 2)}},
                           .sendsSnapshots = true};
        QByteArray stream;
        writeFrame(stream, Tagged<Request>{42, request}, scratch_.arrays());
        const Tagged<Request> taken = takeRequest(stream, workersFiles_).value();
        const auto& back = std::get<RunRequest>(taken.message);
        QCOMPARE(taken.tag, 42U);
        QVERIFY(back.notebook == request.notebook);
        QVERIFY(std::tie(back.depth, back.device, back.folder, back.overlays,
                         back.sendsSnapshots) == std::tie(request.depth, request.device,
                                                          request.folder, request.overlays,
                                                          request.sendsSnapshots));
        QVERIFY(stream.isEmpty());
    }

    void framesAreTakenOneByOneHoweverTheBytesArrive()
    {
        const QByteArray all =
            frameOf(Notice(Output{"text", 3})) + frameOf(Answer(DeviceList{examplePlatforms()}));
        QByteArray stream;
        std::vector<Reply> replies;
        for (const char byte : all) {
            stream += byte;
            if (const auto reply = takeReply(stream, scratch_.arrays()))
                replies.push_back(reply->message);
        }
        QCOMPARE(replies.size(), 2U);
        QCOMPARE(std::get<Output>(std::get<Notice>(replies[0])).text, "text");
        QVERIFY(std::get<DeviceList>(std::get<Answer>(replies[1])).platforms == examplePlatforms());
    }

    void anArrayTravelsAsOneFileThatGoesWithItsLastUse()
    {
        const Array values =
            workersFiles_.share(Array::of(std::vector<int>(100'000, 5), {2, 50'000}));
        QByteArray stream =
            frameOf(Answer(RunReport{.inputs = {{"a", values}, {"b", values}, {"empty"}}}));
        QVERIFY(stream.size() < 1000);
        auto reply = takeReply(stream, scratch_.arrays());
        Array kept = std::get<RunReport>(std::get<Answer>(reply->message)).inputs.at(1).array;
        reply.reset();
        QCOMPARE(kept.shape(), values.shape());
        QCOMPARE(kept.values<int>().back(), 5);
        QCOMPARE(arrayFileCount(), 1);
        kept = {};
        QCOMPARE(arrayFileCount(), 0);
    }

    void garbledBytesAreAnErrorAndNeverACrash()
    {
        QByteArray text = "a kernel's printf";
        VERIFY_ERROR(Crash, "garbled", takeReply(text, scratch_.arrays()));

        const Array values = workersFiles_.share(Array::of<int>({1, 2}));
        const QByteArray frame = frameOf(Answer(RunReport{
            .errors = {{.message = "wrong", .fixes = {{"fix"}}}}, .inputs = {{"a", values}}}));
        int refused = 0;
        for (qsizetype at = 0; at < frame.size(); ++at) {
            for (const char damage : {'\x01', '\x40', '\xff'}) {
                QByteArray stream = frame;
                stream[at] = static_cast<char>(stream[at] ^ damage);
                refused += errorFrom([&] { takeReply(stream, workersFiles_); }) ? 1 : 0;
            }
        }
        QVERIFY(refused > frame.size());
    }
};

KERNELPAD_TEST(WireTest)
#include "wire_test.moc"
