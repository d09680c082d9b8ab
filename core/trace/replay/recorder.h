#pragma once

#include <kernelpad/trace/replay/recording.h>
#include <kernelpad/trace/replay/writer_search.h>

#include <map>

namespace kernelpad {

/// Records one work-group, from a stop on. Each work-item gets an equal share of the memory, and
/// the recording ends with the phase in which the first has used its share up.
class Recorder final : public StepListener {
public:
    /// The stop to open on. Without `element`, `line` or `isEnd`, it is the first recorded one.
    struct Goal {
        std::uint64_t group = 0;
        std::uint32_t item = 0;
        std::optional<WatchedElement> element; ///< its last write, by any work-item
        std::optional<SourceLine> line;        ///< the item's first faulty visit, or else its first
        bool isEnd = false;
    };

    Recorder(Goal goal, StopId from, std::size_t maxBytes);

    const CodeMap& code() const { return code_; }
    /// Returns the recording, without its kernel and range. Its `stop` is the goal's, which may lie
    /// outside the recorded part. None if the group has not written the goal's element.
    std::optional<Recording> finish();

    void describe(CodeMap code) override;
    Detail beginGroup(std::uint64_t group, std::size_t size) override;
    bool step(std::uint32_t item, std::uint32_t place, std::uint64_t passes) override;
    void move(const Movement& movement) override;
    void passBarrier() override { ++phase_; }

private:
    /// A write before the recording's start, which is kept until the same bytes are written again.
    struct EarlyWrite {
        RecordedStop stop;
        RecordedEvent event;
        std::vector<std::byte> value;
    };

    /// The recording of one work-item, while it is being made.
    struct Lane {
        enum class State : std::uint8_t { Before, Inside, After };

        State state = State::Before;
        RecordedItem item;
        std::vector<RecordedStop> stops;
        std::vector<RecordedEvent> events;
        std::size_t bytes = 0;
        RecordedStop current;
        std::vector<std::uint32_t> places; ///< of the current stop
        std::map<std::tuple<std::uint32_t, std::int64_t, std::uint32_t>, EarlyWrite> early;
    };

    bool continuesStop(const Lane& lane, std::uint32_t place) const;
    void beginStop(Lane& lane, std::uint32_t place, std::uint64_t passes);
    void keepEarly(Lane& lane, const Movement& movement);
    void addEarlyWrites(Lane& lane);
    RecordedEvent eventOf(const Movement& movement, std::vector<std::byte>& values);
    bool isOnGoalLine(std::uint32_t item) const;

    Goal goal_;
    StopId from_;
    std::size_t maxBytes_;
    std::size_t share_ = 0;
    CodeMap code_;
    bool isRecording_ = false;
    std::vector<Lane> lanes_;
    std::vector<std::byte> values_;
    std::uint32_t phase_ = 0;
    std::uint32_t lastPhase_ = UINT32_MAX;
    std::uint32_t order_ = 0;
    std::uint64_t stepsAfter_ = 0;
    std::optional<std::pair<std::uint32_t, StopId>> found_;
    bool foundFault_ = false;
    bool dropsWrites_ = false;
};

} // namespace kernelpad
