#pragma once

#include <functional>
#include <span>
#include <string_view>

namespace kernelpad {

/// The three pipes of a worker process: requests come in, replies go out, and whatever a kernel or
/// a driver prints is captured. Making one takes over standard input and output for good.
class WorkerPipes {
public:
    WorkerPipes();

    /// Waits for bytes of a request. Empty once the client has closed its end.
    std::string_view readRequests(std::span<char> buffer) const;
    /// Does nothing if the client has closed its end.
    void writeReply(std::string_view bytes) const;

    /// Returns when something has been printed, or after the time. A negative time has no end.
    void waitForPrinted(int milliseconds) const;
    /// What has been printed since the last call. It never waits.
    std::string_view readPrinted(std::span<char> buffer) const;

private:
    int requests_;
    int replies_;
    int printed_ = -1;
};

/// Ends the process after `tidyUp`, or after two seconds if that hangs. No destructor runs.
[[noreturn]] void exitAfter(const std::function<void()>& tidyUp);

} // namespace kernelpad
