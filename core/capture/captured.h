#pragma once

#include <kernelpad/intercept/launch_record.h>

#include <QProcessEnvironment>

#include <filesystem>
#include <map>

// Having a program's launches recorded, and reading the records.

namespace kernelpad {

/// Which launches to take. Kernels of one name count apart if their sources or options differ.
struct CaptureChoice {
    std::string kernel; ///< empty for all
    std::size_t skip = 0;
    std::size_t count = 1;
    std::size_t limit = 4096; ///< of the disk, in MiB
    bool countsCalls = false;
    /// The drivers that the program gets; if empty, all that are installed.
    std::vector<std::string> drivers;
};

/// The environment in which a program leaves its records in `records`, a folder that exists. Throws
/// a Device error if the library that does it is missing.
QProcessEnvironment captureEnvironment(const CaptureChoice& choice,
                                       const std::filesystem::path& records);

/// A kernel that the program has launched.
struct SeenKernel {
    std::string id;
    std::string name;
    std::uint64_t launches = 0;
    std::string problem; ///< why one of them wasn't taken
};

struct CapturedLaunch {
    std::filesystem::path folder; ///< of its records
    SeenKernel kernel;
    std::string device; ///< its name
    std::string options;
    std::string notes;
    intercept::RecordedLaunch range;
    std::vector<intercept::RecordedArgument> arguments;
    std::vector<intercept::RecordedMemory> memories;
    bool hasEnded = false; ///< and so has results

    /// "before", "after" or "value", of the memory or argument with this index
    std::filesystem::path fileOf(std::size_t index, std::string_view kind) const;
};

struct Captured {
    bool usedOpenCl = false;
    std::vector<SeenKernel> kernels;
    std::vector<CapturedLaunch> launches;       ///< in the program's order
    std::map<std::string, std::uint64_t> calls; ///< by intercept::callNames, if they were counted
};

/// What a crash has left unfinished is passed over.
Captured readRecords(const std::filesystem::path& records);

} // namespace kernelpad
