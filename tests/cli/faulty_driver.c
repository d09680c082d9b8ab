// Loaded before the OpenCL loader, this gives every driver the fault that TEST_DRIVER_FAULT names.
//
//   clock-zero, clock-constant   all profiling times are zero; every command takes a millisecond
//   clock-slow, clock-fast       the clock runs 42 times too slowly, or too fast
//   clock-silent                 asking for a profiling time fails
//   no-compiler                  every build fails
//   miscompiles                  every kernel but the device's test leaves out its last work-group
//   updated                      so it does, and the driver has another version
//   refuses-options              a build with -cl-mad-enable fails, with the code that ROCm uses
//   compiler-breaks              so does every build from the first that holds TEST_DRIVER_TRIGGER
//   device-dies                  from that build on, every launch ends the process
//
// The last two leave the file TEST_DRIVER_MARK, by which later processes know of the fault.

#define _GNU_SOURCE

#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    profilingInfoNotAvailable = -7,
    buildProgramFailure = -11,
    invalidCompilerOptions = -66,
    driverVersion = 0x102D,
    kernelFunctionName = 0x1190,
    profilingCommandEnd = 0x1283
};

int clEnqueueMarkerWithWaitList(void* queue, unsigned count, const void* waits, void* event);
int clGetKernelInfo(void* kernel, unsigned name, size_t size, void* value, size_t* given);

static int hasFault(const char* name)
{
    const char* fault = getenv("TEST_DRIVER_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static int isTriggered(void)
{
    const char* mark = getenv("TEST_DRIVER_MARK");
    return mark && access(mark, F_OK) == 0;
}

/// Declares `real`, the loader's function of this name.
#define FIND_REAL(name)                                                                            \
    __typeof__(&name) real;                                                                        \
    *(void**)&real = dlsym(RTLD_NEXT, #name)

int clGetEventProfilingInfo(void* event, unsigned name, size_t size, void* value, size_t* given)
{
    FIND_REAL(clGetEventProfilingInfo);
    if (hasFault("clock-silent"))
        return profilingInfoNotAvailable;
    const int code = real(event, name, size, value, given);
    uint64_t* time = value;
    if (hasFault("clock-zero"))
        *time = 0;
    else if (hasFault("clock-constant"))
        *time = name == profilingCommandEnd ? 2000000 : 1000000;
    else if (hasFault("clock-slow"))
        *time /= 42;
    else if (hasFault("clock-fast"))
        *time *= 42;
    return code;
}

int clGetDeviceInfo(void* device, unsigned name, size_t size, void* value, size_t* given)
{
    FIND_REAL(clGetDeviceInfo);
    const int code = real(device, name, size, value, given);
    if (hasFault("updated") && name == driverVersion && value)
        *(char*)value = '~';
    return code;
}

void* clCreateProgramWithSource(void* context, unsigned count, const char** texts,
                                const size_t* lengths, int* code)
{
    FIND_REAL(clCreateProgramWithSource);
    const char* trigger = getenv("TEST_DRIVER_TRIGGER");
    const char* mark = getenv("TEST_DRIVER_MARK");
    if (trigger && mark &&
        memmem(texts[0], lengths ? lengths[0] : strlen(texts[0]), trigger, strlen(trigger)))
        close(creat(mark, 0600));
    return real(context, count, texts, lengths, code);
}

int clBuildProgram(void* program, unsigned count, const void* devices, const char* options,
                   void* notify, void* data)
{
    FIND_REAL(clBuildProgram);
    if (hasFault("no-compiler") || (hasFault("compiler-breaks") && isTriggered()))
        return buildProgramFailure;
    if (hasFault("refuses-options") && strstr(options, "-cl-mad-enable"))
        return invalidCompilerOptions;
    return real(program, count, devices, options, notify, data);
}

int clEnqueueNDRangeKernel(void* queue, void* kernel, unsigned dimensions, const size_t* offset,
                           const size_t* global, const size_t* local, unsigned count,
                           const void* waits, void* event)
{
    FIND_REAL(clEnqueueNDRangeKernel);
    if (hasFault("device-dies") && isTriggered())
        abort();
    char name[256] = "";
    size_t fewer[3];
    if (hasFault("miscompiles") || hasFault("updated"))
        clGetKernelInfo(kernel, kernelFunctionName, sizeof(name), name, NULL);
    if (name[0] && strcmp(name, "test") != 0 && !strstr(name, "_has_identity")) {
        memcpy(fewer, global, dimensions * sizeof(size_t));
        fewer[0] -= local ? local[0] : 1;
        if (fewer[0] == 0)
            return clEnqueueMarkerWithWaitList(queue, count, waits, event);
        global = fewer;
    }
    return real(queue, kernel, dimensions, offset, global, local, count, waits, event);
}
