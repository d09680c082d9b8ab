#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/model/system/system.h>
#include <kernelpad/protocol/bench_messages.h>
#include <kernelpad/protocol/client.h>
#include <kernelpad/protocol/drivers.h>
#include <kernelpad/protocol/probe_messages.h>
#include <kernelpad/protocol/scratch.h>
#include <kernelpad/protocol/timing_messages.h>
#include <kernelpad/protocol/wire.h>

#include <QCoreApplication>
#include <QPointer>
#include <QProcess>
#include <fmt/core.h>

namespace kernelpad {
namespace {

using namespace std::chrono_literals;

constexpr qsizetype maxDriverMessageBytes = 64 << 10;

std::string causeOfExit(int code, QProcess::ExitStatus status)
{
    if (status == QProcess::NormalExit)
        return fmt::format("an exit with status {}", code);
    return describeSignal(code);
}

/// Whether a kernel may have damaged the worker's memory or its context.
bool spoilsWorker(const Answer& answer)
{
    if (const auto* failure = std::get_if<Failure>(&answer))
        return failure->kind == ErrorKind::Crash;
    const auto* report = std::get_if<RunReport>(&answer);
    return report && std::ranges::any_of(report->errors, [](const Problem& error) {
               return error.kind == ErrorKind::Crash || error.kind == ErrorKind::Overrun;
           });
}

/// Whether the request needs the simulator's worker or one with the real drivers. Nothing if either
/// can serve it.
std::optional<bool> needsSimulator(const Request& request)
{
    // The list of all devices never has the simulator, whatever the environment chooses.
    if (const auto* devices = std::get_if<DevicesRequest>(&request))
        return devices->test != DevicesRequest::Test::All && choosesSimulator(devices->device);
    if (const auto* run = std::get_if<RunRequest>(&request))
        return choosesSimulator(run->device);
    if (const auto* timing = unbox<TimingRequest>(request))
        return choosesSimulator(timing->subjects.at(0).device);
    if (const auto* bench = unbox<BenchRequest>(request))
        return choosesSimulator(bench->device);
    if (const auto* query = unbox<LaunchQuery>(request))
        return choosesSimulator(query->run.device);
    if (unbox<SimulationRequest>(request) || std::holds_alternative<IndexRequest>(request))
        return true;
    return std::nullopt;
}

} // namespace

Client::Client(Scratch& scratch, DriverChoice drivers)
    : scratch_(scratch), drivers_(std::move(drivers))
{
    limit_.setSingleShot(true);
    limit_.setTimerType(Qt::PreciseTimer);
    limit_.callOnTimeout(this, [this] {
        discardWorker();
        end({Ending::Kind::TimedOut});
    });
    patience_.setSingleShot(true);
    patience_.callOnTimeout(this, [this] {
        discardWorker();
        dispatch();
    });
}

Client::~Client()
{
    discardWorker();
    for (QProcess* dying : findChildren<QProcess*>())
        dying->waitForFinished();
}

void Client::send(Request request, Handlers handlers, std::chrono::milliseconds limit)
{
    abandon();
    wanted_ = Job{++lastTag_, std::move(request), std::move(handlers)};
    if (limit > 0ms)
        limit_.start(limit);
    if (workingOn_ == 0)
        dispatch();
}

void Client::abandon()
{
    wanted_.reset();
    limit_.stop();
    if (workingOn_ == 0 || patience_.isActive())
        return;
    patience_.start(3s);
    write(Interruption{workingOn_});
}

void Client::write(const Request& request)
{
    QByteArray frame;
    writeFrame(frame, Tagged<Request>{workingOn_, request}, scratch_.arrays());
    if (worker_->state() != QProcess::NotRunning)
        worker_->write(frame);
}

void Client::stop()
{
    discardWorker();
    end({Ending::Kind::Stopped});
}

void Client::setDrivers(DriverChoice drivers)
{
    if (std::exchange(drivers_, std::move(drivers)) != drivers_)
        stop();
}

qint64 Client::processId() const
{
    return worker_ ? worker_->processId() : 0;
}

void Client::startWorker()
{
    worker_ = new QProcess(this);
    if (const DriverChoice drivers = simulates_ ? std::vector{simulatorDriver()} : drivers_)
        worker_->setProcessEnvironment(environmentWith(*drivers, scratch_.path()));
    connect(worker_, &QProcess::readyReadStandardOutput, this, &Client::readReplies);
    connect(worker_, &QProcess::readyReadStandardError, this, &Client::readDriverMessages);
    connect(worker_, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
        workerEnded(causeOfExit(code, status));
    });
    // Queued, since start() may fail at once, and handlers are never called from send().
    connect(
        worker_, &QProcess::errorOccurred, this,
        [this, process = QPointer(worker_)](QProcess::ProcessError error) {
            if (error != QProcess::FailedToStart || !process || process != worker_)
                return;
            const std::string message =
                fmt::format("{} could not be started: {}. It must be beside this program.",
                            process->program().toStdString(), process->errorString().toStdString());
            discardWorker();
            end({Ending::Kind::Answered, Failure{ErrorKind::Device, message}});
        },
        Qt::QueuedConnection);
    worker_->start(QCoreApplication::applicationDirPath() + "/kernelpad-worker", {scratch_.path()});
    connect(worker_, &QProcess::finished, worker_,
            [this, id = worker_->processId()] { scratch_.arrays().removeLeftovers(id); });
}

void Client::discardWorker()
{
    if (QProcess* old = std::exchange(worker_, nullptr)) {
        old->disconnect(this);
        connect(old, &QProcess::finished, old, &QObject::deleteLater);
        if (old->state() == QProcess::NotRunning)
            old->deleteLater();
        else
            old->kill();
    }
    received_.clear();
    workingOn_ = 0;
    sent_.reset();
    partials_.clear();
    patience_.stop();
}

void Client::dispatch()
{
    patience_.stop();
    if (!wanted_)
        return;
    scratch_.restore();
    if (const bool simulates = needsSimulator(wanted_->request).value_or(simulates_);
        std::exchange(simulates_, simulates) != simulates)
        discardWorker();
    if (!worker_)
        startWorker();
    driverMessages_.clear();
    workingOn_ = wanted_->tag;
    sent_ = wanted_->request;
    try {
        write(*sent_);
    } catch (const Error& error) {
        // Later, as handlers are never called from send().
        workingOn_ = 0;
        QTimer::singleShot(0, this, [this, tag = wanted_->tag, error] {
            if (wanted_ && wanted_->tag == tag)
                end({Ending::Kind::Answered, Failure{error.kind(), error.what()}});
        });
    }
}

void Client::readReplies()
{
    // A handler may stop the worker, or send again.
    const QProcess* const source = worker_;
    received_ += worker_->readAllStandardOutput();
    while (worker_ == source) {
        std::optional<Tagged<Reply>> reply;
        try {
            reply = takeReply(received_, scratch_.arrays());
        } catch (const Error& error) {
            return workerEnded(error.what());
        }
        if (!reply)
            return;
        const bool isWanted = wanted_ && wanted_->tag == reply->tag;
        if (const Notice* notice = std::get_if<Notice>(&reply->message)) {
            if (std::holds_alternative<Partial>(*notice))
                partials_.push_back(*notice);
            if (const auto onNotice = isWanted ? wanted_->handlers.onNotice : nullptr)
                onNotice(*notice);
            continue;
        }
        workingOn_ = 0;
        sent_.reset();
        partials_.clear();
        // Such as the inputs that it made for a timing, whose report names no array.
        scratch_.arrays().removeLeftovers(processId());
        if (spoilsWorker(std::get<Answer>(reply->message)))
            discardWorker();
        if (isWanted)
            end({Ending::Kind::Answered, std::get<Answer>(std::move(reply->message))});
        else
            dispatch();
    }
}

void Client::readDriverMessages()
{
    driverMessages_ += worker_->readAllStandardError();
    driverMessages_ = driverMessages_.right(maxDriverMessageBytes);
}

void Client::workerEnded(const std::string& cause)
{
    readDriverMessages();
    const bool wasWanted = wanted_ && wanted_->tag == workingOn_;
    discardWorker();
    if (wasWanted)
        end({.kind = Ending::Kind::Died, .cause = cause});
    else
        dispatch();
}

void Client::end(Ending ending)
{
    limit_.stop();
    if (const std::optional<Job> job = std::exchange(wanted_, std::nullopt)) {
        ending.driverMessages = driverMessages_.toStdString();
        job->handlers.onEnd(ending);
    }
}

} // namespace kernelpad
