#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/simulator/driver/entry.h>
#include <kernelpad/simulator/driver/objects.h>

#include <cstdio>

namespace kernelpad::simulator {
namespace {

class Control final : public SimulatorControl {
public:
    void listen(ListenerSource source) override
    {
        deviceState().listenerSource = std::move(source);
    }

    std::string lastFailure() const override { return deviceState().lastFailure; }

    void resetVariables() override { ++deviceState().resets; }

    std::string assemblyFor(const std::string& source, const std::string& options,
                            const std::string& target) override
    {
        return compileToAssembly(source, options, target);
    }

    SourceIndex indexOf(const AssembledSource& source) override
    {
        return indexSource(source, {.options = source.options,
                                    .extensions = extensionsFor(source.text),
                                    .heedsWerror = false,
                                    .readsFiles = false});
    }

    void imitate(const std::optional<DeviceInfo>& device) override
    {
        DeviceState& state = deviceState();
        state = {.imitated = device,
                 .isInWorker = true,
                 .listenerSource = state.listenerSource,
                 .resets = state.resets};
        if (!device)
            return;
        // A device that doesn't say gets more than any real one has.
        const auto limit = [](std::uint64_t stated, std::uint64_t most) {
            return stated == 0 ? most : std::min(stated, most);
        };
        state.maxGroupSize = limit(device->maxWorkGroupSize, mostGroupSize);
        state.localBytes = limit(device->localMemSize, 64 << 20);
        state.constantBytes = limit(device->maxConstantBufferSize, mostBufferBytes());
        state.computeUnits = std::max(static_cast<cl_uint>(device->computeUnits), 1U);
        state.hasSmallerGroups = propertyOr(device->properties, "non_uniform_work_group_support",
                                            device->properties.empty());
    }
};

SimulatorControl* control()
{
    static Control one;
    return &one;
}

/// The loader calls through the table without looking, so a call that is missing would be a crash.
/// This takes the place of each that returns a status.
cl_int CL_API_CALL missingCall()
{
    return CL_INVALID_OPERATION;
}

/// Likewise fills in a missing call that returns an object, with its status in the last argument.
template <typename Result, typename... Arguments>
void refuseCreation(Result* (*&call)(Arguments...))
{
    call = [](Arguments... arguments) -> Result* {
        if (cl_int* status = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)))
            *status = CL_INVALID_OPERATION;
        return nullptr;
    };
}

cl_icd_dispatch makeTable()
{
    std::array<cl_int (*)(), sizeof(cl_icd_dispatch) / sizeof(void*)> missing{};
    missing.fill(missingCall);
    auto table = std::bit_cast<cl_icd_dispatch>(missing);
    [](auto&... calls) {
        (refuseCreation(calls), ...);
    }(table.clCreateUserEvent, table.clCreateProgramWithIL, table.clCreateProgramWithBuiltInKernels,
      table.clLinkProgram, table.clCreatePipe, table.clCreateImage2D, table.clCreateImage3D,
      table.clEnqueueMapImage, table.clCreateProgramWithBinary, table.clCloneKernel,
      table.clCreateBufferWithProperties, table.clCreateImageWithProperties);
    table.clSVMAlloc = [](cl_context, cl_svm_mem_flags, std::size_t, cl_uint) -> void* {
        return nullptr;
    };
    table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char* name) {
        return findDriverFunction(name);
    };
    addDeviceCalls(table);
    addQueueCalls(table);
    addMemoryCalls(table);
    addProgramCalls(table);
    return table;
}

} // namespace

const cl_icd_dispatch* dispatchTable()
{
    static const cl_icd_dispatch table = makeTable();
    return &table;
}

cl_int statusOf(const std::function<void()>& work) noexcept
{
    // A program's callback may call the driver again.
    static std::recursive_mutex mutex;
    const std::scoped_lock lock(mutex);
    try {
        work();
        return CL_SUCCESS;
    } catch (const Status& status) {
        return status.code;
    } catch (const std::bad_alloc&) {
        return CL_OUT_OF_HOST_MEMORY;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "The simulator failed: %s\n", error.what());
        return CL_OUT_OF_RESOURCES;
    }
}

void* findDriverFunction(std::string_view name)
{
    if (name == "clIcdGetPlatformIDsKHR")
        return reinterpret_cast<void*>(dispatchTable()->clGetPlatformIDs);
    if (name == "clGetPlatformInfo")
        return reinterpret_cast<void*>(dispatchTable()->clGetPlatformInfo);
    return name == SimulatorControl::functionName ? reinterpret_cast<void*>(control) : nullptr;
}

} // namespace kernelpad::simulator
