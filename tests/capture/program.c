// captured-program SCENE: a host program to capture. It prints its results, so that a test can see
// that they don't change.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1024 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static const char* const source =
    "typedef struct { char tag; float scale; int steps[2]; } Settings;\n"
    "kernel void mix_in(global const float *x, global float *y, global const int *absent,\n"
    "                   local float *tile, Settings s, float3 v, ulong big, float tiny)\n"
    "{\n"
    "    size_t i = get_global_id(0) - get_global_offset(0);\n"
    "    tile[get_local_id(0)] = x[i];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    y[i] = tile[0] * s.scale + s.tag + s.steps[1] + v.z + (absent ? 1000 : 0)\n"
    "           + (big >> 62) + tiny * 1e30f + get_global_offset(0);\n"
    "}\n"
    "kernel void add(global float *a, global const float *b) { a[get_global_id(0)] += b[0]; }\n"
    "kernel void put(global int *out, int value) { out[get_global_id(0)] = value; }\n"
    "kernel void wild(global int *out) { out[get_global_id(0) << 40] = 1; }\n"
    "kernel void shade(read_only image2d_t in, sampler_t how, write_only image2d_t out)\n"
    "{\n"
    "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "    write_imagef(out, at, read_imagef(in, how, convert_float2(at) / 3) * (float4)(1, 2, 3, 4));\n"
    "}\n";

static void need(cl_int status)
{
    if (status != CL_SUCCESS) {
        printf("error %d\n", status);
        exit(1);
    }
}

static cl_program built(const char* text, const char* options)
{
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    need(clBuildProgram(program, 1, &device, options, NULL, NULL));
    return program;
}

static cl_mem ramp(cl_mem_flags flags)
{
    float values[N];
    for (int i = 0; i < N; ++i)
        values[i] = (float)i;
    return clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
}

static void launch(cl_command_queue on, cl_kernel kernel, size_t count)
{
    need(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
}

static void print(cl_mem buffer)
{
    unsigned values[N];
    unsigned digest = 0;
    need(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (int i = 0; i < N; ++i)
        digest = digest * 31 + values[i];
    printf("%u\n", digest);
}

static cl_kernel putter(cl_program program, cl_mem out, int value)
{
    cl_kernel kernel = clCreateKernel(program, "put", NULL);
    need(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    need(clSetKernelArg(kernel, 1, sizeof value, &value));
    return kernel;
}

/// Every kind of argument, and an input that is filled through a mapping.
static void arguments(void)
{
    const struct {
        char tag;
        float scale;
        int steps[2];
    } settings = {3, 0.1F, {5, -7}};
    const cl_float3 v = {{1, 2, 0.25F}};
    const cl_ulong big = ~0UL;
    const float tiny = 1e-30F;
    cl_mem x = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, N * sizeof(float), NULL, NULL);
    float* mapped = clEnqueueMapBuffer(queue, x, CL_TRUE, CL_MAP_WRITE, 0, N * sizeof(float), 0,
                                       NULL, NULL, NULL);
    for (int i = 0; i < N; ++i)
        mapped[i] = (float)(i * i);
    need(clEnqueueUnmapMemObject(queue, x, mapped, 0, NULL, NULL));
    cl_mem y = ramp(0);

    cl_kernel kernel = clCreateKernel(built(source, NULL), "mix_in", NULL);
    need(clSetKernelArg(kernel, 0, sizeof(cl_mem), &x));
    need(clSetKernelArg(kernel, 1, sizeof(cl_mem), &y));
    need(clSetKernelArg(kernel, 2, sizeof(cl_mem), NULL));
    need(clSetKernelArg(kernel, 3, 16 * sizeof(float), NULL));
    need(clSetKernelArg(kernel, 4, sizeof settings, &settings));
    need(clSetKernelArg(kernel, 5, sizeof v, &v));
    need(clSetKernelArg(kernel, 6, sizeof big, &big));
    need(clSetKernelArg(kernel, 7, sizeof tiny, &tiny));
    const size_t sizes[] = {32, N, 16};
    cl_event done = NULL;
    need(clEnqueueNDRangeKernel(queue, kernel, 1, &sizes[0], &sizes[1], &sizes[2], 0, NULL, &done));
    need(clWaitForEvents(1, &done));
    print(y);
}

/// Sub-buffers that overlap, of a buffer that the host may not read.
static void parts(void)
{
    cl_mem whole = ramp(CL_MEM_HOST_NO_ACCESS);
    const cl_buffer_region regions[] = {{1024, 2048}, {2048, 2048}};
    cl_kernel kernel = clCreateKernel(built(source, NULL), "add", NULL);
    for (cl_uint i = 0; i < 2; ++i) {
        cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &regions[i], NULL);
        need(clSetKernelArg(kernel, i, sizeof(cl_mem), &part));
    }
    launch(queue, kernel, 256);
    cl_mem copy = ramp(0);
    need(clEnqueueCopyBuffer(queue, whole, copy, 0, 0, N * sizeof(float), 0, NULL, NULL));
    print(copy);
}

static void images(void)
{
    unsigned char pixels[4 * 8 * 4];
    for (size_t i = 0; i < sizeof pixels; ++i)
        pixels[i] = (unsigned char)(i * 7);
    const cl_image_format formats[] = {{CL_BGRA, CL_UNORM_INT8}, {CL_RGBA, CL_FLOAT}};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 4};
    cl_mem in = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &formats[0], &shape, pixels, NULL);
    cl_mem out = clCreateImage(context, 0, &formats[1], &shape, NULL, NULL);
    cl_sampler how = clCreateSampler(context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, NULL);
    cl_kernel kernel = clCreateKernel(built(source, NULL), "shade", NULL);
    need(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in));
    need(clSetKernelArg(kernel, 1, sizeof(cl_sampler), &how));
    need(clSetKernelArg(kernel, 2, sizeof(cl_mem), &out));
    const size_t sizes[] = {8, 4};
    need(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, sizes, NULL, 0, NULL, NULL));
    need(clFinish(queue));
}

/// Five launches that count up, and then two that write what is there already.
static void repeats(void)
{
    cl_program program = built(source, NULL);
    cl_mem out = ramp(0);
    for (int i = 0; i < 7; ++i)
        launch(queue, putter(program, out, i < 5 ? i : 4), N);
    print(out);
}

static void* work(void* program)
{
    cl_command_queue own =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    cl_mem a = ramp(0);
    cl_mem b = ramp(0);
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    need(clSetKernelArg(kernel, 0, sizeof(cl_mem), &a));
    need(clSetKernelArg(kernel, 1, sizeof(cl_mem), &b));
    const float one = 1;
    const size_t count = N;
    cl_event last = NULL;
    need(clEnqueueFillBuffer(own, b, &one, sizeof one, 0, sizeof one, 0, NULL, &last));
    for (int i = 0; i < 50; ++i) {
        cl_event before = last;
        need(clEnqueueNDRangeKernel(own, kernel, 1, NULL, &count, NULL, 1, &before, &last));
    }
    need(clFinish(own));
    return a;
}

static void threads(void)
{
    cl_program program = built(source, NULL);
    pthread_t all[4];
    for (int i = 0; i < 4; ++i)
        pthread_create(&all[i], NULL, work, program);
    for (int i = 0; i < 4; ++i) {
        void* result = NULL;
        pthread_join(all[i], &result);
        print(result);
    }
}

/// The first launch waits for an event that is set only once it has been enqueued.
static void gated(void)
{
    cl_mem out = ramp(0);
    cl_kernel kernel = putter(built(source, NULL), out, 1);
    cl_event gate = clCreateUserEvent(context, NULL);
    const size_t count = N;
    need(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 1, &gate, NULL));
    need(clSetUserEventStatus(gate, CL_COMPLETE));
    launch(queue, kernel, N);
    print(out);
}

/// Makes the file `binary` if there is none, and runs what it holds.
static void binary(void)
{
    static unsigned char bytes[1 << 22];
    unsigned char* start = bytes;
    size_t size = 0;
    FILE* file = fopen("binary", "rb");
    if (file) {
        size = fread(bytes, 1, sizeof bytes, file);
    } else {
        cl_program first = built(source, NULL);
        need(clGetProgramInfo(first, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
        need(clGetProgramInfo(first, CL_PROGRAM_BINARIES, sizeof start, (void*)&start, NULL));
        file = fopen("binary", "wb");
        fwrite(bytes, 1, size, file);
    }
    fclose(file);
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size,
                                                   (const unsigned char**)&start, NULL, NULL);
    need(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    cl_mem out = ramp(0);
    launch(queue, putter(program, out, 9), N);
    print(out);
}

/// Its header is gone by the time of the launch.
static void includes(void)
{
    const char* text = "#include <sub/a.h>\nkernel void put(global int *out, int value)\n"
                       "{ out[get_global_id(0)] = value + A + B + C; }";
    cl_program program = built(text, "-I headers -D C=(1+2)");
    remove("headers/sub/a.h");
    cl_mem out = ramp(0);
    launch(queue, putter(program, out, 1), N);
    print(out);
}

static void linked(void)
{
    const char* texts[] = {"int five(void);", "int five(void) { return 5; }",
                           ("#include \"five.h\"\nkernel void put(global int *out, int value)\n"
                            "{ out[get_global_id(0)] = value * five(); }")};
    const char* name = "five.h";
    cl_program pieces[3];
    for (int i = 0; i < 3; ++i)
        pieces[i] = clCreateProgramWithSource(context, 1, &texts[i], NULL, NULL);
    for (int i = 1; i < 3; ++i)
        need(clCompileProgram(pieces[i], 1, &device, NULL, 1, pieces, &name, NULL, NULL));
    cl_mem out = ramp(0);
    cl_program program = clLinkProgram(context, 1, &device, NULL, 2, pieces + 1, NULL, NULL, NULL);
    launch(queue, putter(program, out, 2), N);
    print(out);
}

static void shared(void)
{
    cl_kernel kernel = putter(built(source, NULL), ramp(0), 1);
    need(clSetKernelArgSVMPointer(kernel, 0, clSVMAlloc(context, 0, N * sizeof(int), 0)));
    launch(queue, kernel, N);
    need(clFinish(queue));
}

static void crash(void)
{
    cl_program program = built(source, NULL);
    cl_mem out = ramp(0);
    launch(queue, putter(program, out, 1), N);
    cl_kernel kernel = clCreateKernel(program, "wild", NULL);
    need(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    launch(queue, kernel, N);
    need(clFinish(queue));
}

static void large(void)
{
    cl_program program = built(source, NULL);
    const size_t count = 1 << 18;
    cl_mem out = clCreateBuffer(context, 0, count * sizeof(int), NULL, NULL);
    for (int i = 1; i <= 3; ++i)
        launch(queue, putter(program, out, i), count);
    print(out);
}

int main(int argc, char** argv)
{
    const struct {
        const char* name;
        void (*play)(void);
    } scenes[] = {{"arguments", arguments}, {"parts", parts},   {"images", images},
                  {"repeats", repeats},     {"threads", threads}, {"gated", gated},
                  {"binary", binary},       {"includes", includes}, {"linked", linked},
                  {"shared", shared},       {"crash", crash},   {"large", large}};
    cl_platform_id platforms[8];
    cl_uint count = 0;
    need(clGetPlatformIDs(8, platforms, &count));
    need(clGetDeviceIDs(platforms[count - 1], CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    for (size_t i = 0; i < sizeof scenes / sizeof scenes[0]; ++i)
        if (argc > 1 && strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].play();
    return argc > 2 ? 5 : 0;
}
