#pragma once

#include <kernelpad/protocol/messages.h>

#include <QByteArray>

// Messages as bytes, for both ends of the pipe. The ends are always the same build on the same
// machine, so the encoding has no version and no byte order.

namespace kernelpad {

class ArrayFiles;

/// An answer or a notice carries the tag of its request.
template <typename Message>
struct Tagged {
    std::uint64_t tag = 0;
    Message message;
};

/// Appends one frame to `stream`. An Array goes by the name of its file in `files`.
void writeFrame(QByteArray& stream, const Tagged<Request>& request, ArrayFiles& files);
void writeFrame(QByteArray& stream, const Tagged<Reply>& reply, ArrayFiles& files);

/// Takes the first frame off `stream`, if all of it is there. Throws a Crash error for bytes that
/// are no message, as a worker may send after a kernel has overwritten its memory.
std::optional<Tagged<Request>> takeRequest(QByteArray& stream, ArrayFiles& files);
std::optional<Tagged<Reply>> takeReply(QByteArray& stream, ArrayFiles& files);

} // namespace kernelpad
