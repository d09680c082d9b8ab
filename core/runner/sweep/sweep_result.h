#pragma once

#include <kernelpad/measure/search.h>
#include <kernelpad/measure/statistics.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/protocol/report.h>

// What a sweep has found, and how it reads. Times are in seconds.

namespace kernelpad {

/// What is varied: a parameter, a define, or `local0`, `local1` or `local2`.
struct SweepDimension {
    std::string name;
    std::vector<std::string> values; ///< numbers
    StepPath step;                   ///< whose local size; empty for all that are timed
    bool changesSize = false;        ///< of the problem, so its times can't be compared
};

/// One variant, with what is varied in it.
struct SweepSpace {
    std::string variant;
    std::vector<SweepDimension> axes;
};

struct SweepValue {
    std::string name;
    std::string value;
    StepPath step;

    bool operator==(const SweepValue&) const = default;
};

/// A variant with a value for each axis, and how it did.
struct SweepTrial {
    std::size_t space = 0;
    Variant position; ///< in that space
    std::string variant;
    std::vector<SweepValue> values;
    std::string label; ///< "tiled, tile = 16"

    VariantStatus status = VariantStatus::Ok;
    Problem problem; ///< why it is wrong or failed
    /// Without checks: how many elements of the results it has left unwritten.
    std::size_t unwritten = 0;
    Estimate time;
    std::vector<double> samples; ///< behind `time`
    std::int64_t when = 0;       ///< it was measured, in seconds since 1970
    StepResult work;             ///< of its timed steps together, without their time
    bool goesByFlops = false;    ///< it states its flops, or has more of them than bytes
    bool settled = false;        ///< `time` was taken in turns with the other finalists
    bool tied = false;           ///< with the best: there is no real difference
    bool reused = false;         ///< an earlier sweep has kept it
    bool rerun = false;          ///< though reused, it was checked and timed again as a finalist

    bool isOk() const { return status == VariantStatus::Ok; }
    /// Whether its verdict and its time are an earlier sweep's.
    bool isFromEarlier() const { return reused && !rerun; }
};

/// A #define of the source, in whose place a variant's trials have the notebook's value.
struct TakenDefine {
    std::string name;
    std::string variant;
    SourcePlace place;
    std::string value;                        ///< the source's own, if that is a whole number
    std::vector<std::filesystem::path> files; ///< those that define it without a guard
};

struct SweepResult {
    enum class End { NotYet, Complete, OutOfTime, Stopped };

    End end = End::NotYet;
    std::optional<DeviceInfo> device; ///< known before the first trial
    std::vector<SweepSpace> spaces;
    std::vector<SweepTrial> trials; ///< in the order in which they were tried
    std::size_t total = 0;          ///< of trials planned; an upper bound for a large space
    bool variesSize = false;        ///< then there is no best
    std::optional<std::size_t> best;
    std::optional<SweepTrial> current; ///< the notebook as it stands, once it has been tried
    std::optional<Comparison> gain;    ///< of the best over `current`
    std::vector<TakenDefine> taken;
    std::vector<std::string> warnings;
    /// Why there is no sweep. Its field, if it has one, is an axis's name or "where".
    std::optional<Problem> error;

    std::size_t reusedCount() const;
    /// Whether the times of its trials can be compared, so that one can be the best.
    bool hasComparableTimes() const { return !variesSize && !(device && isSimulator(*device)); }
};

/// Gives the values to a notebook without variants.
void applyValues(Notebook& notebook, const std::vector<SweepValue>& values);

/// "tiled, tile = 16, local = 8 × 4". `notebook` has its variants.
std::string labelFor(const Notebook& notebook, const std::string& variant,
                     const std::vector<SweepValue>& values);

/// "ok", "wrong" or "failed"
std::string_view statusName(VariantStatus status);
/// "wrong", "crashed", "timed out", "won't build", ...; empty if it is Ok.
std::string_view describeFault(const SweepTrial& trial);

/// Whether rates are in FLOP/s, since every trial that ran goes by those, or else in B/s.
bool countsFlops(const SweepResult& result);
/// Per second; 0 if unknown.
double rateOf(const SweepTrial& trial, bool flops);
/// "± 3 %", or nothing for too few runs.
std::string describeSpread(const SweepTrial& trial);
/// "4.10 GFLOP/s", or nothing.
std::string describeRate(const SweepTrial& trial, bool flops);

/// "Best: tiled, tile = 16, in 1.20 ms."
std::string describeBest(const SweepResult& result);
/// How the best compares with the notebook as it stands and with its rivals. `hasChanged` puts
/// the notebook in the past tense.
std::string describeGain(const SweepResult& result, bool hasChanged = false);
/// "Tried 12 of 40 within the budget: 1 wrong and 2 failed. 8 were reused from an earlier Tune."
std::string describeTally(const SweepResult& result);

} // namespace kernelpad
