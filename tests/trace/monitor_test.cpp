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
                int group, epoch, subEpoch;
                std::uint32_t item, source;
                AccessKind kind;
                std::size_t offset, end;
            };
            const bool local = upTo(2) == 0;
            RaceClock clock;
            RaceDetector detector(clock, local);
            std::vector<Seen> seen;
            Seen now{};
            clock.beginGroup(64);
            for (int i = 0; i < 60; ++i) {
                const int event = upTo(25);
                if (event == 0) {
                    clock.beginGroup(64);
                    ++now.group;
                } else if (event < 6) {
                    const Fences fences{upTo(3) > 0, upTo(3) > 0};
                    clock.passBarrier(fences);
                    now.epoch += (local ? fences.local : fences.global) ? 1 : 0;
                } else if (event < 9) {
                    clock.passSubGroupBarrier(0, {true, true});
                    ++now.subEpoch;
                }
                now.item = upTo(4U);
                now.kind = static_cast<AccessKind>(upTo(3));
                now.source = 3 * upTo(3U) + static_cast<std::uint32_t>(now.kind);
                const std::size_t bytes = std::size_t{1} << upTo(4);
                now.offset = pageBytes - 8 + upTo(16 / bytes) * bytes;
                now.end = now.offset + bytes;
                std::set<std::uint64_t> expected;
                for (const Seen& old : seen)
                    if (old.offset < now.end && now.offset < old.end &&
                        (old.kind != now.kind || old.kind == AccessKind::Write) &&
                        (old.group != now.group ? !local
                                                : old.item != now.item && old.epoch == now.epoch &&
                                                      old.subEpoch == now.subEpoch))
                        expected.insert(old.source);
                std::set<std::uint64_t> found;
                if (bytes != 4 || now.kind != AccessKind::Read ||
                    !detector.isRepeatedRead(now.source, now.offset))
                    for (const Conflict& conflict : detector.add(
                             Touch::of(now.item, now.source, now.kind), now.offset, bytes, true))
                        found.insert(conflict.earlier.source);
                RC_ASSERT(found == expected);
                seen.push_back(now);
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
        QCOMPARE(groupsToCheckFirst({{10, 10}, {1, 1}}),
                 (Groups{0, 99, 55, 1, 10, 98, 89, 9, 90, 56, 65}));
        QCOMPARE(groupsToCheckFirst({{8}, {8}}), Groups{0});
        QCOMPARE(formatRuns({0, 1, 2, 7, 9, 10}), "0–2, 7, 9–10");
    }

    void eachGroupComesOnceHoweverTheyAreSpread()
    {
        QVERIFY(rc::check([] {
            const std::uint64_t count = 1 + upTo(200U);
            GroupOrder order(count, {upTo(count)}, upTo(2) == 0);
            std::set<std::uint64_t> groups;
            for (std::uint64_t i = 0; i < count; ++i)
                groups.insert(order.next());
            RC_ASSERT(groups.size() == count && *groups.rbegin() == count - 1);
        }));
    }

    void theLastGroupsOfARangeMayBeSmaller()
    {
        const LaunchRange range{{10, 5}, {4, 4}};
        QCOMPARE(range.groups(), (Shape{3, 2}));
        std::vector<std::uint64_t> items;
        range.listItems(2, items);
        QCOMPARE(items, (std::vector<std::uint64_t>{8, 9, 18, 19, 28, 29, 38, 39}));
        QCOMPARE(range.itemOf(2, 3), 19);
        QCOMPARE(range.groupOf(49), 5);
        QCOMPARE(range.groupSize(5), 2);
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
