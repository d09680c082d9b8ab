#pragma once

#include <kernelpad/lessons/lesson.h>

// Which cases an answer is tried on, and how a failing one is made smaller. Nothing here runs.

namespace kernelpad {

/// One run of an answer.
struct Trial {
    enum class Way {
        Checked, ///< on the simulator, which watches every access
        Plain,   ///< on the simulator at full speed, with work-items taking turns at atomics
        OnDevice,
    };

    Case values;
    /// Which of the lesson's `inputs` it has. Without one it has the notebook's own data.
    std::optional<std::size_t> inputs;
    std::uint64_t seed = 0;
    Way way = Way::Checked;
    bool isSmall = false;     ///< Check must follow it to its end
    bool hasLimits = false;   ///< the lesson's limits hold for it
    bool isMeasured = false;  ///< its effort is compared with the solution's
    bool hasSymptoms = false; ///< the lesson's symptoms are looked for, which can be slow
};

/// The small cases with each kind of input, every allowed value, and the other cases. The lesson's
/// own data at its own size is not among them.
/// Without `everyValue`, it takes only the last of the values that are allowed.
std::vector<Trial> planTrials(const Lesson& lesson, std::uint32_t seed, bool everyValue = true);
/// The trials in which efforts may be compared. Grading takes the first in which Check can follow
/// the solution to its end.
std::vector<Trial> measuredTrials(const Lesson& lesson);
/// Further cases, whose sizes lie beside those of the lesson's.
std::vector<Trial> neighbouringTrials(const Lesson& lesson, std::uint32_t seed);

/// Searches for the smallest case that still fails, one parameter after another.
class Shrinker {
public:
    /// `lesson` must outlive it.
    Shrinker(const Lesson& lesson, const Case& failing);

    /// The next case to try, or none if the search is over.
    std::optional<Case> next();
    /// Says whether the answer has failed in that case.
    void take(bool fails);

private:
    struct Size {
        std::string name;
        std::vector<std::int64_t> choices; ///< ascending; empty for all numbers from 1

        std::int64_t at(std::int64_t rank) const;
        std::int64_t countBelow(std::int64_t value) const;
    };

    const Lesson& lesson_;
    std::vector<Size> sizes_;
    Case best_;
    Case tried_;
    std::size_t turn_ = 0; ///< counts the sizes, twice over
    bool hasShrunk_ = false;
    std::size_t trials_ = 0;
    // The ranks of the current size's values. Those below `low_` pass, and `high_` fails.
    std::int64_t low_ = 0;
    std::int64_t high_ = -1;
    std::int64_t rank_ = 0;
};

} // namespace kernelpad
