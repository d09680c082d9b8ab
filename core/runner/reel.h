#pragma once

#include <kernelpad/protocol/messages.h>

namespace kernelpad {

/// The history of a loop that is being played. It keeps some of the frames, and the notebook that
/// each pass was made with, so that any frame can be made again just as it was.
///
/// To come to a pass, run `requestFor` and `add` its report until `frameAt` has it.
class Reel {
public:
    using Version = std::shared_ptr<const RunRequest>;
    using Frame = std::shared_ptr<const RunReport>;

    explicit Reel(std::size_t mostBytes = 256 << 20) : mostBytes_(mostBytes) {}

    /// Null if it isn't kept.
    Frame frameAt(std::size_t pass) const;
    /// The most passes that have been made.
    std::size_t length() const { return versions_.empty() ? 0 : versions_.rbegin()->first; }
    /// The first pass that can be made again. It is 0 unless minutes of changes have filled the
    /// reel.
    std::size_t start() const { return start_; }

    /// The next run on the way to this pass, and the version that it is of. Passes that have never
    /// been made take `current`.
    std::pair<FrameRequest, Version> requestFor(std::size_t pass, const Version& current) const;
    void add(const Version& version, Frame frame);
    /// Forgets all that came after this pass, so that the loop can go on from it with other edits.
    void cutAfter(std::size_t pass);

    std::size_t keptBytes() const;

private:
    void thinOut(std::size_t latest);

    std::size_t mostBytes_;
    std::size_t start_ = 0;
    std::map<std::size_t, Frame> frames_;
    std::map<std::size_t, Version> versions_; ///< by the last pass that each was used for
};

} // namespace kernelpad
