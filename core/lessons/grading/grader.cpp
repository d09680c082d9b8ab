#include <kernelpad/lessons/grading/fault_explainer.h>
#include <kernelpad/lessons/grading/grader.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/runner/simulation.h>

#include <QRandomGenerator>
#include <fmt/ranges.h>

#include <deque>

namespace kernelpad {
namespace {

/// The first entries of criteriaOf.
enum CriterionIndex : std::uint8_t { RightResults, CleanCheck, NoWaste, FirstGoal };

Fault unreadable(const Error& error)
{
    return {error.kind(), "It can't be graded", error.what()};
}

bool hasAtomics(const Tallies& tallies)
{
    return std::ranges::any_of(tallies.kernels, [](const auto& entry) {
        return entry.second.total({.kind = AccessKind::Atomic}).accesses > 0;
    });
}

} // namespace

std::uint32_t freshSeed()
{
    return QRandomGenerator::system()->bounded(1U, 1'000'000'000U);
}

/// The grading of one answer. It runs the planned trials, and then either explains the first fault
/// or measures the answer's effort. Each stage starts a trial, whose callback goes on to the next.
class Grader::Grading : public std::enable_shared_from_this<Grading> {
public:
    Grading(Grader& grader, Lesson lesson, GradeOptions options, GradeObserver observer)
        : grader_(grader), lesson_(std::move(lesson)), options_(std::move(options)),
          observer_(std::move(observer)), grade_{.lesson = lesson_.id,
                                                 .seed = options_.seed != 0 ? options_.seed
                                                                            : freshSeed(),
                                                 .criteria = criteriaOf(lesson_)}
    {
    }

    void begin(const Submission& submission)
    {
        if (lesson_.isHost && !options_.runsHostPrograms)
            return giveUp("It is a host program, which would run with your rights. Those are "
                          "graded only if you ask for it, with --host-programs.");
        try {
            answer_ = candidateOf(lesson_, submission);
        } catch (const Error& error) {
            fault_ = unreadable(error);
            return finish();
        }
        const ProgramDef& own = submission.notebook.program;
        const ProgramDef& used = answer_->notebook.program;
        hasOwnSettings_ = (!own.options.empty() && own.options != used.options) ||
                          (!own.defines.empty() && own.defines != used.defines);
        isStarter_ = answer_->notebook == answerOf(lesson_, {lesson_.notebook, lesson_.folder});
        const std::string missing = missingForSimulation();
        canCheck_ = missing.empty();
        if (!canCheck_ && choosesSimulator(options_.device))
            return giveUp(missing);
        if (!canCheck_)
            grade_.unchecked.push_back(
                "Races, stray reads, barriers and needless work were not checked. " + missing);
        plan();
        grader_.runner_.begin(options_.device, options_.limit);
        proceed();
    }

private:
    using Then = TrialRunner::Then;
    using Way = Trial::Way;

    void plan()
    {
        const bool isOwnPlan = options_.trials.empty();
        // Without the simulator fewer values are tried, as a driver may compile again for each
        // local size.
        for (Trial trial :
             isOwnPlan ? planTrials(lesson_, grade_.seed, canCheck_) : options_.trials) {
            trial.way = canCheck_ ? trial.way : Way::OnDevice;
            queue_.push_back(std::move(trial));
        }
        if (isOwnPlan && canCheck_ && !lesson_.isHost && !choosesSimulator(options_.device))
            deviceTrial_ = Trial{.way = Way::OnDevice};
        else if (isOwnPlan)
            queue_.push_back({.way = canCheck_ ? Way::Plain : Way::OnDevice});
        caseCount_ = queue_.size() + (deviceTrial_ ? 1 : 0);
    }

    /// `then` isn't called once the grading has ended or was stopped.
    void runTrial(const std::shared_ptr<Candidate>& candidate, const Trial& trial, Then then)
    {
        grader_.runner_.start(
            lesson_, candidate, trial,
            [self = shared_from_this(), then = std::move(then)](const TrialOutcome& outcome) {
                if (self == self->grader_.current_)
                    then(outcome);
            });
    }

    /// The lesson's solution. A students' edition has none, and gives its starter.
    std::shared_ptr<Candidate> lessonsOwnCode() const
    {
        return candidateOf(lesson_, lesson_.hasSolution()
                                        ? submissionOf(lesson_, lesson_.solution)
                                        : Submission{lesson_.notebook, lesson_.folder});
    }

    /// Runs the answer. After an error that may be the computer's, it runs the lesson's own code
    /// too. If that fails in such a way as well, the answer is left ungraded.
    void runAnswer(const Trial& trial, const Then& then)
    {
        runTrial(answer_, trial, [this, trial, then](const TrialOutcome& outcome) {
            if (!outcome.ambiguousError)
                return then(outcome);
            const std::shared_ptr<Candidate> known = lessonsOwnCode();
            // A unique comment makes the driver really compile, and not use its cache.
            known->notebook.program.source += fmt::format("\n// {}\n", freshSeed());
            runTrial(known, trial, [this, trial, then, outcome](const TrialOutcome& other) {
                // A starter may be meant to crash, or lack its cells.
                if (other.ambiguousError &&
                    (lesson_.hasSolution() || (other.ambiguousError->kind != ErrorKind::Input &&
                                               other.ambiguousError->kind != ErrorKind::Crash)))
                    return giveUp("The lesson's own code can't be run here either, so this says "
                                  "nothing about the answer. " +
                                  other.ambiguousError->message);
                // A stall or a lack of memory may be over by now, so the answer runs again. A crash
                // counts even if it wouldn't happen again.
                const ErrorKind kind = outcome.ambiguousError->kind;
                if (kind == ErrorKind::Timeout || kind == ErrorKind::Device)
                    runTrial(answer_, trial, then);
                else
                    then(outcome);
            });
        });
    }

    void proceed()
    {
        if (queue_.empty())
            return fault_ ? explain() : findReference(0);
        const Trial trial = queue_.front();
        queue_.pop_front();
        observer_.onProgress({.text = "Trying " + describeCase(trial.values),
                              .fraction = static_cast<double>(done_) /
                                          static_cast<double>(done_ + queue_.size() + 2)});
        runAnswer(trial, [this, trial](const TrialOutcome& outcome) { take(trial, outcome); });
    }

    void take(Trial trial, const TrialOutcome& outcome)
    {
        if (outcome.fault)
            return fail(trial, *outcome.fault);
        if (!waste_)
            waste_ = outcome.waste;
        // Check runs work-items in one fixed order, in which no update is ever lost. So a kernel
        // with atomics also gets a plain run, where they take turns.
        const bool wantsTurns = hasAtomics(outcome.tallies) && trial.isSmall;
        if (trial.way == Way::Checked && (!outcome.isWhole || wantsTurns)) {
            trial.way = Way::Plain;
            queue_.push_back(trial);
        }
        // The device starts only after one case has passed, as a very wrong kernel may hang it.
        if (++done_ == 1 && deviceTrial_ && !fault_)
            runAnswer(*deviceTrial_, [this](const TrialOutcome& ran) {
                deviceOutcome_ = ran;
                if (waitsForDevice_)
                    conclude();
            });
        proceed();
    }

    void fail(const Trial& trial, const Fault& fault)
    {
        const bool isFirst = !fault_;
        if (isFirst)
            std::tie(fault_, failed_) = std::pair(fault, trial);
        deviceTrial_.reset();
        queue_.clear();
        hasRightResults_ = isFirst && fault.kind == ErrorKind::Finding && options_.explains &&
                           fault.title != findingTitle(FindingKind::Bounds);
        // After a finding such as a race, the results may still be right and earn their points.
        // Plain runs show whether they are.
        if (hasRightResults_)
            for (Trial other : planTrials(lesson_, grade_.seed, false)) {
                other.way = Way::Plain;
                queue_.push_back(std::move(other));
            }
        proceed();
    }

    void explain()
    {
        if (!options_.explains)
            return finish();
        FaultExplainer::Options options{
            .runAnswer = [this](const Trial& trial,
                                Then then) { runTrial(answer_, trial, std::move(then)); },
            .runSolution =
                [this](const Trial& trial, Then then) {
                    runTrial(lessonsOwnCode(), trial, std::move(then));
                },
            .shrinks = canCheck_};
        const auto onEnd = [this](const Fault& fault) {
            fault_ = fault;
            finish();
        };
        explainer_.emplace(lesson_, *fault_, failed_, std::move(options),
                           Observer<Fault>{observer_.onProgress, onEnd});
        explainer_->start();
    }

    /// Gets the effort of the lesson's solution, in the first measured trial from `choice` on that
    /// Check can follow to its end.
    void findReference(std::size_t choice)
    {
        const std::vector<Trial> trials = measuredTrials(lesson_);
        if (!canCheck_ || !options_.trials.empty())
            return conclude();
        if (lesson_.reference)
            return measure({trials.front(), *lesson_.reference});
        const std::shared_ptr<Candidate> solution = lessonsOwnCode();
        const std::string key =
            fmt::format("{}{}{}{}", formatNotebook(solution->notebook),
                        describeCase(trials[0].values), lesson_.inputs, lesson_.goals.size());
        if (const std::optional<Reference> known = valueAt(grader_.references_, key))
            return measure(*known);
        observer_.onProgress({.text = "Counting the work"});
        runTrial(solution, trials[choice], [=, this](const TrialOutcome& outcome) {
            if (outcome.ambiguousError)
                return giveUp("The lesson's own solution can't be run here. " +
                              outcome.ambiguousError->message);
            if (outcome.fault) {
                fault_ = {ErrorKind::Input, lessonAtFault,
                          "Its solution fails. " + describeFault(*outcome.fault)};
                return finish();
            }
            if (!outcome.isWhole && choice + 1 < trials.size())
                return findReference(choice + 1);
            measure(grader_.references_[key] = {trials[choice], outcome.tallies.effort});
        });
    }

    void measure(const Reference& reference)
    {
        runAnswer(reference.trial, [this, reference](const TrialOutcome& outcome) {
            if (outcome.fault)
                return fail(reference.trial, *outcome.fault);
            std::optional<Fault> waste =
                judgeEffort(lesson_, outcome.tallies.effort, reference.effort);
            if (!waste && !outcome.isWhole && !lesson_.goals.empty())
                waste = {
                    ErrorKind::Check, "Right, but wasteful",
                    "It does so much more work than the task needs that it could not be counted."};
            for (std::size_t i = 0; i < lesson_.goals.size() && outcome.isWhole; ++i)
                if (auto fault = judgeGoal(lesson_.goals[i], outcome.tallies, reference.effort,
                                           grade_.criteria[FirstGoal + i]);
                    !slow_)
                    slow_ = std::move(fault);
            for (std::optional<Fault>* fault : {&waste, &slow_})
                if (*fault)
                    (*fault)->values = reference.trial.values;
            if (!waste_)
                waste_ = waste;
            grade_.effort = outcome.tallies.effort;
            grade_.measured = reference.trial.values;
            conclude();
        });
    }

    void conclude()
    {
        waitsForDevice_ = deviceTrial_ && !deviceOutcome_;
        if (waitsForDevice_)
            observer_.onProgress({.text = "Running the lesson's own data on the device"});
        else if (deviceTrial_ && deviceOutcome_->fault)
            fail(Trial(*deviceTrial_), *deviceOutcome_->fault);
        else
            finish();
    }

    void giveUp(const std::string& reason)
    {
        grade_.graded = hasRightResults_ = false;
        fault_ = {ErrorKind::Device, "It could not be graded", reason};
        finish();
    }

    void awardPoints()
    {
        std::vector<Criterion>& criteria = grade_.criteria;
        criteria[RightResults].isMet = !fault_ || hasRightResults_;
        if (criteria[RightResults].isMet)
            criteria[RightResults].remark = "in all " + formatCount(caseCount_, "case");
        criteria[CleanCheck].isMet = !fault_;
        criteria[NoWaste].isMet = !fault_ && !waste_;
        for (std::size_t i = CleanCheck; i < criteria.size(); ++i) {
            if (!canCheck_)
                criteria[i] = {criteria[i].title, criteria[i].maxPoints, !fault_ && !waste_,
                               "not checked"};
            else if (i >= FirstGoal && fault_)
                criteria[i].isMet = false;
        }
    }

    void finish()
    {
        const std::shared_ptr<Grading> self = std::exchange(grader_.current_, nullptr);
        grader_.runner_.stop();
        awardPoints();
        std::optional<Fault>& fault = grade_.fault = fault_ ? fault_ : waste_ ? waste_ : slow_;
        if (fault && fault->title == lessonAtFault)
            grade_.graded = false;
        if (fault && grade_.graded && isStarter_)
            fault->advice = "This is still the starter. Do the task, or take a hint to get going.";
        if (fault && grade_.graded && hasOwnSettings_)
            fault->advice +=
                fmt::format("{}Only the source is graded: it is built with the lesson's "
                            "options and defines, not with this notebook's.",
                            fault->advice.empty() ? "" : "\n");
        observer_.onEnd(grade_);
    }

    Grader& grader_;
    const Lesson lesson_;
    const GradeOptions options_;
    const GradeObserver observer_;
    Grade grade_;
    std::shared_ptr<Candidate> answer_;
    bool canCheck_ = true;
    bool hasOwnSettings_ = false;
    bool isStarter_ = false;

    std::deque<Trial> queue_;
    std::size_t done_ = 0;
    std::size_t caseCount_ = 0;
    std::optional<Trial> deviceTrial_; ///< runs while the simulator does the others
    std::optional<TrialOutcome> deviceOutcome_;
    bool waitsForDevice_ = false; ///< only the device's trial is still under way

    std::optional<Fault> fault_; ///< a wrong result, a finding, or worse
    Trial failed_;
    bool hasRightResults_ = false; ///< in spite of the fault
    std::optional<FaultExplainer> explainer_;
    std::optional<Fault> waste_; ///< needless work
    std::optional<Fault> slow_;  ///< a missed goal
};

Grader::Grader(Client& device) : device_(device), runner_(device) {}

Grader::~Grader()
{
    stop();
}

void Grader::stop()
{
    if (std::exchange(current_, nullptr))
        runner_.stop();
}

void Grader::start(const Lesson& lesson, const Submission& submission, const GradeOptions& options,
                   GradeObserver observer)
{
    stop();
    const auto grading = std::make_shared<Grading>(*this, lesson, options, std::move(observer));
    current_ = grading;
    grading->begin(submission);
}

void Grader::startFile(const Course& course, const std::string& lesson,
                       const std::filesystem::path& file, const GradeOptions& options,
                       GradeObserver observer)
{
    stop();
    Submission submission;
    const Lesson* answered = course.find(lesson);
    try {
        submission = readSubmission(file);
        answered =
            lesson.empty() ? &lessonAnswered(course, submission, file) : &course.lesson(lesson);
    } catch (const Error& error) {
        return observer.onEnd(
            {.lesson = lesson,
             .fault = unreadable(error),
             .criteria = answered ? criteriaOf(*answered) : std::vector<Criterion>()});
    }
    if (!choosesSimulator(options.device) && std::exchange(hasRunAFile_, true))
        device_.stop();
    start(*answered, submission, options, std::move(observer));
}

} // namespace kernelpad
