#include "simulator.h"

#include <kernelpad/trace/trace_index.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

SimulationRequest traced(SimulationRequest request, TraceRequest trace = {})
{
    request.trace = std::move(trace);
    return request;
}

SimulationRequest transposing(const std::string& body)
{
    return requestOf("__kernel void f(__global const float *in, __global float *out) {\n"
                     "int x = get_global_id(0), y = get_global_id(1), u = get_local_id(0), v = "
                     "get_local_id(1);\n" +
                         body + "}",
                     R"(arrays.in = { dtype = "float32", shape = [64, 64], init = "i" }
                        arrays.out = { dtype = "float32", shape = [64, 64] }
                        steps = [{ kernel = "f", global = [64, 64], local = [32, 32] }])");
}

SimulationRequest tiled(int width)
{
    return transposing(fmt::format("__local float tile[32][{}];\n"
                                   "tile[v][u] = in[y * 64 + x];\n"
                                   "barrier(CLK_LOCAL_MEM_FENCE);\n"
                                   "out[(x - u + v) * 64 + y - v + u] = tile[u][v];\n",
                                   width));
}

std::string tell(const Trace& trace, std::span<const Access> accesses)
{
    std::string text;
    for (const Access& access : accesses)
        text += fmt::format("{} {} {} = {}, line {}, phase {}\n", access.item,
                            "rwa"[static_cast<int>(access.kind)], trace.describeTarget(access),
                            trace.describeValue(access), trace.lines.at(access.line).line,
                            access.phase);
    return text;
}

std::string tell(const LaunchCounts& counts)
{
    std::string text;
    for (const LineCounts& line : counts.lines)
        text +=
            fmt::format("{} {} x{}: {}; {}\n", line.place.line, line.array,
                        counts.perItem(line.counts), describeNeighbours(line), describeCost(line));
    return text;
}

} // namespace

class TraceTest : public QObject {
    Q_OBJECT

    Simulator simulator_;

    const Trace& trace() const { return simulator_.report.trace.value(); }

private slots:
    void accessesAreFoundByWorkItemElementAndPhase()
    {
        QCOMPARE(simulator_.check(traced(tiled(33))), "");
        const TraceIndex index(trace());
        QCOMPARE(tell(trace(), index.ofItem(2 * 64 + 33)),
                 "161 r in[161] = 161, line 4, phase 0\n"
                 "161 w tile[2][1] = 161, line 4, phase 0\n"
                 "161 r tile[1][2] = 98, line 6, phase 1\n"
                 "161 w out[2177] = 98, line 6, phase 1\n");
        QCOMPARE(tell(trace(), index.ofElement(2, 33 + 2, 1)),
                 "98 w tile[1][2] = 98, line 4, phase 0\n"
                 "161 r tile[1][2] = 98, line 6, phase 1\n");
        QCOMPARE(index.ofPhase(3, 1).size(), 2 * 1024);
        QCOMPARE(trace().phases(), 2);
        QCOMPARE(trace().lines.at(trace().groups.at(3).barriers.at(0)).line, 5);
        QCOMPARE(trace().arrays.at(0).shape, (Shape{64, 64}));
        QCOMPARE(trace().arrays.at(2).shape, (Shape{32, 33}));
        QCOMPARE(trace().arrays.at(2).typeName, "float");
        QVERIFY(trace().limits.empty());

        std::vector<Access> request;
        std::ranges::copy_if(
            trace().accesses(), std::back_inserter(request),
            [&](const Access& access) { return access.request == trace().accesses()[0].request; });
        QCOMPARE(request.size(), 32);
        QCOMPARE(trace().countRequest(request).cost, 4);
    }

    void aNaiveAndATiledTransposeArePlainlyDifferent()
    {
        simulator_.check(transposing("out[x * 64 + y] = in[y * 64 + x];"));
        QCOMPARE(tell(simulator_.report.steps.at(0).counts),
                 "3 in x1: adjacent; coalesced\n"
                 "3 out x1: 64 elements apart; 32 segments per warp, where 4 would do\n");
        simulator_.check(tiled(32));
        QCOMPARE(tell(simulator_.report.steps.at(0).counts),
                 "4 in x1: adjacent; coalesced\n"
                 "4 tile x1: adjacent; no bank conflict\n"
                 "6 out x1: adjacent; coalesced\n"
                 "6 tile x1: 32 elements apart; 32-way bank conflict\n");
        simulator_.check(tiled(33));
        QCOMPARE(simulator_.report.steps.at(0).counts.total().waste(), 1.0);
    }

    void countsTellOneBusyWorkItemFromSharedWork()
    {
        simulator_.check(
            smallKernel("if (l == 0) for (int j = 0; j < 8; ++j) out[i + j] = a[0];\nbarrier(0);"));
        const LaunchCounts& counts = simulator_.report.steps.at(0).counts;
        QCOMPARE(counts.busiest, 16);
        QCOMPARE(counts.perItem(counts.total({.array = "a"})), 1.0);
        QCOMPARE(counts.total({.kind = AccessKind::Write}).requests, 32);
        QCOMPARE(counts.barriers, 4);
    }

    void vectorsStructsAtomicsAndFaultsHaveTheirValues()
    {
        simulator_.check(traced(requestOf(
            "typedef struct { int id; float w[2]; } P; __constant uchar lut[2] = {200, 7};\n"
            "__kernel void f(__global float4 *v, __global int *n) { __local P p[2]; __local uint "
            "u;\n"
            "v[1] = v[0]; v[0].y = lut[0]; p[1].w[1] = 0.5f; p[0] = (P){3, {1, 2}};\n"
            "atomic_add(n, 5); vstore2((int2)(8, 9), 1, n); n[9] = 0; uint x = u; }",
            R"(arrays.v = { dtype = "float32", shape = [2, 4], init = "i" }
               arrays.n = { dtype = "int32", shape = [4], init = "10" }
               steps = [{ kernel = "f", global = [1] }])")));
        QCOMPARE(tell(trace(), trace().accesses()),
                 "0 r v[0] = (0, 1, 2, 3), line 3, phase 0\n"
                 "0 w v[1] = (0, 1, 2, 3), line 3, phase 0\n"
                 "0 r lut[0] = 200, line 3, phase 0\n"
                 "0 w v[0].y = 200, line 3, phase 0\n"
                 "0 w p[1].w[1] = 0.5, line 3, phase 0\n"
                 "0 w p[0] = (id: 3, w: (1, 2)), line 3, phase 0\n"
                 "0 a n[0] = 15, line 4, phase 0\n"
                 "0 w n[2] to n[3] = (8, 9), line 4, phase 0\n"
                 "0 w n[9] = out of bounds, line 4, phase 0\n"
                 "0 r u = uninitialised, line 4, phase 0\n");
        QCOMPARE(trace().arrays.at(0).shape, Shape{2});
        QCOMPARE(TraceIndex(trace()).ofElement(1, 3).size(), 1);
    }

    void anImageIsTracedByPixel()
    {
        QCOMPARE(simulator_.check(traced(
                     requestOf("__kernel void f(read_only image2d_t a, write_only image2d_t b) { "
                               "write_imagef(b, (int2)(0, 1), read_imagef(a, (int2)(2, 0))); }",
                               R"(arrays.a = { dtype = "float32", shape = [2, 3, 4], init = "i" }
                        arrays.b = { dtype = "float32", shape = [2, 3, 4] }
                        steps = [{ kernel = "f", global = [1] }])"))),
                 "");
        QCOMPARE(tell(trace(), trace().accesses()), "0 r a[2] = (8, 9, 10, 11), line 1, phase 0\n"
                                                    "0 w b[3] = (8, 9, 10, 11), line 1, phase 0\n");
    }

    void aLaterPassAndChosenGroupsSeeWhatCameBefore()
    {
        SimulationRequest request = smallKernel("k[i] += i;");
        request.run.notebook.steps = {
            {.kind = LoopStep{.repeat = "5", .steps = request.run.notebook.steps}}};
        QCOMPARE(simulator_.check(traced(request, {.step = {0, 0}, .pass = 3, .groups = {3, 1}})),
                 "");
        QCOMPARE(trace().accesses().size(), 32);
        QCOMPARE(tell(trace(), trace().accesses().first(2)), "8 r k[8] = 24, line 4, phase 0\n"
                                                             "8 w k[8] = 32, line 4, phase 0\n");
        VERIFY_CONTAINS(simulator_.check(traced(request, {.pass = 5})),
                        "There is no launch 6 to trace: the step has 5.");
        VERIFY_CONTAINS(simulator_.check(traced(request, {.groups = {4}})),
                        "There is no work-group 4");
        VERIFY_CONTAINS(simulator_.check(traced(request, {.step = {0}})), "usage: ");

        request.budget = 2000;
        QCOMPARE(simulator_.check(traced(request, {.pass = 4})), "");
        QCOMPARE(trace().describeValue(trace().accesses()[0]), "unknown");
        VERIFY_CONTAINS(trace().limits.back(), "some values are unknown");
    }

    void theCapKeepsWholeGroupsAndSaysSo()
    {
        simulator_.check(traced(tiled(32), {.maxBytes = 512 << 10}));
        QCOMPARE(trace().limits,
                 std::vector<std::string>{
                     "The trace reached its cap of 512 KiB, so it holds 2 work-groups."});
        QCOMPARE(trace().accesses().size(), 2 * 4096);
        simulator_.check(traced(tiled(32), {.maxBytes = 5200}));
        VERIFY_CONTAINS(trace().limits.at(0), "only the first 100 accesses of one work-group");
        QCOMPARE(trace().accesses().size(), 100);
    }
};

KERNELPAD_TEST(TraceTest)
#include "trace_test.moc"
