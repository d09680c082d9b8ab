#include <kernelpad/engine/channel.h>
#include <kernelpad/model/basics/clock.h>
#include <kernelpad/protocol/wire.h>

#include <array>
#include <cstdio>
#include <thread>

namespace kernelpad {

using Chunk = std::array<char, 1 << 16>;

Channel::Channel(const QString& scratch)
    : scratch_(scratch), arrays_(scratch, ArrayFiles::Role::Borrower)
{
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
    progress_ = {};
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
    if (const auto* progress = std::get_if<Progress>(std::get_if<Notice>(&reply))) {
        progress_ = *progress;
        progressSent_ = Clock::now();
    }
}

void Channel::sendFraction(double fraction)
{
    using enum Progress::Stage;
    const Progress::Stage stage = progress_.stage;
    if ((stage == Preparing || stage == Transferring || stage == Checking) &&
        Clock::now() - progressSent_ >= std::chrono::milliseconds(100))
        send(Progress{stage, progress_.text, progress_.place, fraction});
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
    for (std::string_view bytes; !(bytes = pipes_.readRequests(chunk)).empty();) {
        const std::scoped_lock lock(receiving_);
        received_.append(bytes);
        arrived_.notify_one();
    }
    // The simulator's worker may be removing the same folder, which can make the first try fail.
    exitAfter([this] {
        if (!QDir(scratch_).removeRecursively())
            QDir(scratch_).removeRecursively();
    });
}

void Channel::captureForever()
{
    constexpr std::chrono::milliseconds interval(50);
    Clock::time_point lastSent;
    for (bool waiting = false;;) {
        pipes_.waitForPrinted(waiting ? static_cast<int>(interval.count()) : -1);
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
    const std::string_view printed = pipes_.readPrinted(chunk);
    if (printed.empty() || muted_)
        return;
    const std::size_t kept = std::min(printed.size(), maxOutputBytes - outputBytes_);
    unsent_.text += printed.substr(0, kept);
    unsent_.droppedBytes += printed.size() - kept;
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
    pipes_.writeReply({frame.constData(), static_cast<std::size_t>(frame.size())});
}

} // namespace kernelpad
