#include "support/test.h"

#include <kernelpad/measure/search.h>

#include <cmath>
#include <random>

using namespace kernelpad;

namespace {

/// A bowl around `lowest`.
double cost(const Variant& variant, const Variant& lowest)
{
    double sum = 1;
    for (std::size_t axis = 0; axis < variant.size(); ++axis)
        sum += std::pow(static_cast<double>(variant[axis]) - static_cast<double>(lowest[axis]), 2);
    return sum;
}

} // namespace

class SearchTest : public QObject {
    Q_OBJECT

private slots:
    void everyAllowedVariantIsProposedOnce()
    {
        std::mt19937 random(1);
        for (int round = 0; round < 100; ++round) {
            const std::vector<std::size_t> sizes{1 + random() % 6, 1 + random() % 6,
                                                 1 + random() % 6};
            const auto allows = [](const Variant& v) { return (v[0] + v[1] + v[2]) % 3 != 1; };
            std::multiset<Variant> wanted;
            for (std::size_t i = 0; i < sizes[0] * sizes[1] * sizes[2]; ++i)
                if (const Variant v{i % sizes[0], i / sizes[0] % sizes[1], i / sizes[0] / sizes[1]};
                    allows(v))
                    wanted.insert(v);

            ParameterSearch search({sizes, allows, Variant{sizes[0] - 1, 0, 0}});
            std::multiset<Variant> proposed;
            while (const std::optional<Variant> variant = search.propose()) {
                proposed.insert(*variant);
                // Some outcomes never come.
                if (random() % 4 != 0)
                    search.tell(*variant, {.seconds = static_cast<double>(random())});
            }
            QVERIFY(proposed == wanted);
        }
    }

    void itBeginsAtTheStart()
    {
        QVERIFY(ParameterSearch({.sizes = {4, 5}, .start = Variant{3, 1}}).propose() ==
                (Variant{3, 1}));
    }

    void aLargeSpaceTakesFewTries()
    {
        const Variant lowest{7, 88, 41};
        ParameterSearch search({{100, 100, 100}});
        for (int tries = 0; tries < 200; ++tries) {
            const Variant variant = search.propose().value();
            search.tell(variant, {.seconds = cost(variant, lowest)});
        }
        QVERIFY(search.best()->variant == lowest);
    }

    void onlyACorrectVariantWins()
    {
        ParameterSearch search({{5}});
        const std::vector<VariantOutcome> outcomes{{VariantStatus::Wrong, 1},
                                                   {VariantStatus::Failed, 0, "crashed"},
                                                   {VariantStatus::Ok, NAN},
                                                   {VariantStatus::Ok, -1}};
        for (const VariantOutcome& outcome : outcomes)
            search.tell(search.propose().value(), outcome);
        QVERIFY(!search.best());
        QCOMPARE(search.tried()[1].outcome.message, "crashed");
        QVERIFY(search.tried()[2].outcome.status == VariantStatus::Failed);

        const Variant last = search.propose().value();
        search.tell(last, {.seconds = 9});
        QVERIFY(search.best()->variant == last);
        QVERIFY(!search.propose());
    }

    void noParametersMakeOneVariantAndNoValuesNone()
    {
        ParameterSearch single({});
        QVERIFY(single.propose() == Variant());
        QVERIFY(!single.propose());
        QVERIFY(!ParameterSearch({{3, 0}}).propose());
    }

    void misuseIsRefused()
    {
        VERIFY_ERROR(Input, "limit of 10,000,000", ParameterSearch({{SIZE_MAX / 2 + 1, 2}}));
        VERIFY_ERROR(Usage, "can't start at [2]",
                     ParameterSearch({.sizes = {2}, .start = Variant{2}}));
        VERIFY_ERROR(Usage, "can't start", ParameterSearch({.sizes = {2}, .start = Variant{0, 0}}));
        ParameterSearch search({{2}});
        const Variant variant = search.propose().value();
        search.tell(variant, {});
        VERIFY_ERROR(Usage, "awaits no outcome", search.tell(variant, {}));
    }
};

KERNELPAD_TEST(SearchTest)
#include "search_test.moc"
