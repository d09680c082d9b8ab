// The one file that includes VkFFT, which is slow to compile. VkFFT has no setting for some things
// that we need, so a few of the calls that it makes are redirected here.

#include <kernelpad/compute/status.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/ops/built_in/vkfft.h>

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cstdio>
#include <cstring>
#include <mutex>

namespace kernelpad::detail {
namespace {

struct Limits {
    cl_ulong localBytes;
    std::size_t groupSize;
};

// VkFFT's calls carry nothing of ours, so these hold it for the length of one call into VkFFT.
thread_local const Limits* currentLimits = nullptr;
thread_local std::vector<std::string>* currentSources = nullptr;
thread_local Events* currentLaunches = nullptr;

/// VkFFT uses all the local memory and work-items that a device offers. A CPU offers so many that
/// a work-group outgrows the caches, and from a length of 131072 the stack of PoCL's threads.
cl_int limitedDeviceInfo(cl_device_id device, cl_device_info name, std::size_t size, void* value,
                         std::size_t* written)
{
    const cl_int status = clGetDeviceInfo(device, name, size, value, written);
    const auto limit = [&]<typename T>(T most) {
        *static_cast<T*>(value) = std::min(*static_cast<T*>(value), most);
    };
    if (status == CL_SUCCESS && name == CL_DEVICE_LOCAL_MEM_SIZE)
        limit(currentLimits->localBytes);
    if (status == CL_SUCCESS && name == CL_DEVICE_MAX_WORK_GROUP_SIZE)
        limit(currentLimits->groupSize);
    return status;
}

/// VkFFT frees the text of a kernel once it is built. It always passes one string, with its length.
cl_program recordedProgram(cl_context context, cl_uint count, const char** strings,
                           const std::size_t* lengths, cl_int* status)
{
    currentSources->emplace_back(strings[0], lengths[0]);
    return clCreateProgramWithSource(context, count, strings, lengths, status);
}

/// VkFFT asks for no events, and Queue::timeKernels needs them.
cl_int recordedLaunch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                      const std::size_t* offset, const std::size_t* global,
                      const std::size_t* local, cl_uint waitCount, const cl_event* waitList,
                      cl_event* /*unused*/)
{
    cl_event event = nullptr;
    const cl_int status =
        clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waitCount,
                               waitList, currentLaunches ? &event : nullptr);
    if (event)
        currentLaunches->emplace_back(Handle<cl_event>::adopt(event).get());
    return status;
}

/// VkFFT 1.2 switches the whole process's locale to print numbers, and then restores it from a
/// freed string. Planning sets this thread's locale instead, which VkFFT 1.3 needs too.
[[maybe_unused]] char* keepLocale(int /*category*/, const char* /*name*/)
{
    return nullptr;
}

} // namespace
} // namespace kernelpad::detail

// Its own includes come first, so that the macros below reach only VkFFT itself.
#include <cinttypes>
#include <math.h>
#include <memory.h>
#include <stdlib.h>

#define VKFFT_BACKEND 3
#define clGetDeviceInfo kernelpad::detail::limitedDeviceInfo
#define clCreateProgramWithSource kernelpad::detail::recordedProgram
#define clEnqueueNDRangeKernel kernelpad::detail::recordedLaunch
#define setlocale kernelpad::detail::keepLocale
#define printf(...) fprintf(stderr, __VA_ARGS__)
#include <vkFFT.h>
#undef clGetDeviceInfo
#undef clCreateProgramWithSource
#undef clEnqueueNDRangeKernel
#undef setlocale
#undef printf

namespace kernelpad::detail {
namespace {

/// One side of a transform, as VkFFT's configuration points to it.
struct Side {
    cl_mem handle = nullptr;
    std::uint64_t bytes = 0;

    void describe(const FftExtent& padded, std::size_t elementSize, std::uint64_t* strides)
    {
        strides[0] = padded[0];
        strides[1] = strides[0] * padded[1];
        strides[2] = strides[1] * padded[2];
        bytes = strides[2] * padded[3] * elementSize;
    }
};

/// Whether each real row is read as half as many complex numbers, as is done for long even rows.
/// VkFFT 1.3 renamed the flag, and has no macro for its version.
bool halvesRealRows(const auto& steps)
{
    if constexpr (requires { steps.bigSequenceEvenR2C; })
        return steps.bigSequenceEvenR2C != 0;
    else
        return steps.multiUploadR2C != 0;
}

class Plan : public VkFftPlan {
public:
    Plan(const Context& context, const Device& device, const VkFftProblem& problem)
        : context_(context), problem_(problem), rawContext_(context.handle()),
          rawDevice_(device.handle())
    {
    }

    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;

    ~Plan() override
    {
        // After a failure VkFFT has already cleaned up.
        if (ready_)
            deleteVkFFT(&app_);
    }

    VkFFTResult initialise(const Tuning& tuning)
    {
        VkFFTConfiguration config = configuration();
        config.aimThreads = static_cast<std::uint64_t>(tuning.at("THREADS"));
        config.useLUT = static_cast<std::uint64_t>(tuning.at("TABLES"));
        const Limits limits{static_cast<cl_ulong>(tuning.at("LOCAL_KIB")) << 10, 1024};

        const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
        const locale_t previous = uselocale(plain);
        currentLimits = &limits;
        currentSources = &sources_;
        const VkFFTResult result = initializeVkFFT(&app_, config);
        currentLimits = nullptr;
        currentSources = nullptr;
        uselocale(previous);
        freelocale(plain);
        ready_ = result == VKFFT_SUCCESS;
        return result;
    }

    /// Whether the plan avoids two faults that give wrong numbers without a word.
    bool isSound() const
    {
        // A long real row is read as complex numbers, with half the stride rounded down.
        const FftExtent& realPadded = toReal() ? problem_.destPadded : problem_.srcPadded;
        const bool oddStride = halvesRealRows(steps()) && realPadded[0] % 2 != 0;
        // Bluestein's algorithm in several passes along the third axis lets the batches overlap.
        const bool overlap = problem_.dims == 3 && problem_.shape[3] > 1 &&
                             app_.useBluesteinFFT[2] != 0 && steps().numAxisUploads[2] > 1;
        return !oddStride && !overlap;
    }

    std::size_t tempBytes() const override
    {
        std::size_t most = 0;
        for (std::size_t axis = 0; axis < problem_.dims; ++axis) {
            if (steps().numAxisUploads[axis] <= 1)
                continue;
            // These are the lengths while this axis is transformed. Bluestein's algorithm pads it.
            const auto& lengths = steps().actualFFTSizePerAxis[axis];
            std::size_t elements = lengths[0] + (axis == 0 && halvesRealRows(steps()) ? 1 : 0);
            for (std::size_t other = 1; other < problem_.dims; ++other)
                elements *= lengths[other];
            most = std::max<std::size_t>(
                {most, main_.bytes, elements * problem_.shape[3] * complexSize()});
        }
        return most;
    }

    bool overwritesSource() const override
    {
        return toReal() &&
               (problem_.dims > 1 || halvesRealRows(steps()) || steps().numAxisUploads[0] > 1);
    }

    const std::vector<std::string>& sources() const override { return sources_; }

    void enqueue(const Queue& queue, const Buffer& src, const Buffer& dest,
                 const Buffer& temp) override
    {
        const std::scoped_lock lock(mutex_);
        input_.handle = (toReal() ? dest : src).handleFor(context_);
        main_.handle = (toReal() ? src : dest).handleFor(context_);
        temp_.handle = temp.handleFor(context_);
        cl_command_queue rawQueue = queue.handle();
        VkFFTLaunchParams launch{.commandQueue = &rawQueue};

        Events launches;
        currentLaunches = queue.isTimingKernels() ? &launches : nullptr;
        const VkFFTResult result = VkFFTAppend(&app_, problem_.inverse ? 1 : -1, &launch);
        currentLaunches = nullptr;
        if (result != VKFFT_SUCCESS)
            throw Error(ErrorKind::Launch,
                        fmt::format("The FFT can't be launched on {}: VkFFT gave error {}. The "
                                    "device may be short of memory; try a smaller batch.",
                                    queue.device().name(), static_cast<int>(result)));
        for (const Event& event : launches)
            queue.countAsKernel(event);
    }

private:
    bool toReal() const { return problem_.real && problem_.inverse; }
    std::size_t complexSize() const { return problem_.doubles ? 16 : 8; }

    const VkFFTPlan& steps() const
    {
        return *(problem_.inverse ? app_.localFFTPlan_inverse : app_.localFFTPlan);
    }

    // VkFFT works in its main buffer, which is complex. Its "input" is the other side, and so the
    // destination of a transform to real numbers.
    VkFFTConfiguration configuration()
    {
        VkFFTConfiguration config{};
        config.device = &rawDevice_;
        config.context = &rawContext_;
        config.FFTdim = problem_.dims;
        std::copy_n(problem_.shape.begin(), 3, config.size);
        config.numberBatches = problem_.shape[3];
        config.doublePrecision = problem_.doubles;
        config.performR2C = problem_.real;
        config.makeInversePlanOnly = problem_.inverse;
        config.makeForwardPlanOnly = !problem_.inverse;
        // Two real rows in one complex one would let a NaN or a huge value spoil its neighbour.
        config.disableMergeSequencesR2C = 1;

        main_.describe(toReal() ? problem_.srcPadded : problem_.destPadded, complexSize(),
                       config.bufferStride);
        config.buffer = &main_.handle;
        config.bufferSize = &main_.bytes;
        if (!problem_.inPlace) {
            input_.describe(toReal() ? problem_.destPadded : problem_.srcPadded,
                            problem_.real ? complexSize() / 2 : complexSize(),
                            config.inputBufferStride);
            config.isInputFormatted = 1;
            config.inverseReturnToInputBuffer = toReal();
            config.inputBuffer = &input_.handle;
            config.inputBufferSize = &input_.bytes;
        }

        // The temporary buffer that VkFFT would make leaves out the padding, and is overrun.
        // VkFFT 1.3 refuses one that is too small without saying what it needs. So it is told a
        // size that always suffices, and tempBytes works out the true one from the plan.
        temp_.bytes = 16 * main_.bytes;
        config.userTempBuffer = 1;
        config.tempBuffer = &temp_.handle;
        config.tempBufferSize = &temp_.bytes;
        // The true size can be four times the elements, which VkFFT overlooks when it sizes its
        // indices.
        config.useUint64 = std::max(main_.bytes, input_.bytes) / complexSize() >= 1U << 29;
        return config;
    }

    Context context_;
    VkFftProblem problem_;
    cl_context rawContext_;
    cl_device_id rawDevice_;
    Side main_;
    Side input_;
    Side temp_;
    VkFFTApplication app_{};
    std::vector<std::string> sources_;
    bool ready_ = false;
    std::mutex mutex_;
};

} // namespace

std::unique_ptr<VkFftPlan> VkFftPlan::make(const Context& context, const Device& device,
                                           const VkFftProblem& problem, const Tuning& tuning)
{
    auto plan = std::make_unique<Plan>(context, device, problem);
    const VkFFTResult result = plan->initialise(tuning);
    if (result == VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH_R2C)
        return nullptr;
    if (result != VKFFT_SUCCESS)
        throw deviceError("The FFT can't be planned on {} with {}: VkFFT gave error {}. Try a "
                          "shorter length, or one whose prime factors are at most 13.",
                          device.name(), formatTuning(tuning), static_cast<int>(result));
    return plan->isSound() ? std::move(plan) : nullptr;
}

} // namespace kernelpad::detail
