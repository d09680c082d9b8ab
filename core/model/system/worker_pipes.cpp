#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/system/worker_pipes.h>

#include <array>
#include <csignal>
#include <cstdio>

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

namespace kernelpad {
namespace {

/// A copy that programs started by a driver, such as its linker, don't inherit.
int privateCopy(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

std::string_view readSome(int descriptor, std::span<char> buffer)
{
    ssize_t size = -1;
    while ((size = read(descriptor, buffer.data(), buffer.size())) < 0)
        if (errno != EINTR)
            return {};
    return {buffer.data(), static_cast<std::size_t>(size)};
}

} // namespace

WorkerPipes::WorkerPipes()
    : requests_(privateCopy(STDIN_FILENO)), replies_(privateCopy(STDOUT_FILENO))
{
    // Out of the terminal's group, Ctrl+C ends only the client, and leaves this end to tidy up.
    setpgid(0, 0);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN); // a file that is too large is then an error that can be named
    const rlimit noCoreFiles{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFiles);

    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0 || !std::freopen("/dev/null", "r", stdin))
        throw deviceError("The worker can't set up its pipes.");
    printed_ = ends[0];
    fcntl(printed_, F_SETFL, O_NONBLOCK);
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
}

std::string_view WorkerPipes::readRequests(std::span<char> buffer) const
{
    return readSome(requests_, buffer);
}

void WorkerPipes::writeReply(std::string_view bytes) const
{
    while (!bytes.empty()) {
        const ssize_t size = write(replies_, bytes.data(), bytes.size());
        if (size < 0 && errno != EINTR)
            return;
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
    }
}

void WorkerPipes::waitForPrinted(int milliseconds) const
{
    pollfd readable{printed_, POLLIN, 0};
    poll(&readable, 1, milliseconds);
}

std::string_view WorkerPipes::readPrinted(std::span<char> buffer) const
{
    return readSome(printed_, buffer);
}

void exitAfter(const std::function<void()>& tidyUp)
{
    alarm(2);
    tidyUp();
    _exit(0);
}

} // namespace kernelpad
