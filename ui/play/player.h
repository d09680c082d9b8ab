#pragma once

#include <kernelpad/notebook/editing/controls.h>
#include <kernelpad/runner/reel.h>
#include <kernelpad/ui/play/glide.h>
#include <kernelpad/ui/session/session.h>

#include <QElapsedTimer>
#include <QTimer>

namespace kernelpad::ui {

/// Live and Play. Both show *frames*: quick runs without checks, of which one is under way at a
/// time. Live makes a frame of each edit, and a whole run once the edits pause. Play makes frames
/// of a loop's passes, each with the notebook as it is at that moment.
class Player : public QObject {
    Q_OBJECT

public:
    Player(Document& document, Session& session, QObject* parent);

    bool isLive() const { return isLive_; }
    void setLive(bool live);

    bool isPlaying() const { return isPlaying_; }
    /// From the pass on show, or from the start if the loop has ended.
    void play();
    void pause();
    /// Pauses there. Passes that have been played come back as they were.
    void goTo(std::size_t pass);
    void step(int passes);
    /// The pass that is on show or on its way. Nothing while the plots show a run.
    std::optional<std::size_t> pass() const { return pass_; }
    std::size_t passesPlayed() const { return reel_.length(); }
    /// The most that the loop makes, as far as that is known.
    std::size_t passLimit() const;
    /// Passes in a second, at most. Until one is chosen, it suits the length of the loop.
    int speed() const;
    void setSpeed(int speed);
    std::size_t passesPerFrame() const;
    /// Why the loop doesn't go on.
    const QString& fault() const { return fault_; }

    /// Moves a parameter's slider to its far end, with Live on. An empty name stops that.
    void glide(const std::string& param);
    std::string gliding() const { return glide_ ? glide_->param() : ""; }

    /// Whether an edit would show at once, so that the mouse on a picture should make edits.
    bool followsEdits() const { return isLive_ || isPlaying_; }
    void apply(const Gesture& gesture);

signals:
    /// Any of the above has changed.
    void changed();
    /// The session's state has the frame of `pass()`.
    void arrived();
    /// The frames were ended by Stop, other work or an error.
    void interrupted();

private:
    bool hasUnapprovedPython() const;
    void noticeEdit();
    void takeVersion();
    void rewind();
    void advance();
    bool claimSession();
    void startFrame(const FrameRequest& frame, const Reel::Version& version);
    void takeFrame(const FrameRequest& frame, const Reel::Version& version, RunReport report);
    void show(Reel::Frame frame);
    void dropFrame();
    void stopOverdueWork();
    void interrupt();
    void endIfIdle();
    void advanceGlide();

    Document& document_;
    Session& session_;
    bool isLive_ = false;
    bool isPlaying_ = false;
    std::optional<int> speed_;
    std::optional<Glide> glide_;
    QString fault_;

    Basis basis_;           ///< of `version_`
    Basis approved_;        ///< when the user last asked for a run. Only that Python is run
    Reel::Version version_; ///< the notebook as it is now
    bool isEdited_ = false; ///< Live has an edit to show
    bool owesRun_ = false;  ///< Live has shown frames since the last run
    Reel reel_;
    std::optional<std::size_t> pass_;
    Reel::Frame shown_;

    Task task_; ///< from the first frame until there has been none for a moment
    std::size_t frameNumber_ = 0;
    Reel::Version running_; ///< of the frame under way
    bool isLaunching_ = false;
    QElapsedTimer sinceStart_;
    std::chrono::milliseconds allowedWait_{};
    QTimer pace_;    ///< keeps the frames to the speed, and to 60 a second
    QTimer overdue_; ///< ends work that keeps a newer edit waiting
    QTimer slow_;    ///< brings up the progress bar
    QTimer idle_;    ///< ends the task after the last frame
    QTimer glideStep_;
};

} // namespace kernelpad::ui
