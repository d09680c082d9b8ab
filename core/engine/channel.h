#pragma once

#include <kernelpad/engine/python/python_process.h>
#include <kernelpad/model/basics/clock.h>
#include <kernelpad/model/system/worker_pipes.h>
#include <kernelpad/protocol/array_files.h>
#include <kernelpad/protocol/messages.h>

#include <condition_variable>
#include <mutex>

namespace kernelpad {

/// The worker's end of the pipes; there is one, and it lasts until the process ends.
///
/// It moves the message channel off stdout and captures stdout instead, so nothing that a kernel
/// prints can be taken for a message. When the client's end closes, the client has died: the
/// channel then removes the scratch folder and ends the process, whatever a kernel is doing.
class Channel {
public:
    explicit Channel(const QString& scratch);

    /// Blocks until there is a request. What is sent afterwards carries its tag.
    Request next();
    /// Whether the client has sent an Interruption, and so no longer wants the answer.
    bool isOutdated();
    /// Sends what the kernels have printed so far, and then this.
    void send(const Reply& reply);
    /// Says how far the host's work on arrays has come, under the text of the last Progress. It is
    /// sent ten times a second at most.
    void sendFraction(double fraction);
    /// While it is muted, what kernels print is dropped. A new request ends that.
    void mute(bool muted);
    ArrayFiles& arrays() { return arrays_; }
    /// What the user's Python prints is captured, like what kernels print.
    PythonProcess& python() { return python_; }

private:
    void receiveForever();
    void captureForever();
    void collectOutput();
    void sendOutput();
    void write(const Reply& reply);

    QString scratch_;
    ArrayFiles arrays_;
    WorkerPipes pipes_;
    PythonProcess python_{arrays_};

    std::mutex receiving_;
    std::condition_variable arrived_;
    QByteArray received_;

    std::mutex sending_;
    std::uint64_t tag_ = 0;
    Progress progress_;
    Clock::time_point progressSent_;
    Output unsent_;
    std::size_t outputBytes_ = 0;
    bool hasUnsent_ = false;
    bool muted_ = false;
};

} // namespace kernelpad
