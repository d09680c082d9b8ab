#include <kernelpad/intercept/drivers.h>
#include <kernelpad/intercept/snapshot.h>
#include <kernelpad/model/basics/clock.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>

#include <algorithm>
#include <fstream>
#include <thread>
#include <utility>

namespace kernelpad::intercept {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t chunkBytes = 16 << 20;

/// Keeps this launch from being taken, though a later one of the kernel may be.
struct NotNow : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <typename T>
std::string_view bytesOf(std::span<const T> values)
{
    return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

void require(cl_int status)
{
    if (status != CL_SUCCESS)
        throw inputError("The driver wouldn't let its memory be read (error {}).", status);
}

/// An image, or a range of a buffer. A sub-buffer is a range of its parent.
struct MemoryRegion {
    cl_mem memory = nullptr;
    std::size_t start = 0;
    RecordedMemory record;
    std::size_t digest = 0; ///< of its bytes before the launch

    std::size_t end() const { return start + record.bytes; }
    bool overlaps(const MemoryRegion& other) const
    {
        return memory == other.memory && start < other.end() && other.start < end();
    }
};

/// Saves one launch.
class Snapshot {
public:
    Snapshot(const ChosenLaunch& chosen, cl_command_queue queue)
        : chosen_(chosen), tally_(*chosen.tally), queue_(queue), cl_(realOf(queue))
    {
    }

    void saveBefore(const RecordedLaunch& range, std::span<const cl_event> after)
    {
        if (!tally_.source)
            throw inputError("Its program came as a binary, and not as OpenCL C. If the program "
                             "keeps a cache of binaries, turn that off or empty it.");
        const std::vector<RecordedArgument> arguments = describeArguments();
        awaitEarlierWork(after);
        reserveDisk();
        for (const auto& [name, bytes] : tally_.source->files) {
            fs::create_directories((folder_ / "source" / name).parent_path());
            writeBytes(folder_ / "source" / name, bytes);
        }
        writeBytes(folder_ / "kernel", tally_.folder.filename().string());
        writeBytes(folder_ / "options", tally_.source->options);
        writeBytes(folder_ / "notes", tally_.source->notes);
        writeBytes(folder_ / "device",
                   textOf(cl_.clGetDeviceInfo,
                          valueOf<cl_device_id>(cl_.clGetCommandQueueInfo, queue_, CL_QUEUE_DEVICE),
                          CL_DEVICE_NAME));
        for (std::size_t i = 0; i < arguments.size(); ++i)
            writeBytes(folder_ / fmt::format("{}.value", i), chosen_.arguments[i].bytes);
        std::vector<RecordedMemory> records;
        for (MemoryRegion& region : regions_) {
            region.digest = save(region, folder_ / fmt::format("{}.before", records.size()));
            records.push_back(region.record);
        }
        writeBytes(folder_ / "arguments", bytesOf<RecordedArgument>(arguments));
        writeBytes(folder_ / "memories", bytesOf<RecordedMemory>(records));
        writeBytes(folder_ / "launch", bytesOf<RecordedLaunch>({&range, 1}));
    }

    /// A launch that fails on the device is kept without results.
    void saveAfter(cl_event launch)
    {
        if (cl_.clWaitForEvents(1, &launch) != CL_SUCCESS)
            return;
        for (std::size_t i = 0; i < regions_.size(); ++i)
            if (const fs::path file = folder_ / fmt::format("{}.after", i);
                save(regions_[i], file) == regions_[i].digest) {
                fs::remove(file);
                *registry().bytesUsed -= regions_[i].record.bytes;
                reserved_ -= regions_[i].record.bytes;
            }
        writeBytes(folder_ / "ended", "");
    }

    void discard() noexcept
    {
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
        *registry().bytesUsed -= std::exchange(reserved_, 0);
    }

private:
    template <typename T>
    T ask(cl_mem memory, cl_mem_info name) const
    {
        return valueOf<T>(cl_.clGetMemObjectInfo, memory, name);
    }

    MemoryRegion regionOf(cl_mem memory) const
    {
        if (ask<cl_mem_object_type>(memory, CL_MEM_TYPE) == CL_MEM_OBJECT_BUFFER) {
            auto* const parent = ask<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
            return {parent ? parent : memory,
                    parent ? ask<std::size_t>(memory, CL_MEM_OFFSET) : 0,
                    {ask<std::size_t>(memory, CL_MEM_SIZE)}};
        }
        const auto size = [&](cl_image_info name) {
            return valueOf<std::size_t>(cl_.clGetImageInfo, memory, name);
        };
        const auto type = ask<cl_mem_object_type>(memory, CL_MEM_TYPE);
        if (type > CL_MEM_OBJECT_IMAGE3D && type != CL_MEM_OBJECT_IMAGE1D)
            throw inputError("It takes an array of images, or a buffer as an image. A notebook has "
                             "only image1d_t, image2d_t and image3d_t.");
        const auto format = valueOf<cl_image_format>(cl_.clGetImageInfo, memory, CL_IMAGE_FORMAT);
        RecordedMemory record{size(CL_IMAGE_ELEMENT_SIZE),
                              format.image_channel_order,
                              format.image_channel_data_type,
                              {size(CL_IMAGE_WIDTH),
                               type == CL_MEM_OBJECT_IMAGE1D ? 0 : size(CL_IMAGE_HEIGHT),
                               type == CL_MEM_OBJECT_IMAGE3D ? size(CL_IMAGE_DEPTH) : 0}};
        for (const std::size_t side : record.sides)
            record.bytes *= std::max<std::size_t>(side, 1);
        return {memory, 0, record};
    }

    /// Merges it with the regions that it overlaps.
    void addRegion(MemoryRegion added)
    {
        const auto other =
            std::ranges::find_if(regions_, std::bind_front(&MemoryRegion::overlaps, added));
        if (other == regions_.end())
            return regions_.push_back(added);
        const std::size_t end = std::max(added.end(), other->end());
        added.start = std::min(added.start, other->start);
        added.record.bytes = end - added.start;
        regions_.erase(other);
        addRegion(added);
    }

    std::vector<RecordedArgument> describeArguments()
    {
        using enum RecordedArgument::Kind;
        for (const SetArgument& given : chosen_.arguments) {
            if (given.isShared)
                throw inputError("It takes a pointer to shared virtual memory, whose extent only "
                                 "the program knows.");
            if (given.memory)
                addRegion(regionOf(given.memory));
        }
        std::vector<RecordedArgument> arguments;
        for (const SetArgument& given : chosen_.arguments) {
            if (!given.memory) {
                arguments.push_back({given.sampler         ? Sampler
                                     : given.bytes.empty() ? Local
                                                           : Value,
                                     given.size, 0, 0, given.sampler.value_or(SamplerOptions())});
                continue;
            }
            const MemoryRegion own = regionOf(given.memory);
            const auto whole =
                std::ranges::find_if(regions_, std::bind_front(&MemoryRegion::overlaps, own));
            arguments.push_back({Memory, own.record.bytes,
                                 static_cast<std::size_t>(whole - regions_.begin()),
                                 own.start - whole->start});
        }
        return arguments;
    }

    /// Waits until the launch could start. That may hang on a user event which the program sets
    /// only after this call has returned, so while one is open the wait is limited.
    void awaitEarlierWork(std::span<const cl_event> after)
    {
        constexpr double patience = 2;
        constexpr auto blocked = "It waits for a user event that the program sets later.";
        if (isInCallback())
            throw NotNow("It is launched from an event's callback, where nothing may wait.");
        if (tally_.wasBlocked && registry().openUserEvents > 0)
            throw NotNow(blocked);
        cl_event marker = nullptr;
        if (cl_.clEnqueueMarkerWithWaitList(queue_, static_cast<cl_uint>(after.size()),
                                            after.empty() ? nullptr : after.data(), &marker) != 0)
            throw NotNow("Its list of events to wait for is not valid.");
        const std::shared_ptr<_cl_event> held(marker, cl_.clReleaseEvent);
        cl_.clFlush(queue_);
        for (const Clock::time_point start = Clock::now();
             registry().openUserEvents > 0 &&
             valueOf<cl_int>(cl_.clGetEventInfo, marker, CL_EVENT_COMMAND_EXECUTION_STATUS) > 0;
             std::this_thread::sleep_for(std::chrono::milliseconds(1)))
            if (secondsSince(start) > patience) {
                tally_.wasBlocked = true;
                throw NotNow(blocked);
            }
        if (cl_.clWaitForEvents(1, &marker) != CL_SUCCESS)
            throw NotNow("The work before it failed.");
    }

    void reserveDisk()
    {
        for (const MemoryRegion& region : regions_)
            reserved_ += 2 * region.record.bytes;
        for (const auto& file : tally_.source->files)
            reserved_ += file.second.size();
        Registry& all = registry();
        const std::uint64_t used = *all.bytesUsed += reserved_;
        if (used > all.limit)
            throw inputError("It needs up to {} on the disk, which would pass the limit of {}. "
                             "Raise the limit, or choose fewer kernels.",
                             formatBytes(reserved_), formatBytes(all.limit));
        const std::uint64_t number = (*all.launchesTaken)++;
        if (number >= mostLaunches)
            throw inputError("No more than {} launches are taken.", formatCount(mostLaunches));
        folder_ = all.folder / fmt::format("launch-{:04}", number);
    }

    /// A buffer that the host may read, with the region's bytes at `start`.
    std::shared_ptr<_cl_mem> readable(const MemoryRegion& region, std::size_t& start) const
    {
        constexpr cl_mem_flags closed = CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY;
        const RecordedMemory& record = region.record;
        start = region.start;
        if (!record.isImage() && (ask<cl_mem_flags>(region.memory, CL_MEM_FLAGS) & closed) == 0)
            return {region.memory, [](cl_mem) {}};

        cl_int status = CL_SUCCESS;
        cl_mem made = cl_.clCreateBuffer(ask<cl_context>(region.memory, CL_MEM_CONTEXT),
                                         CL_MEM_READ_WRITE, record.bytes, nullptr, &status);
        require(status);
        std::shared_ptr<_cl_mem> copy(made, cl_.clReleaseMemObject);
        std::array<std::size_t, 3> sides = record.sides;
        std::ranges::replace(sides, 0, 1);
        cl_event copied = nullptr;
        require(record.isImage()
                    ? cl_.clEnqueueCopyImageToBuffer(queue_, region.memory, made,
                                                     std::array<std::size_t, 3>().data(),
                                                     sides.data(), 0, 0, nullptr, &copied)
                    : cl_.clEnqueueCopyBuffer(queue_, region.memory, made, start, 0, record.bytes,
                                              0, nullptr, &copied));
        status = cl_.clWaitForEvents(1, &copied);
        cl_.clReleaseEvent(copied);
        require(status);
        start = 0;
        return copy;
    }

    /// Returns a digest of the bytes.
    std::size_t save(const MemoryRegion& region, const fs::path& path) const
    {
        std::size_t start = 0;
        const std::shared_ptr<_cl_mem> buffer = readable(region, start);
        std::ofstream file(path, std::ios::binary);
        std::string chunk;
        std::size_t digest = 0;
        for (std::size_t done = 0; done < region.record.bytes; done += chunk.size()) {
            chunk.resize(std::min(chunkBytes, region.record.bytes - done));
            require(cl_.clEnqueueReadBuffer(queue_, buffer.get(), CL_TRUE, start + done,
                                            chunk.size(), chunk.data(), 0, nullptr, nullptr));
            digest = digest * 31 + std::hash<std::string>()(chunk);
            file << chunk;
        }
        finishWriting(file);
        return digest;
    }

    const ChosenLaunch& chosen_;
    KernelTally& tally_;
    cl_command_queue queue_;
    const cl_icd_dispatch& cl_;
    std::vector<MemoryRegion> regions_;
    std::uint64_t reserved_ = 0;
    fs::path folder_;
};

/// False if it fails. What was saved is then removed, and the cause is left in its place.
bool attempt(Snapshot& snapshot, KernelTally& tally, const std::function<void()>& action) noexcept
{
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        snapshot.discard();
        if (dynamic_cast<const NotNow*>(&error))
            --tally.taken;
        std::ofstream(tally.folder / "problem") << error.what();
        return false;
    }
}

} // namespace

bool& isInCallback()
{
    thread_local bool isIn = false;
    return isIn;
}

cl_int takeLaunch(const ChosenLaunch& chosen, const RecordedLaunch& range, cl_command_queue queue,
                  std::span<const cl_event> after, const std::function<cl_int(cl_event*)>& launch,
                  cl_event* event) noexcept
{
    Snapshot snapshot(chosen, queue);
    if (!attempt(snapshot, *chosen.tally, [&] { snapshot.saveBefore(range, after); }))
        return launch(event);

    cl_event own = nullptr;
    const cl_int status = launch(&own);
    attempt(snapshot, *chosen.tally, [&] {
        if (status != CL_SUCCESS)
            throw NotNow(fmt::format("The driver refused the launch (error {}).", status));
        snapshot.saveAfter(own);
    });
    if (own && event)
        *event = own;
    else if (own)
        realOf(queue).clReleaseEvent(own);
    return status;
}

} // namespace kernelpad::intercept
