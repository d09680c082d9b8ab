/* An OpenCL driver with the faults that real ones have: a platform without devices, one that fails
 * to list them, a GPU that refuses a context, and a processor with no images, no shared virtual
 * memory and no queues. */

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <string.h>

static cl_icd_dispatch dispatch;

struct _cl_platform_id {
    cl_icd_dispatch* dispatch;
    const char* name;
    cl_int listing;
};

struct _cl_device_id {
    cl_icd_dispatch* dispatch;
    const char* name;
    cl_device_type type;
};

struct _cl_context {
    cl_icd_dispatch* dispatch;
};

static struct _cl_platform_id platforms[] = {{&dispatch, "Fake empty", CL_DEVICE_NOT_FOUND},
                                             {&dispatch, "Fake broken", CL_OUT_OF_HOST_MEMORY},
                                             {&dispatch, "Fake faulty", CL_SUCCESS}};
static struct _cl_device_id devices[] = {{&dispatch, "Busy card", CL_DEVICE_TYPE_GPU},
                                         {&dispatch, "Plain chip", CL_DEVICE_TYPE_CPU}};
static struct _cl_context context = {&dispatch};

#define ANSWER(pointer, length)                                                                    \
    do {                                                                                           \
        if (out && size < (length))                                                                \
            return CL_INVALID_VALUE;                                                               \
        if (out)                                                                                   \
            memcpy(out, pointer, length);                                                          \
        if (written)                                                                               \
            *written = (length);                                                                   \
        return CL_SUCCESS;                                                                         \
    } while (0)
#define ANSWER_TEXT(text) ANSWER(text, strlen(text) + 1)
#define ANSWER_VALUE(type, value) ANSWER(&(type){value}, sizeof(type))

static cl_int platformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void* out,
                           size_t* written)
{
    if (name == CL_PLATFORM_EXTENSIONS)
        ANSWER_TEXT("cl_khr_icd");
    if (name == CL_PLATFORM_VERSION)
        ANSWER_TEXT("OpenCL 1.2 fake");
    ANSWER_TEXT(platform->name);
}

static cl_int deviceInfo(cl_device_id device, cl_device_info name, size_t size, void* out,
                         size_t* written)
{
    if (name == CL_DEVICE_NAME)
        ANSWER_TEXT(device->name);
    if (name == CL_DEVICE_VERSION)
        ANSWER_TEXT("OpenCL 1.2 fake");
    if (name == CL_DEVICE_TYPE)
        ANSWER_VALUE(cl_device_type, device->type);
    if (name == CL_DEVICE_PLATFORM)
        ANSWER_VALUE(cl_platform_id, &platforms[2]);
    if (name == CL_DEVICE_AVAILABLE || name == CL_DEVICE_COMPILER_AVAILABLE)
        ANSWER_VALUE(cl_bool, CL_TRUE);
    return CL_INVALID_VALUE;
}

static cl_int listPlatforms(cl_uint room, cl_platform_id* out, cl_uint* count)
{
    for (cl_uint i = 0; i < room && i < 3; ++i)
        out[i] = &platforms[i];
    if (count)
        *count = 3;
    return CL_SUCCESS;
}

static cl_int listDevices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id* out, cl_uint* count)
{
    cl_uint found = 0;
    for (int i = 0; i < 2 && platform->listing == CL_SUCCESS; ++i)
        if ((devices[i].type & type) && found++ < room)
            out[found - 1] = &devices[i];
    if (count)
        *count = found;
    return platform->listing;
}

static cl_context createContext(const cl_context_properties* properties, cl_uint count,
                                const cl_device_id* members,
                                void (*notify)(const char*, const void*, size_t, void*), void* data,
                                cl_int* status)
{
    *status = members[0] == &devices[0] ? CL_DEVICE_NOT_AVAILABLE : CL_SUCCESS;
    return *status == CL_SUCCESS ? &context : NULL;
}

static cl_int countReference(cl_context unused)
{
    return CL_SUCCESS;
}

static cl_command_queue createQueue(cl_context owner, cl_device_id device,
                                    cl_command_queue_properties properties, cl_int* status)
{
    *status = CL_OUT_OF_HOST_MEMORY;
    return NULL;
}

static cl_icd_dispatch dispatch = {.clGetPlatformInfo = platformInfo,
                                   .clGetDeviceIDs = listDevices,
                                   .clGetDeviceInfo = deviceInfo,
                                   .clCreateContext = createContext,
                                   .clRetainContext = countReference,
                                   .clReleaseContext = countReference,
                                   .clCreateCommandQueue = createQueue};

void* clGetExtensionFunctionAddress(const char* name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return listPlatforms;
    return strcmp(name, "clGetPlatformInfo") == 0 ? platformInfo : NULL;
}
