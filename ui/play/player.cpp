#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/play/player.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QGuiApplication>

namespace kernelpad::ui {
namespace {

using namespace std::chrono_literals;

constexpr int framesPerSecond = 60;
constexpr std::chrono::milliseconds frameTime(1000 / framesPerSecond);
/// How long running kernels may keep a newer edit waiting, at least. Slow frames get longer.
constexpr auto shortestWait = 250ms;
constexpr auto idleTime = 400ms;

bool haveSameCode(const RunRequest& first, const RunRequest& second)
{
    return first.notebook.program == second.notebook.program && first.overlays == second.overlays;
}

} // namespace

Player::Player(Document& document, Session& session, QObject* parent)
    : QObject(parent), document_(document), session_(session), allowedWait_(shortestWait)
{
    for (QTimer* timer : {&pace_, &overdue_, &slow_, &idle_})
        timer->setSingleShot(true);
    pace_.setTimerType(Qt::PreciseTimer);
    pace_.callOnTimeout(this, &Player::advance);
    overdue_.callOnTimeout(this, &Player::stopOverdueWork);
    slow_.callOnTimeout(
        this, [this] { task_.report({.text = "Running", .place = {Place::Section::Steps}}); });
    idle_.callOnTimeout(this, &Player::endIfIdle);
    glideStep_.callOnTimeout(this, &Player::advanceGlide);

    connect(&session, &Session::stateChanged, this, &Player::noticeEdit);
    // Other work may have ended, so a waiting edit can be shown. This goes through the timer, as
    // the session may still be in the middle of ending that work.
    connect(&session, &Session::progressed, this, [this] {
        if (isEdited_ && !running_ && !pace_.isActive())
            pace_.start(0);
    });
    connect(&session, &Session::runStarted, this, [this] {
        if (!session_.isRunUnasked()) {
            glide({});
            approved_ = session_.basis();
        }
        takeVersion();
        rewind();
    });
    connect(&session, &Session::deviceChanged, this, [this] { reel_ = Reel(); });
    connect(&document, &Document::replaced, this, [this] {
        speed_.reset();
        setLive(false);
        rewind();
    });
}

void Player::setLive(bool live)
{
    if (std::exchange(isLive_, live) == live)
        return;
    if (live) {
        approved_ = session_.basis();
        takeVersion();
        isEdited_ = !pass_ && (!session_.state().results || resultsAreOutdated(session_.state()));
        advance();
    } else {
        glide({});
        isEdited_ = false;
        if (running_ && !pass_)
            session_.stop();
    }
    emit changed();
}

void Player::takeVersion()
{
    basis_ = session_.basis();
    RunRequest request = session_.request();
    request.inputs.clear();
    version_ = box(std::move(request));
}

bool Player::hasUnapprovedPython() const
{
    return approved_.notebook.python != document_.notebook().python ||
           session_.changesSince(approved_).python;
}

void Player::noticeEdit()
{
    if (!isLive_ && !pass_)
        return;
    if (pass_ && !playedLoop(document_.notebook())) {
        interrupt();
        rewind();
        session_.showFrame(nullptr);
    }
    // Python can do anything to the user's files, so it never runs half typed.
    if (hasUnapprovedPython())
        return;
    const Outdated outdated = session_.outdatedSince(basis_);
    if (outdated.arrays.empty() && outdated.steps.empty() && outdated.checks.empty())
        return;
    takeVersion();
    isEdited_ = followsEdits();
    if (!std::exchange(fault_, {}).isEmpty())
        emit changed();
    advance();
}

void Player::rewind()
{
    reel_ = Reel();
    pass_.reset();
    shown_.reset();
    fault_.clear();
    isEdited_ = owesRun_ = isPlaying_ = false;
    emit changed();
}

void Player::play()
{
    const bool hasEnded = shown_ && shown_->loop && shown_->loop->hasEnded();
    if (hasEnded)
        reel_ = Reel();
    goTo(hasEnded ? 0 : pass_.value_or(0));
    isPlaying_ = pass_.has_value();
    reel_.cutAfter(pass_.value_or(0));
    advance();
    emit changed();
}

void Player::pause()
{
    if (std::exchange(isPlaying_, false))
        emit changed();
}

void Player::goTo(std::size_t pass)
{
    if (!playedLoop(document_.notebook()))
        return pause();
    if (!task_)
        session_.stop();
    if (!pass_ || hasUnapprovedPython()) {
        approved_ = session_.basis();
        takeVersion();
    }
    if (pass < reel_.start())
        reel_ = Reel();
    pass_ = pass;
    isPlaying_ = isEdited_ = owesRun_ = false;
    fault_.clear();
    emit changed();
    pace_.start(0);
}

void Player::step(int passes)
{
    const auto now = static_cast<std::int64_t>(pass_.value_or(passes > 0 ? 0 : passLimit()));
    goTo(static_cast<std::size_t>(std::max<std::int64_t>(now + passes, 0)));
}

std::size_t Player::passLimit() const
{
    if (shown_ && shown_->loop)
        return shown_->loop->limit;
    const std::optional<std::size_t> loop = playedLoop(document_.notebook());
    const std::optional<Attempt>& inspection = session_.state().inspection;
    const LoopResult* found = loop && inspection ? findBy(inspection->outcome.report.loops,
                                                          StepPath{*loop}, &LoopResult::path)
                                                 : nullptr;
    return found ? found->passes : 0;
}

int Player::speed() const
{
    const std::size_t limit = passLimit();
    return speed_.value_or(limit <= 20     ? 2
                           : limit <= 60   ? 10
                           : limit <= 400  ? 30
                           : limit <= 1500 ? 60
                                           : 240);
}

void Player::setSpeed(int speed)
{
    speed_ = speed;
    pace_.start(0);
    emit changed();
}

std::size_t Player::passesPerFrame() const
{
    return static_cast<std::size_t>(std::max(speed() / framesPerSecond, 1));
}

/// Does the next thing that is due, unless it has to wait.
void Player::advance()
{
    const auto isShown = [this] { return shown_ && shown_->loop && shown_->loop->pass == pass_; };
    if (running_ || session_.isRunning()) {
        if (isEdited_ && !overdue_.isActive())
            overdue_.start(allowedWait_);
        return;
    }
    if (pace_.isActive() || !fault_.isEmpty() ||
        !(isEdited_ || isPlaying_ || (pass_ && !isShown())))
        return;
    if (!claimSession())
        return;
    if (std::exchange(isEdited_, false) && !isPlaying_) {
        reel_ = Reel();
        shown_.reset();
    }
    if (!pass_)
        return startFrame({}, version_);
    if (isPlaying_ && isShown())
        *pass_ += passesPerFrame();
    if (const Reel::Frame kept = reel_.frameAt(*pass_)) {
        show(kept);
        return pace_.start(0);
    }
    const auto [frame, version] = reel_.requestFor(*pass_, version_);
    startFrame(frame, version);
}

/// Begins the player's task if it has none. False if there is no device, or the user's task goes
/// first.
bool Player::claimSession()
{
    if (session_.isSearching() || !session_.device() || (!task_ && session_.hasAskedTask()))
        return false;
    if (!task_)
        task_ = session_.beginTask({}, [this] { interrupt(); });
    idle_.start(idleTime);
    return true;
}

void Player::startFrame(const FrameRequest& frame, const Reel::Version& version)
{
    RunRequest request = *version;
    request.device = session_.deviceId();
    request.inputs = session_.knownInputs();
    request.frame = frame;
    running_ = version;
    isLaunching_ = false;
    sinceStart_.start();
    slow_.start(idleTime);
    const bool isOnTheWay = pass_ && frame.pass != pass_;
    pace_.start(isOnTheWay   ? 0ms
                : isPlaying_ ? std::max<std::chrono::milliseconds>(1000ms / speed(), frameTime)
                             : frameTime);
    const auto onProgress = [this](const Progress& progress) {
        isLaunching_ = progress.stage == Progress::Stage::Launching;
    };
    const auto onEnd = [this, frame, version, number = ++frameNumber_](const RunOutcome& outcome) {
        if (number == frameNumber_)
            takeFrame(frame, version, outcome.report);
    };
    startRun(session_.worker(), std::move(request), {onProgress, onEnd});
}

void Player::takeFrame(const FrameRequest& frame, const Reel::Version& version, RunReport report)
{
    running_.reset();
    overdue_.stop();
    if (!slow_.isActive())
        task_.report({});
    slow_.stop();
    idle_.start(idleTime);
    allowedWait_ = std::max(shortestWait, 2 * std::chrono::milliseconds(sinceStart_.elapsed()));
    owesRun_ = !pass_;
    const Reel::Frame made = box(std::move(report));
    if (!made->ran && pass_ && version == version_) {
        fault_ = qt(describe(made->errors.front(), version->notebook));
        emit changed();
        emit interrupted();
    } else if (!made->ran && pass_) {
        reel_.cutAfter(frame.from ? frame.from->pass : 0);
    } else if (made->loop && pass_) {
        // An edit has changed the arrays' shapes, so the worker has started the loop again.
        if (made->loop->pass < *frame.pass && !made->loop->hasEnded()) {
            reel_ = Reel();
            pass_ = made->loop->pass;
        }
        reel_.add(version, made);
        if (made->loop->hasEnded() && made->loop->pass >= reel_.length())
            pass_ = std::min(*pass_, made->loop->pass);
        // A frame on the way to another is not shown, but one that a drag has overtaken is.
        if (made->loop->pass == pass_ || version == version_)
            show(made);
    } else if (made->ran && !pass_) {
        show(made);
    }
    advance();
}

void Player::show(Reel::Frame frame)
{
    shown_ = std::move(frame);
    if (shown_->loop && shown_->loop->hasEnded())
        isPlaying_ = false;
    // Drawing waits until the next frame has been asked for, so that the two go on together.
    QTimer::singleShot(0, this, [this, frame = shown_] {
        if (!shown_ && !running_) // a run or another notebook has come between
            return;
        session_.showFrame(frame);
        emit changed();
        if (frame->loop && frame->loop->pass == pass_)
            emit arrived();
    });
}

/// Gives up the frame under way. If it has run for a while it may be endless, so its worker is
/// killed.
void Player::dropFrame()
{
    ++frameNumber_;
    overdue_.stop();
    slow_.stop();
    if (std::exchange(running_, nullptr))
        sinceStart_.hasExpired(100) ? session_.worker().stop() : session_.worker().abandon();
}

/// Stops the frame, or Live's run, that has kept a newer edit waiting for too long.
void Player::stopOverdueWork()
{
    const bool isRun = session_.isRunning();
    if (!isEdited_ || (isRun ? !session_.isRunUnasked() : !running_))
        return;
    const bool isSameCode = isRun || haveSameCode(*running_, *version_);
    // A build or the making of an input is left to end, as the next frame may use its result.
    if (!isRun && !isLaunching_)
        return overdue_.start(allowedWait_);
    // If the code is unchanged, the frame may only be slow. The next one gets longer, or else no
    // frame would end during a drag.
    allowedWait_ = isSameCode ? 2 * allowedWait_ : shortestWait;
    isRun ? session_.stop() : dropFrame();
    advance();
}

void Player::interrupt()
{
    dropFrame();
    glide({});
    isPlaying_ = isEdited_ = owesRun_ = false;
    if (pass_)
        pass_ = shown_ && shown_->loop ? std::optional(shown_->loop->pass) : std::nullopt;
    emit changed();
    emit interrupted();
}

/// Ends the task once the frames have paused. Live then starts a whole run, for the checks and
/// times.
void Player::endIfIdle()
{
    const bool isHeld = QGuiApplication::mouseButtons() != Qt::NoButton;
    if (running_ || glide_ || (isPlaying_ && fault_.isEmpty()) || (owesRun_ && isHeld))
        return idle_.start(idleTime);
    task_.end();
    if (std::exchange(owesRun_, false) && !isEdited_)
        session_.runUnasked();
}

void Player::apply(const Gesture& gesture)
{
    document_.edit(
        tr("Move the Picture"), [&](Notebook& notebook) { applyGesture(notebook, gesture); },
        "gesture");
}

void Player::glide(const std::string& param)
{
    if (param.empty() && !glide_)
        return;
    glide_.reset();
    glideStep_.stop();
    if (const Definition* definition = findNamed(document_.notebook().params, param)) {
        glide_.emplace(*definition, *findNamed(document_.notebook().controls, param));
        glideStep_.start(frameTime);
        setLive(true);
    }
    emit changed();
}

void Player::advanceGlide()
{
    const std::string param = glide_->param();
    const std::optional<std::string> value = glide_->advance(document_.notebook(), frameTime);
    if (!value)
        return glide({});
    document_.edit(
        tr("Change %1").arg(qt(param)),
        [&](Notebook& notebook) { findNamed(notebook.params, param)->value = *value; }, "glide");
}

} // namespace kernelpad::ui
