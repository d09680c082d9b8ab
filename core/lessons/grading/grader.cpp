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

bool canShrink(const Fault& fault)
{
    return fault.example && (fault.kind == ErrorKind::Check || fault.kind == ErrorKind::Finding ||
                             fault.kind == ErrorKind::Overrun);
}

} // namespace

std::uint32_t freshSeed()
{
    return QRandomGenerator::system()->bounded(1U, 1'000'000'000U);
}

/// The grading of one answer. Each function starts one trial, whose end calls the next.
class Grader::Sitting : public std::enable_shared_from_this<Sitting> {
public:
    Sitting(Grader& grader, Lesson lesson, GradeOptions options, GradeObserver observer)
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
        // A driver may compile again for each local size.
        for (Trial trial :
             isOwnPlan ? planTrials(lesson_, grade_.seed, canCheck_) : options_.trials) {
            trial.way = canCheck_ ? trial.way : Way::OnDevice;
            queue_.push_back(std::move(trial));
        }
        if (isOwnPlan && canCheck_ && !lesson_.isHost && !choosesSimulator(options_.device))
            forDevice_ = Trial{.way = Way::OnDevice};
        else if (isOwnPlan)
            queue_.push_back({.way = canCheck_ ? Way::Plain : Way::OnDevice});
        caseCount_ = queue_.size() + (forDevice_ ? 1 : 0);
    }

    /// `then` isn't called once the grading has ended or was stopped.
    void put(const std::shared_ptr<Candidate>& candidate, const Trial& trial, Then then)
    {
        grader_.runner_.start(
            lesson_, candidate, trial,
            [self = shared_from_this(), then = std::move(then)](const TrialOutcome& outcome) {
                if (self == self->grader_.current_)
                    then(outcome);
            });
    }

    /// A students' edition has only its starter to test the computer with.
    std::shared_ptr<Candidate> control() const
    {
        return candidateOf(lesson_, lesson_.hasSolution()
                                        ? submissionOf(lesson_, lesson_.solution)
                                        : Submission{lesson_.notebook, lesson_.folder});
    }

    /// As `put`, but an error that may be the computer's is looked into first.
    void putAnswer(const Trial& trial, const Then& then)
    {
        put(answer_, trial, [this, trial, then](const TrialOutcome& outcome) {
            if (!outcome.doubt)
                return then(outcome);
            const std::shared_ptr<Candidate> known = control();
            // The remark keeps a driver's cache from standing in for its compiler.
            known->notebook.program.source += fmt::format("\n// {}\n", freshSeed());
            put(known, trial, [this, trial, then, outcome](const TrialOutcome& other) {
                // A starter may be meant to crash, or lack its cells.
                if (other.doubt &&
                    (lesson_.hasSolution() || (other.doubt->kind != ErrorKind::Input &&
                                               other.doubt->kind != ErrorKind::Crash)))
                    return giveUp("The lesson's own code can't be run here either, so this says "
                                  "nothing about the answer. " +
                                  other.doubt->message);
                // A stall or a lack of memory may have passed. A crash that did is still a fault.
                const ErrorKind kind = outcome.doubt->kind;
                if (kind == ErrorKind::Timeout || kind == ErrorKind::Device)
                    put(answer_, trial, then);
                else
                    then(outcome);
            });
        });
    }

    void proceed()
    {
        if (queue_.empty())
            return fault_ ? diagnose() : findReference(0);
        const Trial trial = queue_.front();
        queue_.pop_front();
        observer_.onProgress({.text = "Trying " + describeCase(trial.values),
                              .fraction = static_cast<double>(done_) /
                                          static_cast<double>(done_ + queue_.size() + 2)});
        putAnswer(trial, [this, trial](const TrialOutcome& outcome) { take(trial, outcome); });
    }

    void take(Trial trial, const TrialOutcome& outcome)
    {
        if (outcome.fault)
            return fail(trial, *outcome.fault);
        if (!waste_)
            waste_ = outcome.waste;
        // Check keeps work-items in one order, in which no update is ever lost.
        const bool wantsTurns = hasAtomics(outcome.tallies) && trial.isSmall;
        if (trial.way == Way::Checked && (!outcome.isWhole || wantsTurns)) {
            trial.way = Way::Plain;
            queue_.push_back(trial);
        }
        // Only now, as a kernel that is plainly wrong may hang a real device.
        if (++done_ == 1 && forDevice_ && !fault_)
            putAnswer(*forDevice_, [this](const TrialOutcome& ran) {
                fromDevice_ = ran;
                if (isWaiting_)
                    conclude();
            });
        proceed();
    }

    void fail(const Trial& trial, const Fault& fault)
    {
        const bool isFirst = !fault_;
        if (isFirst)
            std::tie(fault_, failed_) = std::pair(fault, trial);
        forDevice_.reset();
        queue_.clear();
        isRight_ = isFirst && fault.kind == ErrorKind::Finding && options_.explains &&
                   fault.title != findingTitle(FindingKind::Bounds);
        // In spite of another finding the results may be right, and earn their points.
        if (isRight_)
            for (Trial other : planTrials(lesson_, grade_.seed, false)) {
                other.way = Way::Plain;
                queue_.push_back(std::move(other));
            }
        proceed();
    }

    /// Runs a case with a wrong result again, to see whether it has one of the lesson's symptoms.
    void diagnose()
    {
        if (!options_.explains || !canShrink(*fault_))
            return finish();
        if (fault_->kind != ErrorKind::Check || failed_.hasSymptoms || lesson_.symptoms.empty())
            return shrink();
        failed_.hasSymptoms = true;
        put(answer_, failed_, [this](const TrialOutcome& outcome) {
            if (outcome.fault && outcome.fault->title == fault_->title)
                fault_ = outcome.fault;
            shrink();
        });
    }

    void shrink()
    {
        if (!canCheck_)
            return finish();
        observer_.onProgress({.text = "Looking for the smallest case that fails"});
        shrinker_.emplace(lesson_, failed_.values);
        failed_.isSmall = failed_.hasLimits = failed_.isMeasured = failed_.hasSymptoms = false;
        failed_.way = failed_.way == Way::OnDevice ? Way::Plain : failed_.way;
        trySmaller();
    }

    void trySmaller()
    {
        const std::optional<Case> values = shrinker_->next();
        Trial trial = failed_;
        if (values) {
            trial.values = *values;
            return put(answer_, trial, [this](const TrialOutcome& outcome) {
                const bool isSame = outcome.fault && outcome.fault->title == fault_->title &&
                                    outcome.fault->place == fault_->place;
                shrinker_->take(isSame);
                if (isSame)
                    smallest_ = outcome.fault;
                trySmaller();
            });
        }
        if (!smallest_)
            return finish();
        // In a tiny case the symptoms all look alike, so the advice stays.
        smallest_->advice = fault_->advice;
        if (!lesson_.hasSolution()) {
            fault_ = smallest_;
            return finish();
        }
        trial.values = *smallest_->values;
        put(control(), trial, [this](const TrialOutcome& outcome) {
            if (!outcome.fault) // or else the lesson isn't meant for this size
                fault_ = smallest_;
            finish();
        });
    }

    void findReference(std::size_t choice)
    {
        const std::vector<Trial> trials = measuredTrials(lesson_);
        if (!canCheck_ || !options_.trials.empty())
            return conclude();
        if (lesson_.reference)
            return measure({trials.front(), *lesson_.reference});
        const std::shared_ptr<Candidate> solution = control();
        const std::string key =
            fmt::format("{}{}{}{}", formatNotebook(solution->notebook),
                        describeCase(trials[0].values), lesson_.inputs, lesson_.goals.size());
        if (const std::optional<Reference> known = valueAt(grader_.references_, key))
            return measure(*known);
        observer_.onProgress({.text = "Counting the work"});
        put(solution, trials[choice], [=, this](const TrialOutcome& outcome) {
            if (outcome.doubt)
                return giveUp("The lesson's own solution can't be run here. " +
                              outcome.doubt->message);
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
        putAnswer(reference.trial, [this, reference](const TrialOutcome& outcome) {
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
        isWaiting_ = forDevice_ && !fromDevice_;
        if (isWaiting_)
            observer_.onProgress({.text = "Running the lesson's own data on the device"});
        else if (forDevice_ && fromDevice_->fault)
            fail(Trial(*forDevice_), *fromDevice_->fault);
        else
            finish();
    }

    void giveUp(const std::string& reason)
    {
        grade_.graded = isRight_ = false;
        fault_ = {ErrorKind::Device, "It could not be graded", reason};
        finish();
    }

    void award()
    {
        std::vector<Criterion>& criteria = grade_.criteria;
        criteria[RightResults].isMet = !fault_ || isRight_;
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
        const std::shared_ptr<Sitting> self = std::exchange(grader_.current_, nullptr);
        grader_.runner_.stop();
        award();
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
    std::optional<Trial> forDevice_; ///< runs while the simulator does the others
    std::optional<TrialOutcome> fromDevice_;
    bool isWaiting_ = false; ///< for the device alone

    std::optional<Fault> fault_; ///< a wrong result, a finding, or worse
    Trial failed_;
    bool isRight_ = false; ///< the results are, though there is a fault
    std::optional<Shrinker> shrinker_;
    std::optional<Fault> smallest_;
    std::optional<Fault> waste_;
    std::optional<Fault> slow_;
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
    const auto sitting = std::make_shared<Sitting>(*this, lesson, options, std::move(observer));
    current_ = sitting;
    sitting->begin(submission);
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
