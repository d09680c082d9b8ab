#include "support/test.h"

#include <kernelpad/ops/built_in/known_outputs.h>
#include <kernelpad/ops/operation.h>

using namespace kernelpad;

namespace {

using Bytes = std::vector<std::uint8_t>;

/// Writes what it is given.
class Upload : public Operation {
public:
    Upload(const Queue& queue, Bytes bytes) : Operation("upload", queue), bytes_(std::move(bytes))
    {
        addSlot("dest", Slot(DType::UInt8, {Dimension(bytes_.size(), {.exact = true})}));
    }

private:
    void enqueue() override { array("dest").set(queue(), bytes_); }

    Bytes bytes_;
};

} // namespace

class KnownOutputsTest : public QObject {
    Q_OBJECT

private slots:
    void onlyTheSameBytesPassUnread_data()
    {
        QTest::addColumn<int>("size");
        QTest::newRow("less than a word") << 3;
        QTest::newRow("one block") << 131'072;
        QTest::newRow("blocks, words and bytes") << 300'007;
    }

    void onlyTheSameBytesPassUnread()
    {
        QFETCH(int, size);
        const Queue queue{Context()};
        Bytes right(static_cast<std::size_t>(size));
        setRandom(std::as_writable_bytes(std::span(right)), 1);
        Bytes written;
        int reads = 0;
        const TrialMaker make = detail::rememberingOutputs(queue, [&](const Tuning&) -> Trial {
            return {std::make_shared<Upload>(queue, written), {"dest"}, [&](const Operation& done) {
                        ++reads;
                        return done.array("dest").toVector<std::uint8_t>(queue) == right;
                    }};
        });
        const auto passes = [&](const Bytes& bytes) {
            written = bytes;
            return make({}).passes();
        };

        QVERIFY(passes(right) && passes(right));
        QCOMPARE(reads, 1);
        for (const int place : {0, size / 2, 131'071 % size, 131'072 % size, size - 1}) {
            Bytes changed = right;
            changed[static_cast<std::size_t>(place)] ^= 0x80;
            QVERIFY2(!passes(changed) && !passes(changed), qPrintable(QString::number(place)));
        }
        Bytes swapped = right;
        const int word = size < 16 ? 1 : 8;
        std::swap_ranges(swapped.begin(), swapped.begin() + word, swapped.begin() + word);
        QVERIFY(!passes(swapped));
    }
};

KERNELPAD_TEST(KnownOutputsTest)
#include "known_outputs_test.moc"
