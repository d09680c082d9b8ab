#pragma once

#include <kernelpad/intercept/launch_record.h>
#include <kernelpad/intercept/saved_source.h>

#include <CL/cl.h>

#include <atomic>
#include <filesystem>
#include <iosfwd>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>

namespace kernelpad::intercept {

/// The value of one of the environment's variables; empty if it has none.
std::string setting(const char* variable);

/// Flushes a file of the records. Throws an Input error if any write to it has failed.
void finishWriting(std::ostream& file);
/// Writes a whole file of the records, and throws likewise.
void writeBytes(const std::filesystem::path& path, std::string_view bytes);

/// What is known of a program object.
struct ProgramRecord {
    std::string text;                         ///< empty unless it was made from source
    std::shared_ptr<const SavedSource> built; ///< null if its source is unknown
};

/// The launches of one kernel, through however many kernel objects.
struct KernelTally {
    std::string name;
    std::shared_ptr<const SavedSource> source;
    bool isChosen = false;
    std::filesystem::path folder;                   ///< made at the first launch
    std::atomic<std::uint64_t>* launches = nullptr; ///< in a file of that folder
    std::atomic<std::uint64_t> taken = 0;
    std::atomic<bool> wasBlocked = false; ///< by a user event
};

/// What the program has set one argument to.
struct SetArgument {
    std::string bytes;
    std::size_t size = 0;
    bool isShared = false; ///< a pointer to shared virtual memory
    cl_mem memory = nullptr;
    std::optional<SamplerOptions> sampler;
};

/// A launch that is to be taken. It counts among its tally's `taken` already.
struct ChosenLaunch {
    KernelTally* tally = nullptr;
    std::uint64_t number = 0;
    std::vector<SetArgument> arguments;
};

/// What the program's objects are, and which of its launches are wanted. Any thread may call it. An
/// entry stays until a new object has the same address.
class Registry {
public:
    Registry();

    void setProgram(cl_program program, ProgramRecord record);
    ProgramRecord program(cl_program program);
    void setBinary(std::span<const unsigned char> binary, cl_program program);
    ProgramRecord programOfBinary(std::span<const unsigned char> binary);

    void addKernel(cl_kernel kernel, cl_program program, const std::string& name);
    void copyKernel(cl_kernel copy, cl_kernel kernel);
    void setArgument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value,
                     bool isShared);
    void setMemory(cl_mem memory, bool exists);
    void setSampler(cl_sampler sampler, const SamplerOptions& options);

    /// Counts a launch, and returns it if it is to be taken. Otherwise null.
    std::unique_ptr<ChosenLaunch> countLaunch(cl_kernel kernel) noexcept;

    /// It does nothing unless calls are being counted.
    void count(Call call, std::uint64_t times = 1);

    const std::filesystem::path folder;
    const std::uint64_t limit; ///< of bytes on the disk
    /// These two are shared with the program's other processes.
    std::atomic<std::uint64_t>* const bytesUsed;
    std::atomic<std::uint64_t>* const launchesTaken;
    std::atomic<std::int64_t> openUserEvents = 0;
    std::atomic<bool> hasWaited = true; ///< since the latest launch

private:
    struct KernelRecord {
        KernelTally* tally = nullptr;
        std::vector<SetArgument> arguments;
    };

    void openFolder(KernelTally& tally);

    std::string chosen_;
    std::uint64_t skip_;
    std::uint64_t count_;
    std::array<std::atomic<std::uint64_t>*, callNames.size()> calls_{};
    std::mutex mutex_;
    std::unordered_map<cl_program, ProgramRecord> programs_;
    std::unordered_map<std::size_t, std::shared_ptr<const SavedSource>> binaries_; ///< by digest
    std::map<std::pair<std::size_t, std::string>, KernelTally> tallies_;
    std::size_t folders_ = 0;
    std::unordered_map<cl_kernel, KernelRecord> kernels_;
    std::unordered_set<const void*> memories_;
    std::unordered_map<const void*, SamplerOptions> samplers_;
};

/// The one registry of this process.
Registry& registry();

} // namespace kernelpad::intercept
