#pragma once

#include <kernelpad/runner/probe.h>
#include <kernelpad/runner/seeks.h>
#include <kernelpad/ui/debugger/moves.h>
#include <kernelpad/ui/session/notebook_state.h>
#include <kernelpad/ui/session/task.h>

#include <QObject>

namespace kernelpad::ui {

class Session;

/// Holds the recording of one work-group and the moment in it that is shown. A move past the
/// recording's edge, or to another group or launch, makes a new recording first.
class Debugger : public QObject {
    Q_OBJECT

public:
    Debugger(Session& session, QObject* parent);

    /// Records the launch, and makes the move `then` once the recording has arrived.
    void open(const LaunchChoice& choice, const RecordingRequest& wanted,
              std::optional<DebugMove> then = {});
    void close();

    /// Null while the debugger is closed. The next five functions need it to be open.
    const Replay* replay() const { return replay_.get(); }
    Cursor cursor() const { return cursor_; }
    const std::vector<Peer>& peers() const;
    const LaunchId& launch() const { return request_.probe->state.launch; }
    /// The global id of a work-item of the recorded group.
    Shape idOf(std::uint32_t item) const;
    bool isOutdated() const;
    bool isBusy() const { return static_cast<bool>(task_); }
    bool canReturn() const { return !trail_.empty(); }
    /// A note on the last move, such as "No breakpoint was hit." It is usually empty.
    const QString& message() const { return message_; }

    void move(DebugMove move);
    /// Goes to another work-item at the same moment. `item` is its number in the launch.
    void chooseItem(std::uint64_t item, bool withTrace);
    /// These two go to the write that a value came from. The move Return comes back from there.
    void follow(const ValueUse& use);
    void followWrite(Cursor write);

    /// The owner sets these two. This one gives the editor's breakpoints.
    std::function<std::vector<Breakpoint>()> breakpoints = [] { return std::vector<Breakpoint>(); };
    /// Where edits have moved the current line.
    std::function<std::optional<SourceLine>()> editedLine = [] { return std::nullopt; };

signals:
    void changed();
    /// A recording has come with a trace. `changed` follows.
    void traced(const kernelpad::SimulationReport& report, const kernelpad::ui::Basis& basis);

private:
    /// A place to return to.
    struct Bookmark {
        LaunchId launch;
        Shape item;
        StopId stop;
    };

    using Then = std::function<void()>;

    bool hasStep() const;
    void load(const std::optional<LaunchChoice>& choice, const RecordingRequest& wanted,
              Then then = {});
    void take(const ProbeOutcome& outcome, const Basis& basis, const Then& then);
    void goTo(std::uint32_t item, StopId stop, const Then& then = {});
    void show(Cursor at, const QString& message = {});
    void seek(const Seek& wanted, bool includesCursor, const QString& ifNone = {});
    void seekNanInGroup(std::uint32_t item, StopId stop);
    std::optional<Cursor> firstInGroup(const Seek& wanted, std::uint32_t preferred) const;
    void runToBreakpoint(bool forward);
    void returnToBookmark();
    Bookmark bookmarkHere() const;

    Session& session_;
    Task task_;
    SimulationRequest request_;
    Basis basis_;
    std::unique_ptr<Replay> replay_;
    Cursor cursor_;
    mutable std::vector<Peer> peers_; ///< empty until they are asked for
    std::vector<Bookmark> trail_;
    QString message_;
};

} // namespace kernelpad::ui
