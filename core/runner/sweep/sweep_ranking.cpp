#include <kernelpad/model/basics/units.h>
#include <kernelpad/runner/sweep/sweep_ranking.h>

#include <fmt/core.h>

namespace kernelpad {
namespace {

constexpr std::size_t mostFinalists = 4;
/// A short timing on a busy machine can be wrong by about this factor.
constexpr double finalistMargin = 2;
constexpr int mostFinals = 3;

} // namespace

std::vector<std::size_t> ranking(const std::vector<SweepTrial>& trials)
{
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < trials.size(); ++i)
        if (trials[i].isOk())
            order.push_back(i);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return trials[i].time.median; });
    return order;
}

std::optional<std::size_t> fastestOf(const std::vector<SweepTrial>& trials)
{
    std::optional<std::size_t> fastest;
    for (std::size_t i = 0; i < trials.size(); ++i)
        if (trials[i].isOk() && (!fastest || trials[i].time.median < trials[*fastest].time.median))
            fastest = i;
    return fastest;
}

void failIncomplete(std::vector<SweepTrial>& trials)
{
    const SweepTrial* fullest = nullptr;
    for (const SweepTrial& trial : trials)
        if (trial.isOk() && (!fullest || trial.unwritten < fullest->unwritten))
            fullest = &trial;
    for (SweepTrial& trial : trials) {
        if (!trial.isOk() || trial.unwritten == fullest->unwritten)
            continue;
        trial.status = VariantStatus::Wrong;
        trial.problem = {ErrorKind::Check,
                         fmt::format("It leaves {} unwritten that another trial ({}) writes.",
                                     formatCount(trial.unwritten - fullest->unwritten, "element"),
                                     fullest->label)};
    }
}

std::vector<std::size_t> chooseFinalists(const SweepResult& result, int round)
{
    if (!result.best || round > mostFinals)
        return {};
    const std::vector<SweepTrial>& trials = result.trials;
    const std::vector<std::size_t> ranked = ranking(trials);
    const double slowest = (round == 1 ? finalistMargin : 1) * trials[*result.best].time.median;
    std::vector<std::size_t> finalists;
    const auto add = [&](std::size_t i) {
        if (std::ranges::count(finalists, i) == 0)
            finalists.push_back(i);
    };
    for (const std::size_t i : ranked)
        if (finalists.size() < mostFinalists && trials[i].time.median <= slowest)
            add(i);
    if (round > 1 && ranked.front() == *result.best)
        return {};
    add(*result.best);
    // The machine may have been faster or slower when the kept times were taken, so the fastest of
    // then and the fastest of now both get in.
    for (const bool reused : {false, true}) {
        const auto first =
            std::ranges::find(ranked, reused, [&](auto i) { return trials[i].reused; });
        if (round == 1 && first != ranked.end())
            add(*first);
    }
    return finalists;
}

void takeFinalTimes(SweepResult& result, const std::vector<SweepTrial*>& finalists,
                    const SweepTrial& current, const std::vector<SubjectTiming>& timings)
{
    std::size_t winner = 0;
    for (std::size_t i = 0; i < finalists.size(); ++i) {
        finalists[i]->samples = timings[i].total.seconds;
        finalists[i]->time = estimate(finalists[i]->samples);
        finalists[i]->settled = true;
        const bool isListed = !result.current || finalists[i] != &*result.current;
        if (isListed && finalists[i]->time.median < finalists[winner]->time.median)
            winner = i;
    }
    result.best = finalists[winner] - result.trials.data();
    result.gain.reset();
    for (SweepTrial& trial : result.trials)
        trial.tied = false;
    for (std::size_t i = 0; i < finalists.size(); ++i) {
        const Comparison gain =
            compareInTurns(timings[i].total.seconds, timings[winner].total.seconds);
        finalists[i]->tied = i != winner && gain.verdict == Comparison::Verdict::Same;
        if (finalists[i] == &current && i != winner)
            result.gain = gain;
    }
    result.current = current;
}

} // namespace kernelpad
