#include "simulator.h"

#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/runner/examples.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

constexpr auto helpers = "typedef struct { char tag; float mass; float3 place; } Body; "
                         "float twice(float x) { return 2 * x; } "
                         "float half_done(int l) { if (l < 4) return 1; } "
                         "float massOf(Body b) { return b.mass; } "
                         "Body weigh(float m) { Body b; b.mass = m; return b; } "
                         "void put(__global float *p, int at) { p[at] = at; } "
                         "void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); } "
                         "__constant float table[3] = {1, 2, 3};";

void row(const char* name, const QByteArray& body, const char* expected = "")
{
    QTest::newRow(name) << QByteArray(body).replace("WAIT", "barrier(CLK_LOCAL_MEM_FENCE)")
                        << QByteArray(expected);
}

void addColumns()
{
    QTest::addColumn<QByteArray>("body");
    QTest::addColumn<QByteArray>("expected");
}

void addRaces()
{
    row("missing barrier", "t[l] = a[i];\nout[i] = t[7 - l];",
        "race: Work-item 4 writes t[4] on line 4 while work-item 3 reads it on line 5, with no "
        "barrier between.");
    row("missing second barrier", "t[l] = a[i]; WAIT;\nout[i] = t[7 - l];\nt[l] = 0;",
        "race: Work-item 3 writes t[3] on line 6 while work-item 4 reads it on line 5, with no "
        "barrier between.");
    row("wrong fence", "out[i] = a[i]; WAIT;\na[i] = out[i ^ 1];",
        "race: Work-item 1 writes out[1] on line 4 while work-item 0 reads it on line 5, and the "
        "barrier between lacks CLK_GLOBAL_MEM_FENCE.");
    row("between groups", "out[i] = a[i]; barrier(CLK_GLOBAL_MEM_FENCE);\na[i] = out[i % 8];",
        "race: Work-item 0 writes out[0] on line 4 while work-item 8 reads it on line 5. They are "
        "in different work-groups, so no barrier can help.");
    row("counter", "k[0] += 1;",
        "race: Work-item 0 writes k[0] on line 4 while work-item 8 reads it on the same line. They "
        "are in different work-groups, so no barrier can help.");
    row("two writes", "t[0] = l;",
        "race: Work-item 0 writes t[0] on line 4 while work-item 1 also writes it on the same "
        "line, with no barrier between.");
    row("reading a sum too early", "atomic_inc(&k[i / 8]);\nout[i] = k[i / 8];",
        "race: Work-item 1 atomically updates k[0] on line 4 while work-item 0 reads it on line 5, "
        "with no barrier between.");
    row("declared tile",
        "__local float tile[2][4];\ntile[l / 4][l % 4] = 1;\nout[i] = l == 0 ? tile[1][2] : 0;",
        "race: Work-item 6 writes tile[1][2] on line 5 while work-item 0 reads it on line 6, with "
        "no barrier between.");
    row("in a function", "if (i == 0) put(out, 0); else if (i == 8) out[0] = 1;",
        "race: Work-item 0 writes out[0] on line 1 while work-item 8 also writes it on line 4");
}

void addBadAccessesAndBarriers()
{
    row("write beyond the guards", "out[i * 1000000] = 0;",
        "bounds: Work-item 1 writes out[1000000] on line 4");
    row("read beyond the guards", "out[i] = a[i * -1000000];",
        "bounds: Work-item 1 reads a[-1000000] on line 4");
    row("global id in local memory", "t[i] = 0;",
        "bounds: Work-item 8 writes t[8] on line 4, but t has 8 elements.");
    row("private", "float p[4] = {0}; p[l] = 1;",
        "bounds: Work-item 4 writes p[4] on line 4, but p has 4 elements.");
    row("constant", "out[i] = table[l];",
        "bounds: Work-item 3 reads table[3] on line 4, but table has 3 elements.");
    row("inner dimension", "__local float tile[4][4]; tile[0][l] = 0;",
        "bounds: Work-item 4 writes tile at the index 4 on line 4, in a dimension of length "
        "4.");
    row("early return", "if (i >= 30) return;\nWAIT;",
        "barrier: Only 6 of the 8 work-items of work-group 3 reach the barrier on line 5: "
        "work-item 24 waits there while work-item 30 ends without it.");
    row("two barriers", "if (l < 2) WAIT;\nelse WAIT;",
        "barrier: Only 2 of the 8 work-items of work-group 0 reach the barrier on line 4: "
        "work-item 0 waits there while work-item 2 waits at another on line 5.");
}

void addCorrectKernels()
{
    row("barrier", "t[l] = a[i]; WAIT; out[i] = t[7 - l];");
    row("barrier in a function", "t[l] = a[i]; meet(); out[i] = t[7 - l]; meet(); t[l] = 0;");
    row("uneven loops beside a barrier",
        "for (int k = 0; k < 3; ++k) { for (int j = 0; j < l; ++j) out[i] = j; WAIT; }");
    row("uneven loops that share a start",
        "int p = 0, j = 0; do { do ++j; while (j < l); WAIT; } while (++p < 3);"
        "while (1) { while (1) if (--j < l / 2) break; meet(); if (--p == 0) break; }");
    row("global fence", "out[i] = a[i]; barrier(CLK_GLOBAL_MEM_FENCE); a[i] = out[i ^ 1];");
    row("tree", "t[l] = a[i]; for (int s = 4; s > 0; s /= 2) { WAIT; if (l < s) t[l] += t[l + s]; }"
                "if (l == 0) out[i / 8] = t[0];");
    row("atomics", "atomic_add(&k[0], i); atomic_max(&k[1], i);");
    row("neighbouring bytes", "((__global uchar *)k)[i] = i;");
    row("vectors",
        "float2 p = (float2)(a[i], 1); float4 v = (float4)(p, p); out[i] = dot(v, v.wzyx);");
    row("whole group returns", "if (i >= 16) return; WAIT;");
}

} // namespace

class FindingsTest : public QObject {
    Q_OBJECT

    Simulator simulator_;

private slots:
    void faultsAreToldInTheUsersTerms_data()
    {
        addColumns();
        addRaces();
        addBadAccessesAndBarriers();
        row("past the end", "out[i + 1] = 0;",
            "bounds: Work-item 31 writes out[32] on line 4, but out has 32 elements.");
        row("before the start", "out[i] = a[i - 1];",
            "bounds: Work-item 0 reads a[-1] on line 4, before the start of a.");
        row("vload", "out[i] = vload4(i / 3, a).x;",
            "bounds: Work-item 24 reads a[32] to a[35] on line 4");
        row("atomic", "atomic_inc(k + 2 * i);",
            "bounds: Work-item 16 atomically updates k[32] on line 4");
        row("far away", "a[i + 1000000000000L] = 0;",
            "bounds: Work-item 0 writes a[1000000000000] on line 4");
        row("private, unsigned", "float p[8]; p[l - 1u] = 1;",
            "bounds: Work-item 0 writes p[4294967295] on line 4");
        row("null", "__global float *p = 0; out[i] = *p;",
            "bounds: Work-item 0 reads memory that belongs to no array on line 4.");
        row("misaligned", "out[i] = length(*(__global float4 *)(a + 1));",
            "bounds: Work-item 0 reads a[1] to a[4] on line 4, at an address that is not aligned");
        row("one barrier in two passes", "for (int k = 0; k < 2; ++k)\nif (l % 2 == k) WAIT;",
            "barrier: Only 4 of the 8 work-items of work-group 0 reach the barrier on line 5: "
            "work-item 0 waits there while work-item 1 comes to it in another pass of the loop.");
        row("one call in two passes",
            "int p = 0;\n"
            "do { for (int j = 0; j < 2; ++j) if (l % 2 == p) meet(); } while (++p < 2);",
            "barrier: Only 4 of the 8 work-items of work-group 0 reach the barrier on line 1: "
            "work-item 0 waits there while work-item 1 comes to it in another pass");
        row("two calls of one barrier", "if (l < 2) meet();\nelse meet();",
            "barrier: Only 2 of the 8 work-items of work-group 0 reach the barrier on line 1: "
            "work-item 0 waits there while work-item 2 comes to that line by another way.");
        row("copy never awaited", "async_work_group_copy(t, a, 8, 0);",
            "barrier: The work-items of work-group 0 don't all start and await");
        row("sum without a start", "float sum;\nsum += a[i];\nout[i] = twice(sum);",
            "uninitialised: Work-item 0 reads sum on line 5 before anything has written it, and "
            "the value ends up in out[0] on line 6.");
        row("adding to an output", "out[i] += a[i];",
            "uninitialised: Work-item 0 reads out[0] on line 4 before anything has written it, and "
            "the value ends up in out[0].");
        row("local gap", "if (l < 6) t[l] = 1; WAIT;\nif (t[l] > 0) out[i] = 1;",
            "uninitialised: Work-item 6 reads t[6] on line 5 before anything has written it, and "
            "the value decides a branch.");
        row("local counter", "__local int n;\natomic_inc(&n); WAIT;\nk[i] = n;",
            "uninitialised: Work-item 0 reads n on line 5 before anything has written it, and the "
            "value ends up in k[0] on line 6.");
        row("index", "int j;\nout[j] = i;",
            "uninitialised: Work-item 0 reads j on line 5 before anything has written it, and the "
            "value is used as an index.");
        row("component", "float4 v; v.xy = (float2)(1, 2); out[i] = (2 * v).z;",
            "uninitialised: Work-item 0 reads v on line 4");
        row("selected", "float2 v; v.x = 1; out[i] = select(v, v.yx, (int2)(0, -(l == 3))).y;",
            "uninitialised: Work-item 0 reads v on line 4");
        row("field", "Body b; b.tag = 1; out[i] = massOf(b);",
            "uninitialised: Work-item 0 reads b.mass on line 1");
        row("copy without a barrier",
            "t[l] = 1;\nevent_t e = async_work_group_copy(out + i - l, t, 8, 0); "
            "wait_group_events(1, &e);",
            "race: Work-item 7 writes t[7] on line 4");
        row("no return", "out[i] = half_done(l);",
            "uninitialised: Work-item 4 leaves a function on line 1 without a return, and the "
            "result ends up in out[4] on line 4.");
        row("one cause in two arrays", "a[i + 1] = k[i + 1];", "bounds: Work-item 31 writes a[32]");
        row("one cause on three lines", "t[l] = a[i];\nout[i] = t[7 - l];\na[i] = t[l ^ 1];",
            "race: ");
        row("passes of a loop",
            "for (int p = 0; p < 2; ++p) { t[l] = p;\nWAIT;\nout[i] = t[7 - l]; }",
            "race: Work-item 3 writes t[3] on line 4 while work-item 4 reads it on line 6. The two "
            "are in different passes of the loop");
        row("component beyond a vector", "float4 v = 1; out[i] = v[l];",
            "bounds: Work-item 4 takes component 4 of a vector on line 4, which has 4.");
        row("pointer made of a number", "*(__global int *)(0x7ffc12345678 + 4 * i) = 1;",
            "bounds: Work-item 0 writes memory that belongs to no array");
        row("beyond all addresses", "a[(1L << 46) + i] = 0;",
            "bounds: Work-item 0 writes a[70368744177664]");
        row("struct past the end", "Body b = {0}; ((__global Body *)out)[i] = b;",
            "bounds: Work-item 4 writes out[32] to out[39]");
        row("division by zero", "int q = 7 / k[i];\nout[i] = t[q] = 0;",
            "arithmetic: Work-item 0 makes an integer division by zero on line 4, and the result "
            "is used as an index on line 5.");
        row("remainder in one lane", "k[i] = ((int2)(7) % (int2)(1, l)).y;",
            "arithmetic: Work-item 0 makes an integer division by zero");
        row("overflow", "int j = i * 1000000000;\nout[j / 1000000000] = 1;",
            "arithmetic: Work-item 3 computes 3 * 1000000000 on line 4, which overflows the type "
            "int.");
        row("the one quotient that overflows", "k[i] = INT_MIN / (k[i] - 1);",
            "arithmetic: Work-item 0 computes -2147483648 / -1");
        row("first NaN", "float r = sqrt(a[i] * 0 - 4);\nout[i] = r * 2 + 0 / (a[i] * 0);",
            "note: Work-item 0 makes the first NaN on line 4, from sqrt(-4).");
        row("NaN from an infinity", "out[i] = k[i] * rsqrt((float)k[i]);",
            "note: Work-item 0 makes the first NaN on line 4, from 0 * inf.");
        row("needless double", "out[i] = a[i] * 0.1;",
            "note: The code on line 4 computes in double");
        row("update in two atomics", "int old = atomic_add(k, 0);\natomic_xchg(k, old + 1);",
            "race: Work-item 0 reads k[0] on line 4 and stores a new value with an atomic function "
            "on line 5. Work-item 1 can change it");
        row("compare and swap, once",
            "if (l == 0) { int old = k[0]; atomic_cmpxchg(k, old, old + 1); }",
            "race: Work-item 0 reads k[0] on line 4 and stores a new value with an atomic function "
            "on the same line. Work-item 8");
        row("maximum in two atomics", "if (i > atomic_or(k, 0)) atomic_xchg(k, i);",
            "race: Work-item 1 reads k[0]");
        row("fence that reaches one group",
            "if (i == 0) { out[0] = 1; mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_inc(k); }\n"
            "if (i == 8 && atomic_or(k, 0)) a[0] = out[0];",
            "race: Work-item 0 writes out[0]");
        row("same value", "k[0] = 1;",
            "note: Work-item 0 writes k[0] on line 4 while work-item 1 also writes it on the same "
            "line, with the same value.");
        row("guess for an exchange",
            "int old;\ndo old = k[0];\nwhile (atomic_cmpxchg(k, old, old + 2) != old);", "note: ");
    }

    void faultsAreToldInTheUsersTerms()
    {
        QFETCH(const QByteArray, body);
        QFETCH(const QByteArray, expected);
        const std::string said = simulator_.check(smallKernel(body.toStdString(), helpers));
        QCOMPARE(said.substr(0, static_cast<std::size_t>(expected.size())), expected.toStdString());

        QVERIFY2(std::ranges::count(said, '\n') == 1, said.c_str());
        QCOMPARE(simulator_.gaps(), "");
    }

    void correctKernelsGiveNoFinding_data()
    {
        addColumns();
        addCorrectKernels();
        row("unwritten but unused",
            "if (l < 6) t[l] = 1; WAIT; float x = 2 * t[l]; if (l < 6) out[i] = x;");
        row("part of a vector",
            "float4 v; v.x = 1; v.zw = (float2)(2, 3); out[i] = v.x + (v * v).w;");
        row("not selected",
            "float x; if (l < 4) x = 1; float2 v; v.x = 1;"
            "out[i] = select(0.0f, x, l < 4) + length(select(v, v.yx, (int2)(1, -1)));");
        row("float3", "if (i < 8) { __global float3 *p = (__global float3 *)out; p[i].x = 1; "
                      "p[i].yz = (float2)(2, 3); a[i] = length(p[i]); }");
        row("components of one vector", "__global float2 *p = (__global float2 *)a; if (i % 2) p[i "
                                        "/ 2].y = 1; else out[i] = p[i / 2].x;");
        row("padding",
            "__local Body all[8]; Body b; b.tag = 1; b.mass = 2; b.place = 0; all[l] = b; WAIT;"
            "if (i < 4) ((__global Body *)out)[i] = all[7 - l];");
        row("results through pointers", "float c, whole; float s = sincos(a[i], &c); out[i] = s + "
                                        "c + fract(s, &whole) + whole;");
        row("initialisers",
            "float p[3] = {1, 2, 3}, z[9] = {0}; out[i] = p[i % 3] + z[l] + table[2];");
        row("rows through a pointer",
            "__local float tile[2][4]; (&tile[0][0])[l] = 1; WAIT; out[i] = tile[1][3];");
        row("asynchronous copy", "event_t e = async_work_group_copy(t, a + i - l, 8, 0); "
                                 "wait_group_events(1, &e); out[i] = t[7 - l];");
        row("copy in and out",
            "event_t e = async_work_group_copy(t, a + i - l, 8, 0); wait_group_events(1, &e); t[l] "
            "*= 2; WAIT; e = async_work_group_copy(a + i - l, t, 8, 0); wait_group_events(1, &e); "
            "out[i] = a[i ^ 1];");
        row("a word that is written in part", "int p[1]; *(char *)p = 1; k[i] = p[0] & 255;");
        row("exchange", "atomic_xchg((__global int *)out, i);");
        row("unused quotient", "k[i] = select(0, 7 / (l & 1), l & 1);");
        row("unsigned and vector wrapping", "k[i] = i * 4000000000u + ((int2)(INT_MAX) + i).x;");
        row("a hash of the id", "uint h = get_global_id(0) * 2654435761u; k[i] = h >> 1;");
        row("chosen doubles",
            "double x = a[i]; out[i] = x * 0.1 + (float)((double)a[i] * a[i]) * 0.1f;");
        row("a NaN that is asked for", "out[i] = NAN + nan(0u) * a[i];");
        row("masked away", "int2 v; v.x = 1; k[i] = ((int2)(-1, 0) ? v : v.yx).y;");
        row("a struct that is returned in part", "Body b = weigh(2); out[i] = b.mass;");
        row("a claim by compare and swap",
            "if (atomic_or(k, 0) == 0) atomic_cmpxchg(k, 0, i + 1);");
        row("an update of one's own element", "atomic_xchg(k + i, atomic_add(k + i, 0) + 1);");
        row("one work-item waits for a later one",
            "if (l == 7) atomic_inc(k + i / 8); else while (!atomic_or(k + i / 8, 0)) {}");
        row("printf", "printf(\"%d %s\\n\", i, \"text\");");
    }

    void correctKernelsGiveNoFinding()
    {
        QFETCH(const QByteArray, body);
        QCOMPARE(simulator_.check(smallKernel(body.toStdString(), helpers)), "");
        QCOMPARE(describeVerdict(simulator_.report), "No findings");
    }

    void laterFeaturesAreJudgedFromBothSides_data()
    {
        addColumns();
        const QByteArray flag = "global atomic_int *flag = (global atomic_int *)k;";
        const QByteArray handOver =
            flag + "if (i == 0) { out[0] = 1; atomic_store_explicit(flag, 1, ORDER); }\n"
                   "if (i > 0) { while (!atomic_load(flag)) {} a[i] = out[0]; }";
        row("release", QByteArray(handOver).replace("ORDER", "memory_order_release"));
        row("no release", QByteArray(handOver).replace("ORDER", "memory_order_relaxed"),
            "race: Work-item 0 writes out[0]");
        row("release to one group",
            QByteArray(handOver).replace("ORDER", "memory_order_release, memory_scope_work_group"),
            "race: Work-item 0 writes out[0]");
        row("lock", flag + "while (atomic_exchange(flag, 1)) {} k[1] += i; atomic_store(flag, 0);");
        row("write after the unlock",
            flag +
                "while (atomic_exchange(flag, 1)) {} atomic_store(flag, 0); if (i < 8) k[1] += i;",
            "race: ");
        row("load and store",
            flag + "atomic_store_explicit(flag, atomic_load(flag) + 1, memory_order_relaxed);",
            "race: Work-item 0 reads k[0]");
        row("load and store in the default order",
            flag + "atomic_store(flag, atomic_load(flag) + 1);", "race: Work-item 0 reads k[0]");
        row("load and store under a lock",
            flag + "while (atomic_exchange(flag, 1)) {} atomic_store(flag + 1, atomic_load(flag + "
                   "1) + 1); atomic_store(flag, 0);");
        row("ticket lock",
            flag + "int my = atomic_fetch_add(flag + 1, 1), now; while ((now = atomic_load(flag)) "
                   "!= my) {} k[2] += i; atomic_store(flag, now + 1);");
        row("a count is no barrier",
            flag + "t[l] = 1; atomic_fetch_add(flag, 1); out[i] = t[l ? l - 1 : 0];", "race: ");
        row("two locks",
            flag + "while (atomic_exchange(flag + l % 2, 1)) {} k[2] += i; atomic_store(flag + l % "
                   "2, 0);",
            "race: ");
        row("a chain of work-groups",
            flag + "int g = i / 8; if (l == 0) { while (g && !atomic_load(flag + g - 1)) {} out[g] "
                   "= g ? out[g - 1] + 1 : 1; atomic_store(flag + g, 1); }");
        row("a wait that counts",
            flag + "if (l == 7) atomic_store(flag + i / 8, 1); while (!atomic_load(flag + i / 8)) "
                   "atomic_fetch_add(flag + 9, 1);");
        row("a hand-over to a sub-group",
            flag + "int last = 0; if (l == 0) { a[i / 8] = 5; last = atomic_fetch_add(flag, 1) == "
                   "3; } last = sub_group_broadcast(last, 0); "
                   "sub_group_barrier(CLK_GLOBAL_MEM_FENCE); out[i] = last ? a[l % 4] : 1;");
        row("half to float", "\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nout[i] = "
                             "convert_float4((half4)(a[i])).y + convert_double((half)1);");
        row("sub-group barrier",
            "t[l] = 1; sub_group_barrier(CLK_LOCAL_MEM_FENCE); out[i] = t[7 - l];");
        row("a collective is no barrier", "t[l] = 1; sub_group_any(1);\nout[i] = t[7 - l];",
            "race: ");
        row("shuffle in a branch", "float x = 0; if (l < 4) x = sub_group_shuffle_xor(a[i], 1); "
                                   "out[i] = sub_group_reduce_add(x);");
        row("reduction in a branch", "if (l < 4) out[i] = sub_group_reduce_add(a[i]);",
            "barrier: Only 4 of the 8 work-items of sub-group 0 of work-group 0 reach the "
            "sub-group function on line 4");
        row("unwritten value in a reduction",
            "float x; if (l > 0) x = 1; out[i] = work_group_reduce_max(x);",
            "uninitialised: Work-item 0 reads x");
        row("generic pointer", "float *p = l < 8 ? (float *)t : (float *)a; p[i] = 1;",
            "bounds: Work-item 8 writes t[8]");
        row("program-scope variable", "static global int total; total += i;",
            "race: Work-item 0 writes total");
    }

    void laterFeaturesAreJudgedFromBothSides()
    {
        QFETCH(const QByteArray, body);
        QFETCH(const QByteArray, expected);
        SimulationRequest request = smallKernel(body.toStdString());
        request.run.notebook.program.options = "-cl-std=CL3.0";
        const std::string said = simulator_.check(request);
        QCOMPARE(expected.isEmpty() ? said
                                    : said.substr(0, static_cast<std::size_t>(expected.size())),
                 expected.toStdString());
        QCOMPARE(simulator_.gaps(), "");
    }

    void aSubGroupBarrierOrdersNoOtherSubGroup()
    {
        VERIFY_CONTAINS(
            simulator_.check(
                requestOf("kernel void f(global int *a) { local int t[64]; int l = "
                          "get_local_id(0); t[l] = l;\n"
                          "sub_group_barrier(CLK_LOCAL_MEM_FENCE); a[l] = t[l ^ 32]; }",
                          "arrays.a = { dtype = 'int32', shape = [64] }\nsteps = [{ kernel = 'f', "
                          "global = [64], local = [64] }]")),
            "race: Work-item 32 writes t[32] on line 1 while work-item 0 reads it on line 2");
    }

    void aPixelOutsideTheImageIsAFaultUnlessTheSamplerClamps()
    {
        const auto check = [this](const std::string& address) {
            return simulator_.check(
                requestOf("constant sampler_t s = CLK_FILTER_NEAREST | CLK_ADDRESS_" + address +
                              ";\n"
                              "kernel void f(read_only image2d_t a, global float *b) { *b = "
                              "read_imagef(a, s, (int2)(3, 0)).x; }",
                          "arrays.a = { shape = [2, 3, 4], init = 'i' }\narrays.b.shape = "
                          "[1]\nsteps = [{ kernel = 'f', global = [1] }]"));
        };
        QCOMPARE(check("CLAMP"), "");
        QCOMPARE(
            check("NONE"),
            "bounds: Work-item 0 reads a at the index 3 on line 2, in a dimension of length 3.\n");
    }

    void faultsOnOneLineAreCountedAsOneFinding()
    {
        simulator_.check(smallKernel("out[i + 5] = 0;\nk[i + 1] = 0;"));
        const std::vector<Finding>& findings = simulator_.report.findings;
        QCOMPARE(findings.size(), 2);
        QCOMPARE(findings[0].count, 5);
        QCOMPARE(findings[0].array, "out");
        QCOMPARE(findings[1].place, (SourceLine{"source", 5}));
    }

    void theTwoEndsOfAnArrayAreFaultsOfTheirOwn()
    {
        QCOMPARE(simulator_.check(smallKernel("out[i] = a[i + 3] + a[i - 1];")),
                 "bounds: Work-item 0 reads a[-1] on line 4, before the start of a.\n"
                 "bounds: Work-item 29 reads a[32] on line 4, but a has 32 elements.\n");
        QCOMPARE(simulator_.report.findings.at(0).count, 1);
        QCOMPARE(simulator_.report.findings.at(1).count, 3);
    }

    void linesAreThoseOfTheUsersFilesAndHeaders()
    {
        simulator_.folder.put("lib/put.h",
                              "// a helper\nvoid put(__local float *t, int l) { t[l] = VALUE; }\n");
        SimulationRequest request =
            smallKernel("put(t, l);\nout[i] = t[7 - l];", "#include \"lib/put.h\"\n");
        simulator_.folder.put("main.cl", std::exchange(request.run.notebook.program.source, {}));
        request.run.notebook.program.files = {"main.cl"};
        request.run.notebook.program.defines = {{"VALUE", "1"}};
        VERIFY_CONTAINS(simulator_.check(request),
                        "on line 2 of lib/put.h while work-item 3 reads it on line 6 of main.cl");
        QCOMPARE(simulator_.report.findings.at(0).other, (SourceLine{"main.cl", 6}));
    }

    void oneArrayUnderTwoNamesRacesWithItself()
    {
        SimulationRequest request = smallKernel("out[i] = a[i ^ 1];");
        putSetting(request.run.notebook.steps[0].args, {.key = "out", .text = "a"});
        VERIFY_CONTAINS(simulator_.check(request),
                        "Work-item 0 writes out[0] on line 4 while work-item 1 reads it as a[0]");
    }

    void idsHaveAllDimensionsAndTheOffset()
    {
        VERIFY_CONTAINS(
            simulator_.check(requestOf("__kernel void f(__global int *a) { a[get_global_id(1) * 4 "
                                       "+ get_global_id(0)] = 1; }",
                                       R"(arrays.a = { dtype = "int32", shape = [4, 4] }
                                          steps = [{ kernel = "f", global = [4, 4], offset = [0, 1] }])")),
            "Work-item (0, 4) writes a[16]");
    }

    void aStepWithoutALocalSizeStillShowsAMissingBarrier()
    {
        SimulationRequest request = smallKernel("__local float s[64]; s[l] = 1;\nout[i] = s[0];");
        request.run.notebook.steps[0].as<KernelStep>()->local.clear();
        VERIFY_CONTAINS(simulator_.check(request), "with no barrier between");
        QCOMPARE(describeCoverage(simulator_.report.steps.at(0)),
                 "f: 1 work-group of 32 (the check's choice)");
    }

    void theExamplesGiveNoFinding_data()
    {
        QTest::addColumn<QString>("name");
        for (const std::string& name : exampleNames())
            QTest::newRow(name.c_str()) << QString::fromStdString(name);
    }

    void theExamplesGiveNoFinding()
    {
        simulator_.check({.run = {.notebook = loadExample(QTest::currentDataTag()).notebook},
                          .budget = 500'000});
        for (const Finding& finding : simulator_.report.findings)
            QFAIL(finding.message.c_str());
        for (const Problem& error : simulator_.report.errors)
            QFAIL(error.message.c_str());
    }

    void theCourseKernelsGiveNoFinding()
    {
        const Notebook sources = notebookForSources({projectFile("tests/data/kernels/course.cl")});
        Worker worker;
        worker.run({.depth = RunRequest::Depth::Build, .notebook = sources});
        const BuildResult build = worker.outcome.report.build.value();
        QVERIFY(build.kernels.size() > 10);
        for (const KernelSignature& kernel : build.kernels) {
            SimulationRequest request{.run = {.notebook = sources}, .budget = 300'000};
            addGuessedStep(request.run.notebook, kernel, programText(build));
            QCOMPARE(kernel.name + simulator_.check(request), kernel.name);
            QVERIFY2(simulator_.report.steps.at(0).counts.total().accesses > 0,
                     kernel.name.c_str());
        }
    }
};

KERNELPAD_TEST(FindingsTest)
#include "findings_test.moc"
