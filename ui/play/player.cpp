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
/// How long kernels may keep a newer edit waiting, at first.
constexpr auto leastPatience = 250ms;
constexpr auto restTime = 400ms;
constexpr std::chrono::milliseconds glideTime = 12s;

bool haveSameCode(const RunRequest& first, const RunRequest& second)
{
    return first.notebook.program == second.notebook.program && first.overlays == second.overlays;
}

} // namespace

Player::Player(Document& document, Session& session, QObject* parent)
    : QObject(parent), document_(document), session_(session), patience_(leastPatience)
{
    for (QTimer* timer : {&pace_, &overdue_, &slow_, &quiet_})
        timer->setSingleShot(true);
    pace_.setTimerType(Qt::PreciseTimer);
    pace_.callOnTimeout(this, &Player::advance);
    overdue_.callOnTimeout(this, &Player::losePatience);
    slow_.callOnTimeout(
        this, [this] { task_.report({.text = "Running", .place = {Place::Section::Steps}}); });
    quiet_.callOnTimeout(this, &Player::rest);
    glideStep_.callOnTimeout(this, &Player::glideOn);

    connect(&session, &Session::stateChanged, this, &Player::noticeEdit);
    // Other work may have ended. The session may still be in the middle of that.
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
    if (session_.changesSince(approved_).python ||
        approved_.notebook.python != document_.notebook().python)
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
    if (!pass_ || approved_.notebook.python != document_.notebook().python ||
        session_.changesSince(approved_).python) {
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
            overdue_.start(patience_);
        return;
    }
    if (pace_.isActive() || !fault_.isEmpty() ||
        !(isEdited_ || isPlaying_ || (pass_ && !isShown())))
        return;
    if (!mayStart())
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

bool Player::mayStart()
{
    if (session_.isSearching() || !session_.device() || (!task_ && session_.hasAskedTask()))
        return false;
    if (!task_)
        task_ = session_.beginTask({}, [this] { interrupt(); });
    quiet_.start(restTime);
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
    slow_.start(restTime);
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
    quiet_.start(restTime);
    patience_ = std::max(leastPatience, 2 * std::chrono::milliseconds(sinceStart_.elapsed()));
    owesRun_ = !pass_;
    const Reel::Frame made = box(std::move(report));
    if (!made->ran && pass_ && version == version_) {
        fault_ = qt(describe(made->errors.front(), version->notebook));
        emit changed();
        emit interrupted();
    } else if (!made->ran && pass_) {
        reel_.cutAfter(frame.from ? frame.from->pass : 0);
    } else if (made->loop && pass_) {
        // The arrays have other shapes now, so it has started again.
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

/// A frame that may never end costs its worker.
void Player::dropFrame()
{
    ++frameNumber_;
    overdue_.stop();
    slow_.stop();
    if (std::exchange(running_, nullptr))
        sinceStart_.hasExpired(100) ? session_.worker().stop() : session_.worker().abandon();
}

void Player::losePatience()
{
    const bool isRun = session_.isRunning();
    if (!isEdited_ || (isRun ? !session_.isRunUnasked() : !running_))
        return;
    const bool isSameCode = isRun || haveSameCode(*running_, *version_);
    // A build or an array is as likely to be of use as not, and ends by itself.
    if (!isRun && !isLaunching_)
        return overdue_.start(patience_);
    // With the same code it may only be slow, and a drag must not keep every frame from ending.
    patience_ = isSameCode ? 2 * patience_ : leastPatience;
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

/// After Live's frames comes a whole run, for the checks and the times.
void Player::rest()
{
    const bool isHeld = QGuiApplication::mouseButtons() != Qt::NoButton;
    if (running_ || glide_ || (isPlaying_ && fault_.isEmpty()) || (owesRun_ && isHeld))
        return quiet_.start(restTime);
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
        const SliderScale scale(*findNamed(document_.notebook().controls, param));
        const double position = scale.positionOf(plainValue(definition->value).value_or(0).real());
        glide_ = {param, scale, position, position < 0.5 ? 1.0 : -1.0, definition->value};
        glideStep_.start(frameTime);
        setLive(true);
    }
    emit changed();
}

void Player::glideOn()
{
    const Definition* now = findNamed(document_.notebook().params, glide_->param);
    if (!now || now->value != glide_->value || glide_->position < 0 || glide_->position > 1)
        return glide({});
    glide_->position += glide_->direction * (1.0 * frameTime / glideTime);
    const std::string param = glide_->param;
    const std::string value = glide_->value = glide_->scale.textAt(glide_->position);
    document_.edit(
        tr("Change %1").arg(qt(param)),
        [&](Notebook& notebook) { findNamed(notebook.params, param)->value = value; }, "glide");
}

} // namespace kernelpad::ui
