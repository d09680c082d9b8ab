#include "support/test.h"

#include <kernelpad/trace/monitor/races.h>
#include <kernelpad/trace/monitor/sampling.h>
#include <kernelpad/trace/monitor/shadow.h>

#include <rapidcheck.h>

#include <set>

using namespace kernelpad;

namespace {

AccessCounts strided(std::int64_t stride, std::uint32_t bytes, AddressSpace space,
                     std::int64_t start = 0)
{
    std::vector<LaneAccess> lanes;
    for (std::int64_t lane = 0; lane < 32; ++lane)
        lanes.push_back({static_cast<std::uint64_t>(lane), start + lane * stride, bytes});
    return countRequest(lanes, space);
}

using Cost = std::pair<std::uint64_t, std::uint64_t>;

Cost costOf(const AccessCounts& counts)
{
    return {counts.cost, counts.idealCost};
}

template <typename T>
T upTo(T end)
{
    return *rc::gen::resize(100, rc::gen::inRange<T>(0, end));
}

} // namespace

class MonitorTest : public QObject {
    Q_OBJECT

private slots:
    void aRequestCostsTheSegmentsThatItTouches()
    {
        constexpr AddressSpace global = AddressSpace::Global;
        QCOMPARE(costOf(strided(4, 4, global)), Cost(4, 4));
        QCOMPARE(costOf(strided(4, 4, global, 4)), Cost(5, 4));
        QCOMPARE(costOf(strided(-4, 4, global, 124)), Cost(4, 4));
        QCOMPARE(costOf(strided(0, 4, global)), Cost(1, 1));
        QCOMPARE(costOf(strided(16, 16, global)), Cost(16, 16));
        QCOMPARE(costOf(strided(16, 4, global)), Cost(16, 4));
        QCOMPARE(strided(16, 4, global).strideBytes, 16);
        QCOMPARE(strided(-4, 4, global, 124).adjacent, 31);
    }

    void aLocalRequestCostsItsBusiestBank()
    {
        constexpr AddressSpace local = AddressSpace::Local;
        QCOMPARE(costOf(strided(0, 4, local)), Cost(1, 1));
        QCOMPARE(costOf(strided(1, 1, local)), Cost(1, 1));
        QCOMPARE(costOf(strided(8, 4, local)), Cost(2, 1));
        QCOMPARE(costOf(strided(128, 4, local)), Cost(32, 1));
        QCOMPARE(costOf(strided(132, 4, local)), Cost(1, 1));
        QCOMPARE(costOf(strided(16, 16, local)), Cost(4, 4));
    }

    void theDetectorFindsWhatComparingAllPairsFinds()
    {
        QVERIFY(rc::check([] {
            struct Seen {
                Touch touch;
                std::size_t offset;
                std::size_t end;
            };
            RaceDetector detector;
            std::vector<Seen> seen;
            Touch touch;
            const std::array<std::byte, 8> value{};
            for (int i = 0; i < 60; ++i) {
                touch.group += upTo(25) == 0 ? 1 : 0;
                touch.epoch += upTo(6) == 0 ? 1 : 0;
                touch.item = touch.group * 4 + upTo(4U);
                touch.line = upTo(3);
                touch.kind = static_cast<AccessKind>(upTo(3));
                const std::size_t bytes = std::size_t{1} << upTo(4);
                const std::size_t offset = upTo(16 / bytes) * bytes;
                std::set<int> expected;
                for (const auto& [old, start, end] : seen)
                    if (start < offset + bytes && offset < end && old.item != touch.item &&
                        (old.kind != touch.kind || old.kind == AccessKind::Write) &&
                        (old.group != touch.group || old.epoch == touch.epoch))
                        expected.insert(old.line);
                std::set<int> found;
                for (const Conflict& conflict :
                     detector.add(touch, offset, std::span(value).first(bytes)))
                    found.insert(conflict.earlier.line);
                RC_ASSERT(found == expected);
                seen.push_back({touch, offset, offset + bytes});
            }
        }));
    }

    void aShadowKeepsOnlyWhatAPartialLaunchSettled()
    {
        Shadow shadow(taint::unwritten);
        const std::array clean{taint::clean};
        shadow.write(30, clean, true);
        shadow.beginLaunch();
        shadow.write(31, clean, true);
        shadow.write(32, clean, false);
        std::vector<Taint> taints(4);
        shadow.read(30, taints);
        QCOMPARE(taints, (std::vector{taint::clean, taint::clean, taint::clean, taint::unwritten}));
        shadow.forget(taint::unknown);
        shadow.read(30, taints);
        QCOMPARE(taints,
                 (std::vector{taint::unknown, taint::clean, taint::unknown, taint::unknown}));
    }

    void aChosenLocalSizeDividesTheRangeAndIsNotOne()
    {
        QCOMPARE(chooseLocalSize({1 << 20}, 1024), Shape{64});
        QCOMPARE(chooseLocalSize({96 * 5}, 1024), Shape{32});
        QCOMPARE(chooseLocalSize({50'000}, 1024), Shape{50});
        QCOMPARE(chooseLocalSize({1009}, 1024), Shape{1009});
        QCOMPARE(chooseLocalSize({640, 480}, 1024), (Shape{16, 16}));
        QCOMPARE(chooseLocalSize({640, 480}, 12), (Shape{10, 1}));
    }

    void theTellingGroupsAreCornersNeighboursAndTheMiddle()
    {
        using Groups = std::vector<std::uint64_t>;
        QCOMPARE(tellingGroups({{10, 10}, {1, 1}}),
                 (Groups{0, 1, 10, 99, 98, 89, 9, 90, 55, 56, 65}));
        QCOMPARE(tellingGroups({{8}, {8}}), Groups{0});
        QCOMPARE(formatRuns({0, 1, 2, 7, 9, 10}), "0–2, 7, 9–10");
    }

    void workItemsAreNumberedWithDimensionZeroFastest()
    {
        const LaunchRange range{{8, 6, 4}, {4, 3, 2}, {100, 0, 0}};
        const std::uint64_t item = range.itemOf(5, 4 * 3 + 4 + 1);
        QCOMPARE(range.groupId(5), (Shape{1, 0, 1}));
        QCOMPARE(range.localId(item), (Shape{1, 1, 1}));
        QCOMPARE(formatId(range.globalId(item)), "(105, 1, 3)");
        QCOMPARE(range.groupOf(item), 5);
    }
};

KERNELPAD_TEST(MonitorTest)
#include "monitor_test.moc"
