#pragma once

#include <kernelpad/trace/monitor/simulation.h>

#include <unordered_map>

namespace kernelpad {

/// The facts of an access that decide whether it races with another.
struct Touch {
    std::uint64_t item = 0;
    std::uint32_t group = 0; ///< counted in the order in which the groups run
    std::uint32_t phase = 0; ///< the barriers so far
    std::uint32_t epoch = 0; ///< those of them with a fence for this kind of memory
    int line = 0;
    std::uint16_t array = 0;
    AccessKind kind = AccessKind::Read;
    bool compares = false;
    std::uint32_t record = 0; ///< its place in the trace, if one is being recorded
};

/// An earlier access that races with the one at hand.
struct Conflict {
    /// Why the order of the two accesses doesn't matter, if it doesn't.
    enum class Harmless {
        No,
        SameValue, ///< both write the same value
        Guess,     ///< a plain read only provides the value that atomic_cmpxchg will compare
    };

    Touch earlier;
    std::size_t offset = 0; ///< of bytes that both touch
    std::size_t bytes = 0;
    Harmless harmless = Harmless::No;
};

/// Finds the races in one array during one launch. Each work-group must end before the next begins.
class RaceDetector {
public:
    /// Notes the access, and returns one conflict for each line that it races with.
    std::vector<Conflict> add(const Touch& touch, std::size_t offset,
                              std::span<const std::byte> value);

private:
    static constexpr std::size_t wordBytes = 4;

    struct Entry {
        Touch touch;
        std::uint32_t value = 0; ///< zero outside the mask
        std::uint32_t mask = 0;  ///< the bits of the word that were touched
    };

    static void remember(std::vector<Entry>& entries, const Entry& entry);

    std::unordered_map<std::size_t, std::vector<Entry>> words_;
};

} // namespace kernelpad
