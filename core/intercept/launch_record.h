#pragma once

#include <kernelpad/model/source/signature.h>

#include <array>
#include <cstdint>

// What a captured program leaves in the folder that `folderVariable` names:
//
//     bytes, taken        counters, of the disk that is used and of the launches that are taken
//     calls-NAME          a counter for each of `callNames`, if `callsVariable` is set
//     kernel-ID/          for each different kernel that is launched
//         name
//         launches        a counter
//         problem         why a launch of it couldn't be taken
//     launch-NUMBER/
//         kernel          the name of the kernel's folder
//         device, options, notes
//         source/         the program, as source.cl, and its headers
//         arguments, memories    the bytes of RecordedArguments and of RecordedMemories
//         N.value         of argument N
//         N.before        memory N
//         launch          the bytes of a RecordedLaunch, once all the above is whole
//         N.after         memory N, if the launch has changed it
//         ended           once the launch has run and those are whole
//
// Only the Kernelpad that has started the program reads it, so it is no stored format.

namespace kernelpad::intercept {

inline constexpr auto folderVariable = "KERNELPAD_CAPTURE_FOLDER";
inline constexpr auto driversVariable = "KERNELPAD_CAPTURE_DRIVERS"; ///< one to a line
inline constexpr auto kernelVariable = "KERNELPAD_CAPTURE_KERNEL";
inline constexpr auto skipVariable = "KERNELPAD_CAPTURE_SKIP";
inline constexpr auto countVariable = "KERNELPAD_CAPTURE_COUNT";
inline constexpr auto limitVariable = "KERNELPAD_CAPTURE_LIMIT"; ///< in bytes

inline constexpr auto callsVariable = "KERNELPAD_CAPTURE_CALLS";

/// What is counted of a program's calls. A buffer that is made from host memory is an upload too.
enum class Call {
    Builds,
    Buffers,
    Uploads,
    UploadedBytes,
    ReadBacks,
    ReadBytes,
    Launches,
    EventTimes,
    EarlyTimes,       ///< the EventTimes that came before the host had waited for the last launch
    TimedLaunches,    ///< how often a launch's event is asked for its end
    TimedNanoseconds, ///< the sum of those launches' times
};
inline constexpr std::array callNames{
    "builds",   "buffers",     "uploads",     "uploaded_bytes", "read_backs",       "read_bytes",
    "launches", "event_times", "early_times", "timed_launches", "timed_nanoseconds"};

inline constexpr std::uint64_t mostLaunches = 1000;
inline constexpr auto mainSource = "source.cl";

struct RecordedLaunch {
    std::uint64_t number = 0; ///< among its kernel's launches, from 0
    std::size_t dimensions = 0;
    std::array<std::size_t, 3> global{};
    std::array<std::size_t, 3> local{}; ///< zeros if the driver chooses
    std::array<std::size_t, 3> offset{};
};

/// What the host passed. Only the kernel's signature can tell a number from a null pointer.
struct RecordedArgument {
    enum class Kind { Value, Local, Memory, Sampler };

    Kind kind = Kind::Value;
    std::size_t bytes = 0;
    std::size_t memory = 0; ///< its index
    std::size_t start = 0;  ///< within that
    SamplerOptions sampler;
};

/// A buffer or an image. Sub-buffers that overlap are one.
struct RecordedMemory {
    std::size_t bytes = 0;
    // Of an image, whose rows have no gaps.
    std::uint32_t channelOrder = 0;
    std::uint32_t channelType = 0;
    std::array<std::size_t, 3> sides{}; ///< the width first, and zeros for those that it lacks

    bool isImage() const { return channelOrder != 0; }
};

} // namespace kernelpad::intercept
