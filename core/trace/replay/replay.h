#pragma once

#include <kernelpad/trace/datum.h>
#include <kernelpad/trace/replay/recording.h>

#include <map>

namespace kernelpad {

/// One stop of one work-item in a recording. Values "at" it are those after its line has run.
struct Cursor {
    std::uint32_t item = 0;
    std::uint32_t stop = 0; ///< index into the item's stops

    bool operator==(const Cursor&) const = default;
};

/// Where another work-item is at the same moment, if all ran in step as on a GPU.
struct Peer {
    enum class State : std::uint8_t {
        Active,
        Idle,    ///< it sits out this branch or this pass, or has ended
        Unknown, ///< the recording doesn't have that moment of it
    };

    State state = State::Unknown;
    std::optional<Cursor> at; ///< for an idle one, the last stop that the two shared
};

/// A value that a line writes or reads.
struct ValueUse {
    enum class Origin : std::uint8_t {
        Here,     ///< the line writes it
        Stop,     ///< `from` wrote it
        Argument, ///< of the kernel
        Outside,  ///< it was in global or constant memory before the work-group began
        Shared,   ///< the same, and earlier work-groups may have written it
        Unwritten,
        Invalid, ///< the access is out of bounds
    };

    Datum value;
    std::uint32_t variable = 0;
    std::optional<std::size_t> event; ///< among the stop's, unless it reads a plain variable
    Origin origin = Origin::Here;
    Cursor from;
};

/// Answers questions about any moment of a recording. Use it on one thread.
class Replay {
public:
    explicit Replay(Recording recording) : recording_(std::move(recording)) {}

    const Recording& recording() const { return recording_; }
    const CodeMap& code() const { return recording_.code; }
    std::span<const RecordedStop> stopsOf(std::uint32_t item) const;
    const RecordedStop& stopAt(Cursor at) const { return stopsOf(at.item)[at.stop]; }
    const CodePlace& placeAt(Cursor at) const { return code().places[stopAt(at).place]; }
    const CodeStep& stepAt(Cursor at) const { return code().steps[placeAt(at).step]; }
    /// All steps of the stop, in order.
    std::vector<const CodeStep*> stepsAt(Cursor at) const;
    std::span<const RecordedEvent> eventsAt(Cursor at) const;
    /// None unless the recording has all of that stop.
    std::optional<Cursor> find(std::uint32_t item, StopId id) const;
    /// The number of the work-item in the whole launch.
    std::uint64_t numberOf(std::uint32_t item) const;

    /// One for each work-item of the group.
    std::vector<Peer> peersAt(Cursor at) const;

    /// The private variables that are in scope, in the order of their declarations.
    std::vector<std::uint32_t> variablesAt(Cursor at) const;
    std::vector<std::uint32_t> localArrays() const;
    /// A whole variable's name and type, without a value.
    Datum formOf(std::uint32_t variable) const;
    /// `form` is that of the variable or of a part of it. Local memory has what each of the `peers`
    /// has written so far.
    Datum valueAt(Cursor at, std::uint32_t variable, Datum form) const;
    Datum localValue(std::span<const Peer> peers, std::uint32_t variable, Datum form) const;
    /// The value that an access read or wrote.
    Datum valueOf(const RecordedEvent& event) const;
    bool hasNan(const RecordedEvent& event) const;

    /// What the stop writes, and then what it reads.
    std::vector<ValueUse> usesAt(Cursor at) const;
    /// The group's last write of that byte of shared memory.
    std::optional<Cursor> lastWriter(std::uint32_t variable, std::int64_t offset,
                                     std::uint32_t beforeOrder = UINT32_MAX) const;
    /// The write that has given that byte of local memory its value at the peers' moment.
    std::optional<Cursor> writerAt(std::span<const Peer> peers, std::uint32_t variable,
                                   std::int64_t offset) const;
    /// For each line, its latest assignments up to the stop: "x = 3, t[3] = 0.5".
    std::map<SourceLine, std::string> assignmentsUpTo(Cursor at) const;

private:
    struct Write {
        const RecordedEvent* event;
        std::uint32_t item;
    };

    std::span<const RecordedEvent> eventsOf(std::uint32_t item) const;
    /// Just past the stop's events.
    const RecordedEvent* endOf(Cursor at) const;
    Cursor cursorOf(const Write& write) const;
    Peer peerAt(Cursor at, std::uint32_t item,
                std::vector<std::pair<std::uint32_t, std::uint64_t>>& path) const;
    /// In the order of time. `item` is none for shared memory.
    const std::vector<Write>& writesTo(std::uint32_t variable,
                                       std::optional<std::uint32_t> item) const;
    std::span<const Write> writesBefore(std::uint32_t item, std::uint32_t variable,
                                        const RecordedEvent* end) const;
    std::vector<Write> writesSoFar(std::span<const Peer> peers, std::uint32_t variable) const;
    /// Fills the bytes of `form` that are still open, and returns how many those were.
    std::size_t fill(Datum& form, std::vector<bool>& isFilled, const RecordedEvent& write) const;
    Datum valueFrom(std::span<const Write> writes, std::uint32_t variable, Datum form) const;
    Datum labelled(std::uint32_t variable, Datum value) const;
    void findOrigin(ValueUse& use, Cursor at, const RecordedEvent* read) const;

    Recording recording_;
    mutable std::map<std::pair<std::uint32_t, std::optional<std::uint32_t>>, std::vector<Write>>
        writes_;
};

} // namespace kernelpad
