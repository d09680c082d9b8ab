#include <kernelpad/intercept/registry.h>
#include <kernelpad/model/basics/bytes.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/system/processes.h>

#include <cstring>
#include <fstream>

namespace kernelpad::intercept {
namespace {

/// Each kernel maps a counter's file into the program, and a process's mappings are limited.
constexpr std::size_t mostKernels = 5000;

std::uint64_t numberSetting(const char* variable)
{
    return std::strtoull(setting(variable).c_str(), nullptr, 10);
}

} // namespace

std::string setting(const char* variable)
{
    const char* value = std::getenv(variable);
    return value ? value : "";
}

void finishWriting(std::ostream& file)
{
    if (!file.flush())
        throw inputError("Its files can't be written: {}.", std::strerror(errno));
}

void writeBytes(const std::filesystem::path& path, std::string_view bytes)
{
    std::ofstream file(path, std::ios::binary);
    file << bytes;
    finishWriting(file);
}

Registry::Registry()
    : folder(setting(folderVariable)), limit(numberSetting(limitVariable)),
      bytesUsed(folder.empty() ? nullptr : sharedCounter(folder / "bytes")),
      launchesTaken(folder.empty() ? nullptr : sharedCounter(folder / "taken")),
      chosen_(setting(kernelVariable)), skip_(numberSetting(skipVariable)),
      count_(numberSetting(countVariable))
{
    for (std::size_t i = 0; i < calls_.size() && numberSetting(callsVariable) != 0; ++i)
        calls_.at(i) = sharedCounter(folder / (std::string("calls-") + callNames.at(i)));
}

void Registry::count(Call call, std::uint64_t times)
{
    if (std::atomic<std::uint64_t>* counter = calls_.at(static_cast<std::size_t>(call)))
        *counter += times;
}

void Registry::setProgram(cl_program program, ProgramRecord record)
{
    const std::scoped_lock lock(mutex_);
    programs_[program] = std::move(record);
}

ProgramRecord Registry::program(cl_program program)
{
    const std::scoped_lock lock(mutex_);
    return programs_[program];
}

void Registry::setBinary(std::span<const unsigned char> binary, cl_program program)
{
    const std::size_t digest = quickHash(std::as_bytes(binary));
    const std::scoped_lock lock(mutex_);
    if (programs_[program].built)
        binaries_[digest] = programs_[program].built;
}

ProgramRecord Registry::programOfBinary(std::span<const unsigned char> binary)
{
    const std::size_t digest = quickHash(std::as_bytes(binary));
    const std::scoped_lock lock(mutex_);
    return {.built = valueAt(binaries_, digest).value_or(nullptr)};
}

void Registry::addKernel(cl_kernel kernel, cl_program program, const std::string& name)
{
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<const SavedSource>& source = programs_[program].built;
    const auto [entry, isNew] = tallies_.try_emplace({source ? source->digest : 0, name});
    KernelTally& tally = entry->second;
    if (isNew) {
        tally.name = name;
        tally.source = source;
        tally.isChosen = chosen_.empty() || chosen_ == name;
    }
    kernels_[kernel] = {&tally};
}

void Registry::copyKernel(cl_kernel copy, cl_kernel kernel)
{
    const std::scoped_lock lock(mutex_);
    kernels_[copy] = KernelRecord(kernels_[kernel]);
}

void Registry::setArgument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value,
                           bool isShared)
{
    const std::scoped_lock lock(mutex_);
    KernelRecord& record = kernels_[kernel];
    if (!record.tally || !record.tally->isChosen)
        return;
    if (record.arguments.size() <= index)
        record.arguments.resize(index + 1);
    SetArgument& argument = record.arguments[index];
    argument.bytes.assign(static_cast<const char*>(value), value ? size : 0);
    argument.size = size;
    argument.isShared = isShared;
}

void Registry::setMemory(cl_mem memory, bool exists)
{
    const std::scoped_lock lock(mutex_);
    if (exists)
        memories_.insert(memory);
    else
        memories_.erase(memory);
}

void Registry::setSampler(cl_sampler sampler, const SamplerOptions& options)
{
    const std::scoped_lock lock(mutex_);
    samplers_[sampler] = options;
}

void Registry::openFolder(KernelTally& tally)
{
    tally.folder = folder / fmt::format("kernel-{}-{:05}", ownProcessId(), folders_++);
    if (!bytesUsed || !launchesTaken || folders_ > mostKernels)
        return;
    std::filesystem::create_directory(tally.folder);
    writeBytes(tally.folder / "name", tally.name);
    tally.launches = sharedCounter(tally.folder / "launches");
}

std::unique_ptr<ChosenLaunch> Registry::countLaunch(cl_kernel kernel) noexcept
try {
    count(Call::Launches);
    hasWaited = false;
    const std::scoped_lock lock(mutex_);
    const KernelRecord& record = kernels_[kernel];
    KernelTally* tally = record.tally;
    if (tally && tally->folder.empty())
        openFolder(*tally);
    if (!tally || !tally->launches)
        return nullptr;
    const std::uint64_t number = (*tally->launches)++;
    if (!tally->isChosen || number < skip_ || tally->taken >= count_)
        return nullptr;

    auto chosen = std::make_unique<ChosenLaunch>(ChosenLaunch{tally, number, record.arguments});
    for (SetArgument& argument : chosen->arguments) {
        void* object = nullptr;
        if (argument.bytes.size() == sizeof(object))
            std::memcpy(static_cast<void*>(&object), argument.bytes.data(), sizeof(object));
        argument.memory = memories_.contains(object) ? static_cast<cl_mem>(object) : nullptr;
        argument.sampler = valueAt(samplers_, object);
    }
    ++tally->taken;
    return chosen;
} catch (const std::exception&) {
    return nullptr;
}

Registry& registry()
{
    static Registry& one = *new Registry(); // a program may call OpenCL while it exits
    return one;
}

} // namespace kernelpad::intercept
