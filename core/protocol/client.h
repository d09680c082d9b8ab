#pragma once

#include <kernelpad/protocol/messages.h>

#include <QTimer>

#include <chrono>
#include <functional>

class QProcess;

namespace kernelpad {

class Scratch;

/// How a request ended. A crash or a time-out is such a value too, and no exception.
struct Ending {
    enum class Kind { Answered, Died, TimedOut, Stopped };

    Kind kind = Kind::Answered;
    Answer answer;
    std::string cause;          ///< of a death: "a segmentation fault (SIGSEGV)"
    std::string driverMessages; ///< the last of what the worker wrote to stderr meanwhile
};

/// The drivers that a worker loads; nothing means all that are installed.
using DriverChoice = std::optional<std::vector<std::string>>;

/// Owns one worker process, started when it is first needed and again after it has ended. It never
/// blocks, and needs an event loop. A request for the simulator gets a worker that has no other
/// driver, as those bring other versions of LLVM.
class Client : public QObject {
public:
    struct Handlers {
        std::function<void(const Notice&)> onNotice;
        std::function<void(const Ending&)> onEnd;
    };

    /// `scratch` must outlive the client.
    explicit Client(Scratch& scratch, DriverChoice drivers = {});
    ~Client() override;

    /// Takes the place of any request under way, whose handlers are then never called again. A
    /// `limit` of zero is none.
    void send(Request request, Handlers handlers, std::chrono::milliseconds limit = {});
    /// Kills the worker. A request under way ends as Stopped before this returns.
    void stop();
    /// Forgets the request under way, whose handlers are never called again. Unlike `stop`, it
    /// keeps a worker that gives the work up in good time.
    void abandon();
    bool isBusy() const { return wanted_.has_value(); }

    Scratch& scratch() const { return scratch_; }
    const DriverChoice& drivers() const { return drivers_; }
    /// Stops the worker if it has loaded others.
    void setDrivers(DriverChoice drivers);
    /// 0 while there is no worker.
    qint64 processId() const;

private:
    struct Job {
        std::uint64_t tag = 0;
        Request request;
        Handlers handlers;
    };

    void startWorker();
    void discardWorker();
    void dispatch();
    void write(const Request& request);
    void readReplies();
    void readDriverMessages();
    void workerEnded(const std::string& cause);
    void end(Ending ending);

    Scratch& scratch_;
    DriverChoice drivers_;
    QProcess* worker_ = nullptr;
    bool simulates_ = false; ///< the worker has the simulator's driver in place of `drivers_`
    QByteArray received_;
    QByteArray driverMessages_;
    std::uint64_t lastTag_ = 0;
    std::optional<Job> wanted_;
    std::uint64_t workingOn_ = 0; ///< the tag that the worker has yet to answer, or 0
    /// That request and its partial reports are kept so that their array files stay, as the worker
    /// may name those again.
    std::optional<Request> sent_;
    std::vector<Notice> partials_;
    QTimer limit_;
    QTimer patience_; ///< how long a worker may go on with an abandoned request
};

} // namespace kernelpad
