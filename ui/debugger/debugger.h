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
/// recording's edge, or to another group or launch, has the next one made first.
class Debugger : public QObject {
    Q_OBJECT

public:
    Debugger(Session& session, QObject* parent);

    /// `then` follows once the recording is there.
    void open(const LaunchChoice& choice, const RecordingRequest& wanted,
              std::optional<DebugMove> then = {});
    void close();

    /// Null while it is closed. The next four need one.
    const Replay* replay() const { return replay_.get(); }
    Cursor cursor() const { return cursor_; }
    const std::vector<Peer>& peers() const;
    const LaunchId& launch() const { return request_.probe->state.launch; }
    bool isOutdated() const;
    bool isBusy() const { return static_cast<bool>(task_); }
    bool canReturn() const { return !trail_.empty(); }
    /// What came of the last move, if that needs saying.
    const QString& message() const { return message_; }

    void move(DebugMove move);
    /// Goes to another work-item at the same moment. `item` is its number in the launch.
    void chooseItem(std::uint64_t item, bool withTrace);
    /// Each goes to a write, and Return comes back.
    void follow(const ValueUse& use);
    void followWrite(Cursor write);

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
    Shape idOf(std::uint32_t item) const;
    void load(const std::optional<LaunchChoice>& choice, const RecordingRequest& wanted,
              Then then = {});
    void take(const ProbeOutcome& outcome, const Basis& basis, const Then& then);
    void goTo(std::uint32_t item, StopId stop, const Then& then = {});
    void show(Cursor at, const QString& message = {});
    void seek(const Seek& wanted, bool includesCursor, const QString& ifNone = {});
    void seekNanInGroup(std::uint32_t item, StopId stop);
    std::optional<Cursor> firstInGroup(const Seek& wanted, std::uint32_t preferred) const;
    void leaveBookmark();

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
