#pragma once

#include <kernelpad/trace/monitor/simulation.h>

#include <unordered_map>

namespace kernelpad {

/// An access, as far as it bears on races.
struct Touch {
    std::uint64_t item = 0;
    std::uint32_t group = 0; ///< counted in the order in which the groups run
    std::uint32_t phase = 0; ///< the barriers so far
    std::uint32_t epoch = 0; ///< those of them with a fence for this kind of memory
    int line = 0;
    std::uint16_t array = 0;
    AccessKind kind = AccessKind::Read;
    bool compares = false;
};

struct Conflict {
    enum class Excuse {
        None,
        SameValue, ///< both write it
        Guess,     ///< a plain read of what atomic_cmpxchg will compare
    };

    Touch earlier;
    std::size_t offset = 0; ///< of bytes that both touch
    std::size_t bytes = 0;
    Excuse excuse = Excuse::None;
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
