#include <kernelpad/engine/channel.h>
#include <kernelpad/model/clock.h>
#include <kernelpad/protocol/wire.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

namespace kernelpad {
namespace {

using Chunk = std::array<char, 1 << 16>;

/// A copy that programs started by a driver, such as its linker, don't inherit.
int privateCopy(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

} // namespace

Channel::Channel(const QString& scratch)
    : scratch_(scratch), arrays_(scratch, ArrayFiles::Role::Borrower),
      requests_(privateCopy(STDIN_FILENO)), replies_(privateCopy(STDOUT_FILENO))
{
    // Out of the terminal's group, Ctrl+C ends only the client, and leaves this end to tidy up.
    setpgid(0, 0);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN); // a file that is too large is then an error that can be named
    const rlimit noCoreFiles{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFiles);

    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0 || !std::freopen("/dev/null", "r", stdin))
        throw Error(ErrorKind::Device, "The worker can't set up its pipes.");
    printed_ = ends[0];
    fcntl(printed_, F_SETFL, O_NONBLOCK);
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);

    std::thread(&Channel::receiveForever, this).detach();
    std::thread(&Channel::captureForever, this).detach();
}

Request Channel::next()
{
    std::unique_lock lock(receiving_);
    std::optional<Tagged<Request>> request;
    arrived_.wait(lock, [&] { return (request = takeRequest(received_, arrays_)).has_value(); });

    const std::scoped_lock sendLock(sending_);
    tag_ = request->tag;
    unsent_ = {};
    outputBytes_ = 0;
    muted_ = false;
    return std::move(request->message);
}

bool Channel::isOutdated()
{
    const std::scoped_lock lock(receiving_);
    return !received_.isEmpty();
}

void Channel::send(const Reply& reply)
{
    std::fflush(stdout);
    const std::scoped_lock lock(sending_);
    collectOutput();
    sendOutput();
    write(reply);
}

void Channel::mute(bool muted)
{
    std::fflush(stdout);
    const std::scoped_lock lock(sending_);
    collectOutput();
    muted_ = muted;
}

void Channel::receiveForever()
{
    Chunk chunk;
    for (ssize_t size = 0; (size = read(requests_, chunk.data(), chunk.size())) != 0;) {
        if (size < 0 && errno != EINTR)
            break;
        const std::scoped_lock lock(receiving_);
        received_.append(chunk.data(), std::max<ssize_t>(size, 0));
        arrived_.notify_one();
    }
    alarm(2); // in case a kernel has damaged what the next line needs
    QDir(scratch_).removeRecursively();
    _exit(0);
}

void Channel::captureForever()
{
    constexpr std::chrono::milliseconds interval(50);
    Clock::time_point lastSent;
    for (bool waiting = false;;) {
        pollfd readable{printed_, POLLIN, 0};
        poll(&readable, 1, waiting ? static_cast<int>(interval.count()) : -1);
        const std::scoped_lock lock(sending_);
        collectOutput();
        if (Clock::now() - lastSent >= interval) {
            sendOutput();
            lastSent = Clock::now();
        }
        waiting = hasUnsent_;
    }
}

void Channel::collectOutput()
{
    // A pipe holds one chunk, so this takes all that was printed before the call, and returns even
    // if a kernel never stops printing.
    Chunk chunk;
    const ssize_t size = read(printed_, chunk.data(), chunk.size());
    if (size <= 0 || muted_)
        return;
    const std::size_t kept =
        std::min(static_cast<std::size_t>(size), maxOutputBytes - outputBytes_);
    unsent_.text.append(chunk.data(), kept);
    unsent_.droppedBytes += static_cast<std::size_t>(size) - kept;
    outputBytes_ += kept;
    hasUnsent_ = true;
}

void Channel::sendOutput()
{
    if (std::exchange(hasUnsent_, false))
        write(Notice(unsent_));
    unsent_.text.clear();
}

void Channel::write(const Reply& reply)
{
    QByteArray frame;
    writeFrame(frame, Tagged<Reply>{tag_, reply}, arrays_);
    for (qsizetype done = 0; done < frame.size();) {
        const ssize_t size = ::write(replies_, frame.constData() + done,
                                     static_cast<std::size_t>(frame.size() - done));
        if (size < 0 && errno != EINTR)
            return; // the client has gone, which the other thread sees to
        done += std::max<ssize_t>(size, 0);
    }
}

} // namespace kernelpad
