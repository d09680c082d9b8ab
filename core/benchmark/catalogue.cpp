#include <kernelpad/benchmark/catalogue.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>

namespace kernelpad {
namespace {

using enum BenchTest::Headline;

constexpr BenchTest allTests[] = {
    {"fp32", "FP32", "Arithmetic", "GFLOP/s", Best, "", "bench_arithmetic.cl",
     "No kernel does float arithmetic faster than this, and only independent multiply-adds reach "
     "it. If the bars grow with the width, as on a CPU, write your kernel with vector types."},
    {"fp64", "FP64", "Arithmetic", "GFLOP/s", Best, "", "bench_arithmetic.cl",
     "Double precision runs at half the speed of float on CPUs and data-centre GPUs, and at as "
     "little as a sixty-fourth on others. A literal such as 0.5 is a double, so write 0.5f in "
     "float code."},
    {"fp16", "FP16", "Arithmetic", "GFLOP/s", Best, "", "bench_arithmetic.cl",
     "Half precision can be twice as fast as float, but often only as half2 or wider. Any device "
     "can store halves with vload_half and vstore_half, which halves the bytes moved."},
    {"int8", "INT8", "Arithmetic", "GOP/s", Best, "", "bench_arithmetic.cl",
     "Most devices have no multiply-add of single bytes, and widen them first. So bytes save "
     "memory and its bandwidth, but gain speed in arithmetic only as dot products."},
    {"int16", "INT16", "Arithmetic", "GOP/s", Best, "", "bench_arithmetic.cl",
     "A CPU fits twice as many shorts as ints into a vector, and some GPUs work on them in pairs. "
     "If these bars are no longer than those of INT32, compute in int and only store shorts."},
    {"int32", "INT32", "Arithmetic", "GOP/s", Best, "", "bench_arithmetic.cl",
     "These are 32-bit multiply-adds, the stuff of index calculations and hashes. If they are much "
     "slower than float, step an index by adding, and keep division out of inner loops."},
    {"int64", "INT64", "Arithmetic", "GOP/s", Best, "", "bench_arithmetic.cl",
     "A GPU makes a 64-bit multiplication out of several of 32 bits. As size_t has 64 bits, keep "
     "an index in a uint wherever the array is small enough."},
    {"dot", "Integer dot product", "Arithmetic", "GOP/s", Best, "", "bench_dot.cl",
     "Four pairs of bytes are multiplied and added to a sum, which counts as eight operations. If "
     "a bar beats the written-out form, the device has an instruction for it that you must ask "
     "for."},
    {"read", "Global read", "Memory", "GB/s", Best, "", "bench_memory.cl",
     "Most kernels wait for memory, so this is the ceiling that matters most. Divide the bytes "
     "that your kernel must read by it, and you have the least time that it can take."},
    {"write", "Global write", "Memory", "GB/s", Best, "", "bench_memory.cl",
     "Writes are fastest when they fill whole cache lines. On a GPU let neighbouring work-items "
     "write neighbouring addresses, and on a CPU give each one a long run of wide vectors."},
    {"copy", "Global copy", "Memory", "GB/s", Best, "", "bench_memory.cl",
     "This counts the bytes read and the bytes written, and is the ceiling of any kernel that "
     "works element by element. Once there, you gain only by moving less: join kernels, or use "
     "smaller types."},
    {"working-set", "Working set", "Memory", "GB/s", Best, "Bytes read over and over",
     "bench_memory.cl",
     "Each step down is a cache that the data has outgrown, and the last level is the memory "
     "itself. Work in tiles that fit a high step, and don't trust a timing of data smaller than "
     "your real data."},
    {"stride", "Strided read", "Memory", "GB/s", Last, "Stride, in 4-byte elements",
     "bench_memory.cl",
     "Memory comes in whole lines, so a read that skips elements pays for those that it skips. "
     "Walk along rows and not down columns, and prefer a struct of arrays to an array of structs."},
    {"local", "Local memory", "Memory", "GB/s", Best, "", "bench_local.cl",
     "A GPU's local memory is many times faster than global memory, unless neighbouring "
     "work-items hit the same bank, which a column of padding cures. On a CPU it is ordinary "
     "cached memory, and copying to it gains nothing."},
    {"image", "Image read", "Memory", "GB/s", Best, "", "bench_image.cl",
     "A GPU reads an image through its texture units, at a fixed rate of pixels, so wide pixels "
     "move the most bytes. A CPU imitates those units in software, and is far faster with a "
     "buffer."},
    {"upload", "Upload", "Transfers", "GB/s", Last, "Bytes in one transfer", "",
     "Every transfer has a fixed cost, so send one large array and not many small ones. A card "
     "reaches the full speed of its bus only from pinned memory."},
    {"download", "Download", "Transfers", "GB/s", Last, "Bytes in one transfer", "",
     "Reading a result back can take longer than computing it. Keep data on the device from one "
     "kernel to the next, and read back only what the host needs."},
    {"atomics", "Atomics", "Overheads", "GOP/s", First, "", "bench_atomics.cl",
     "Atomic additions to one counter take turns, however many work-items there are. Add up in "
     "private or local memory first, and touch the global counter once for each work-group."},
    {"launch", "Launch latency", "Overheads", "µs", First, "", "bench_launch.cl",
     "This is the cost of a kernel that does next to nothing, so here shorter is better. Give "
     "each launch far more work than this, and queue many before you wait."},
    {operationsTest, "Built-in operations", "Operations", "GB/s", None, "", "",
     "Each bar is an operation's rate over that of the driver's own copy, timed in turns with it, "
     "and the line is 100 %. On a GPU that copy is near the memory's limit, so no kernel of yours "
     "will be much faster; a CPU's driver may copy on one core, and be easy to beat."},
};

} // namespace

std::span<const BenchTest> benchTests()
{
    return allTests;
}

const BenchTest& benchTest(std::string_view name)
{
    std::vector<std::string> names;
    for (const BenchTest& test : allTests) {
        if (test.name == name)
            return test;
        names.emplace_back(test.name);
    }
    throw usageError("The benchmark has no test '{}'.{} Its tests are {}.", name,
                     didYouMean(name, names), joinWords(names));
}

std::vector<std::string> deviceTestNames()
{
    std::vector<std::string> names;
    for (const BenchTest& test : allTests)
        if (test.name != operationsTest)
            names.emplace_back(test.name);
    return names;
}

std::vector<std::string> headlineTestNames()
{
    return {"fp32", "fp64", "read", "upload", "launch"};
}

} // namespace kernelpad
