#include <kernelpad/io/scan.h>
#include <kernelpad/lessons/grading/trials.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/values/workspace.h>

#include <numeric>

namespace kernelpad {
namespace {

constexpr std::size_t mostShrinkTrials = 80;

std::optional<std::int64_t> wholeNumber(const std::string& text)
{
    return io::parseExactly<std::int64_t>(text);
}

Case withValue(Case values, const std::string& name, const std::string& value)
{
    if (Definition* old = findNamed(values, name))
        old->value = value;
    else
        values.push_back({name, value});
    return values;
}

/// The value of an expression in this case. Nothing if it needs a device or a file.
std::optional<expr::Value> valueIn(const Lesson& lesson, const Case& values,
                                   const std::string& text)
try {
    Notebook notebook{.params = lesson.notebook.params};
    applyCase(notebook, values);
    const auto asksDevice = [](const std::string& one) {
        return !findMentions(one, "device").empty();
    };
    if (asksDevice(text) || std::ranges::any_of(notebook.params, asksDevice, &Definition::value))
        return std::nullopt;
    const DeviceInfo anyDevice;
    const Workspace workspace(notebook, {}, anyDevice);
    return workspace.evaluate(text, workspace);
} catch (const Error&) {
    return std::nullopt;
}

bool isAllowed(const Lesson& lesson, const Case& values)
{
    return lesson.condition.empty() ||
           expr::isTrue(valueIn(lesson, values, lesson.condition).value_or(1.0));
}

/// With numbers in place of expressions, as those are what a student should read.
Case inNumbers(const Lesson& lesson, const Case& values)
{
    Case numbers = values;
    for (Definition& value : numbers)
        if (!wholeNumber(value.value))
            if (const std::optional<expr::Value> number = valueIn(lesson, values, value.name))
                value.value = expr::formatValue(*number);
    return numbers;
}

std::size_t kindsOfInput(const Lesson& lesson)
{
    std::size_t kinds = 1;
    for (const auto& [array, inits] : lesson.inputs)
        kinds = std::max(kinds, inits.size());
    return kinds;
}

/// Whether the lesson's cases vary this parameter, and no define of the program uses it.
bool isFreeSize(const Lesson& lesson, const std::string& name)
{
    const auto hasIt = [&](const Case& values) { return findNamed(values, name) != nullptr; };
    return (std::ranges::any_of(lesson.cases, hasIt) ||
            std::ranges::any_of(lesson.smallCases, hasIt) || findNamed(lesson.allowed, name)) &&
           std::ranges::all_of(lesson.notebook.program.defines, [&](const Definition& define) {
               return findMentions(define.value, name).empty();
           });
}

/// Gives each trial a seed of its own.
std::vector<Trial> seeded(std::vector<Trial> trials, std::uint32_t seed)
{
    for (std::size_t i = 0; i < trials.size(); ++i)
        trials[i].seed = std::uint64_t{seed} << 32 | i;
    return trials;
}

} // namespace

std::vector<Trial> planTrials(const Lesson& lesson, std::uint32_t seed, bool everyValue)
{
    std::vector<Trial> trials;
    const std::size_t kinds = kindsOfInput(lesson);
    for (const Case& values : lesson.smallCases)
        for (std::size_t kind = 0; kind < kinds; ++kind)
            trials.push_back({.values = inNumbers(lesson, values),
                              .inputs = kind,
                              .isSmall = true,
                              .hasLimits = true,
                              .hasSymptoms = trials.empty()});
    const Case& first = lesson.smallCases.front();
    if (!lesson.inputs.empty())
        trials.push_back({.values = inNumbers(lesson, first), .isSmall = true});
    const auto add = [&](const Case& values) {
        trials.push_back({.values = inNumbers(lesson, values), .inputs = trials.size() % kinds});
    };
    for (const SweepAxis& axis : lesson.allowed)
        for (const std::string& value :
             everyValue || axis.values.empty() ? axis.values : std::vector{axis.values.back()})
            if (const Case values = withValue(first, axis.name, value); isAllowed(lesson, values))
                add(values);
    std::ranges::for_each(lesson.cases, add);
    return seeded(std::move(trials), seed);
}

std::vector<Trial> measuredTrials(const Lesson& lesson)
{
    std::vector<Trial> trials;
    // The inputs are always the same, so that a goal is met or missed on any day.
    const auto add = [&](const Case& values, bool hasLimits) {
        trials.push_back({.values = inNumbers(lesson, values),
                          .inputs = 0,
                          .hasLimits = hasLimits,
                          .isMeasured = true});
    };
    if (lesson.measured || !lesson.cases.empty())
        add(lesson.measured ? *lesson.measured : lesson.cases.front(), false);
    add(lesson.smallCases.front(), true);
    return trials;
}

std::vector<Trial> neighbouringTrials(const Lesson& lesson, std::uint32_t seed)
{
    std::vector<Trial> trials;
    for (const Case& small : lesson.smallCases) {
        const Case values = inNumbers(lesson, small);
        for (const Definition& value : values) {
            const std::optional<std::int64_t> size = wholeNumber(value.value);
            if (!size || !isFreeSize(lesson, value.name) || findNamed(lesson.allowed, value.name))
                continue;
            for (const std::int64_t other : {std::int64_t{1}, std::int64_t{2}, *size / 2, *size - 1,
                                             *size + 1, *size + 2, 2 * *size + 1})
                if (Case near = withValue(values, value.name, std::to_string(other));
                    other > 0 && isAllowed(lesson, near))
                    trials.push_back({std::move(near), trials.size() % kindsOfInput(lesson)});
        }
    }
    return seeded(std::move(trials), ~seed);
}

std::int64_t Shrinker::Size::at(std::int64_t rank) const
{
    return choices.empty() ? rank + 1 : choices[static_cast<std::size_t>(rank)];
}

std::int64_t Shrinker::Size::countBelow(std::int64_t value) const
{
    return choices.empty() ? std::max<std::int64_t>(value, 1) - 1
                           : std::ranges::lower_bound(choices, value) - choices.begin();
}

Shrinker::Shrinker(const Lesson& lesson, const Case& failing) : lesson_(lesson), best_(failing)
{
    for (const Definition& param : lesson.notebook.params) {
        const Definition* given = findNamed(failing, param.name);
        const std::string& value = (given ? *given : param).value;
        if (!wholeNumber(value) || !isFreeSize(lesson, param.name))
            continue;
        best_ = withValue(best_, param.name, value);
        Size& size = sizes_.emplace_back(Size{param.name});
        if (const SweepAxis* axis = findNamed(lesson.allowed, param.name))
            for (const std::string& choice : axis->values)
                size.choices.push_back(wholeNumber(choice).value_or(INT64_MAX));
        std::ranges::sort(size.choices);
    }
}

std::optional<Case> Shrinker::next()
{
    // Once one size has shrunk, another may shrink further. So each gets a second turn.
    while (turn_ < sizes_.size() * (hasShrunk_ && sizes_.size() > 1 ? 2 : 1) &&
           trials_ < mostShrinkTrials) {
        const Size& size = sizes_[turn_ % sizes_.size()];
        if (high_ < 0) {
            low_ = 0;
            high_ = size.countBelow(*wholeNumber(findNamed(best_, size.name)->value));
        }
        if (low_ >= high_) {
            high_ = -1;
            ++turn_;
            continue;
        }
        // Small cases are quick to try, so the search grows from below before it bisects.
        rank_ = std::min(low_ + low_ / 2, std::midpoint(low_, high_));
        tried_ = withValue(best_, size.name, std::to_string(size.at(rank_)));
        if (isAllowed(lesson_, tried_)) {
            ++trials_;
            return tried_;
        }
        take(false);
    }
    return std::nullopt;
}

void Shrinker::take(bool fails)
{
    if (!fails) {
        low_ = rank_ + 1;
        return;
    }
    high_ = rank_;
    best_ = tried_;
    hasShrunk_ = true;
}

} // namespace kernelpad
