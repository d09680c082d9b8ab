// Whole kernels on the simulator and on the default device: the language, the built-in functions
// that touch memory or need other work-items, and the examples and lessons.

#include "twins.h"

#include <kernelpad/lessons/grading/submission.h>
#include <kernelpad/protocol/results.h>
#include <kernelpad/runner/examples.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

/// Two work-groups of 80, so that each has a short last sub-group. `in` holds random ints, and `t`
/// is local.
Notebook kernelWith(const QByteArray& before, const QByteArray& body,
                    const std::string& options = {})
{
    Notebook notebook = Worker::notebookOf(
        (before +
         "\nkernel void f(global int *in, global int *out) {\nlocal int t[160]; int i = "
         "get_global_id(0), l = get_local_id(0), x = in[i];\n" +
         body + "\n}")
            .toStdString(),
        R"(arrays.in = { dtype = "int32", shape = [640], init = "random" }
           arrays.out = { dtype = "int32", shape = [640], init = "zeros" }
           steps = [{ kernel = "f", global = [160], local = [80] }])");
    notebook.program.options = options;
    return notebook;
}

void addProgram(const char* name, const QByteArray& before, const QByteArray& body)
{
    QTest::newRow(name) << before << body << QByteArray();
}

/// The reference may lack OpenCL C 3.0, so it gets the same result by plain means.
void addLaterProgram(const std::string& name, const QByteArray& body, const QByteArray& plain,
                     const QByteArray& before = {})
{
    QTest::newRow(name.c_str()) << before << body << plain;
}

void addCollectives()
{
    for (const std::string group : {"work_group", "sub_group"}) {
        const std::string range =
            group == "work_group" ? "int first = i - l, end = first + 80;"
                                  : "int first = i - l % 32, end = min(first + 32, i - l + 80);";
        for (const auto& [combining, least, plain] : {std::tuple("add", "0", "r + v"),
                                                      {"min", "INT_MAX", "min(r, v)"},
                                                      {"max", "INT_MIN", "max(r, v)"}}) {
            std::string body;
            std::string reference = range;
            int slot = 0;
            for (const auto& [kind, last] : {std::pair("reduce", "end"),
                                             {"scan_inclusive", "i + 1"},
                                             {"scan_exclusive", "i"}}) {
                body += fmt::format("out[4 * i + {}] = {}_{}_{}(x - 50);", slot, group, kind,
                                    combining);
                reference += fmt::format("{{ int r = {}; for (int j = first; j < {}; ++j) {{ int v "
                                         "= in[j] - 50; r = {}; }} "
                                         "out[4 * i + {}] = r; }}",
                                         least, last, plain, slot++);
            }
            body += fmt::format(
                "out[4 * i + 3] = {0}_reduce_{1}(x - 50.0f) + {0}_reduce_{1}(x - 50.0) + "
                "{0}_reduce_{1}(x - 50L);",
                group, combining);
            addLaterProgram(group + ' ' + combining, body.c_str(),
                            (reference + "out[4 * i + 3] = 3 * out[4 * i];").c_str());
        }
        addLaterProgram(
            group + " votes",
            fmt::format(
                "out[i] = {0}_broadcast(x, 7) + 1000 * {0}_all(x > 1) + 2000 * {0}_any(x > 97);",
                group)
                .c_str(),
            (range + "int all = 1, any = 0; for (int j = first; j < end; ++j) { all &= in[j] > 1; "
                     "any |= in[j] > 97; }"
                     "out[i] = in[first + 7] + 1000 * all + 2000 * any;")
                .c_str());
    }
    addLaterProgram("shuffles",
                    "int a = sub_group_shuffle(x, 3), b = sub_group_shuffle_xor(x, 5), c = "
                    "sub_group_shuffle_up(x, 2),"
                    "d = sub_group_shuffle_down(x, 1); vstore4((int4)(a, b, l % 32 < 2 ? 0 : c, l "
                    "% 16 == 15 ? 0 : d), i, out);",
                    "vstore4((int4)(in[i - l % 32 + 3], in[i - l + (l ^ 5)], l % 32 < 2 ? 0 : in[i "
                    "- 2], l % 16 == 15 ? 0 : in[i + 1]), i, out);");
    addLaterProgram(
        "sub-group ids",
        "vstore4(convert_int4((uint4)(get_sub_group_id(), get_sub_group_local_id(), "
        "get_sub_group_size(),"
        "get_num_sub_groups() * 100 + get_max_sub_group_size())), get_global_linear_id(), out);",
        "vstore4((int4)(l / 32, l % 32, l < 64 ? 32 : 16, 332), i, out);");
}

} // namespace

class ProgramsTest : public QObject {
    Q_OBJECT

    Twins twins_;
    Course course_ = builtInCourse();

    /// Empty if the two runs have left the same arrays.
    std::string differences(const Notebook& forSimulator, const Notebook& forReference)
    {
        std::string text = twins_.run(forSimulator, forReference);
        for (const ArrayResult& array : twins_.real.outcome.report.arrays)
            if (text.empty())
                text = differenceFrom(
                    array, findNamed(twins_.simulated.outcome.report.arrays, array.name));
        return text;
    }

private slots:
    void kernelsAgree_data()
    {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QByteArray>("plain");
        addProgram(
            "structs and unions",
            "typedef struct { char tag; float3 v; int w[3]; } In; typedef struct { In in; short s; "
            "} Out;"
            "typedef union { int i; uchar b[4]; } U;"
            "inline Out make(int x) { Out o = {{1, (float3)(x, 2, 3), {4, x, 6}}, 7}; return o; }"
            "int spoil(Out o, int *p) { o.in.w[1] += 5; *p = o.s; return o.in.w[1] + o.in.v.x; }",
            "Out a = make(x), b = make(i); U u = {x * 70000}; int s; out[i] = spoil(a, &s) + "
            "a.in.w[1] + s + b.in.w[l % 3] + u.b[l % 4];");
        addProgram("constants that point",
                   "constant int one[2] = {1, 2}, two[2] = {3, 4}; constant int *constant both[2] "
                   "= {one, two + 1};"
                   "constant struct { char c; double d; float4 v; } s[2] = {{1, 2.5, (float4)(1, "
                   "2, 3, 4)}, {3, 4.5, (float4)5}};",
                   "out[i] = *both[l & 1] + s[x & 1].c + 2 * s[x & 1].d + s[l & 1].v.z + "
                   "\"text\"[l & 3];");
        addProgram("jumps", "",
                   "int s = 0, j = x % 7; if (l & 1) goto inside; for (; j < 20; ++j) { s += j; "
                   "inside: switch (j % 4) "
                   "{ case 0: s ^= 5; case 1: continue; default: if (s > 90) goto done; } ++s; } "
                   "done: out[i] = s;");
        addProgram("swizzles", "",
                   "global int4 *p = (global int4 *)out + i; *p = 9; p->xz = (int2)(x, l); int4 v "
                   "= p->wzyx; v.s13 += v.lo;"
                   "v[l & 3] = 1; (*p)[x & 3] = v[(x >> 2) & 3] + (v > 9 ? v : -v).y;");
        addProgram("work-item functions", "",
                   "out[i] = get_work_dim() + 3 * get_num_groups(l % 3) + 7 * get_local_size(x % "
                   "3) + 11 * get_group_id(x % 4) "
                   "+ get_global_size(x % 3) + get_global_offset(0) + get_global_id(1);");
        addProgram("atomics",
                   "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n#pragma OPENCL "
                   "EXTENSION cl_khr_int64_extended_atomics : enable",
                   "t[l] = 0; barrier(CLK_LOCAL_MEM_FENCE); atomic_add(t + x % 8, x); atomic_dec(t "
                   "+ 9); atomic_inc(out); atomic_sub(out + 1, x);"
                   "atomic_min(out + 2, x - 50); atomic_max((global uint *)out + 3, x - 50); "
                   "atomic_or(out + 4, 1 << x % 20);"
                   "atomic_xor(out + 5, x); atomic_and(out + 6, x); atom_add((global long *)out + "
                   "4, (long)x << 30); atom_min((global long *)out + 5, -x);"
                   "for (int old = 0, seen; (seen = atomic_cmpxchg(out + 12, old, old + x)) != "
                   "old;) old = seen;"
                   "out[320 + i] = atomic_xchg(out + 480 + i, x); barrier(CLK_LOCAL_MEM_FENCE); "
                   "out[160 + i] = t[l];");
        addProgram("asynchronous copies", "",
                   "event_t e = async_work_group_strided_copy(t, in + i - l, 80, 3, 0);"
                   "async_work_group_copy((local int2 *)t + 40, (global int2 *)in + 7, 40, e); "
                   "wait_group_events(1, &e);"
                   "t[l] += t[l + 80]; barrier(CLK_LOCAL_MEM_FENCE); prefetch(in, 4);"
                   "e = async_work_group_strided_copy(out + 2 * (i - l), t, 80, 2, 0); "
                   "wait_group_events(1, &e);");
        addProgram("aligned halves", "",
                   "vstorea_half3_rtz((float3)(x, 0.1f, l), i, (global half *)out); out[320 + i] = "
                   "4096 * vloada_half3(i, (global half *)out).y;");
        addLaterProgram(
            "generic pointers",
            "int own = x; t[l] = l; int *p = l % 3 == 0 ? &own : l % 3 == 1 ? (int *)(t + l) : "
            "(int *)(in + i); twice(p);"
            "out[i] = *p + 1000 * (to_private(p) ? 1 : to_local(p) ? 2 : to_global(p) ? 3 : 4);",
            "if (l % 3 == 2) in[i] *= 2; out[i] = 2 * (l % 3 == 1 ? l : x) + 1000 * (l % 3 + 1);",
            "void twice(int *p) { *p *= 2; }");
        addLaterProgram("C11 atomics",
                        "global atomic_int *a = (global atomic_int *)out; atomic_fetch_add(a, x); "
                        "atomic_fetch_min_explicit(a + 1, -x, memory_order_relaxed);"
                        "int old = atomic_load(a + 2); while (!atomic_compare_exchange_weak(a + 2, "
                        "&old, old + l)) {}"
                        "while (atomic_flag_test_and_set((global atomic_flag *)out + 3)) {} out[4] "
                        "+= x; atomic_flag_clear((global atomic_flag *)out + 3);"
                        "atomic_store(a + 160 + i, 5); out[320 + i] = atomic_exchange(a + 160 + i, "
                        "x) + ctz(x | 64);",
                        "atomic_add(out, x); atomic_min(out + 1, -x); atomic_add(out + 2, l); "
                        "atomic_add(out + 4, x); out[160 + i] = x;"
                        "out[320 + i] = 5 + popcount(((x | 64) & -(x | 64)) - 1);");
        addLaterProgram("program-scope variables", "seen[i] += base + x; out[i] = seen[i];",
                        "out[i] = 7 + x;",
                        "#if __OPENCL_C_VERSION__ >= 300 && defined "
                        "__KERNELPAD_SIMULATOR__\nglobal int base = 7, seen[160];\n#endif");
        addLaterProgram(
            "the next half", "out[i] = as_short(nextafter((half)(x - 50), (half)(l - 40)));",
            "short bits; vstore_half(x - 50.0f, 0, (half *)&bits); int way = (l - 40 > x - 50) - "
            "(l - 40 < x - 50);"
            "out[i] = x == 50 ? (way < 0 ? -32767 : way) : bits + (x > 50 ? way : -way);",
            "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif");
        addCollectives();
    }

    void kernelsAgree()
    {
        QFETCH(const QByteArray, before);
        QFETCH(const QByteArray, body);
        QFETCH(const QByteArray, plain);
        QCOMPARE(differences(kernelWith(before, body, plain.isEmpty() ? "" : "-cl-std=CL3.0"),
                             kernelWith(before, plain.isEmpty() ? body : plain)),
                 "");
        QVERIFY(twins_.simulated.values("out") != Values(640));
    }

    void imagesAgree_data()
    {
        QTest::addColumn<QByteArray>("cells");
        QTest::addColumn<QByteArray>("shape");
        QTest::addColumn<QByteArray>("place");
        QTest::newRow("1-D floats") << QByteArray("dtype = 'float32', shape = [7, 4]")
                                    << QByteArray("1d") << QByteArray("p.x");
        QTest::newRow("2-D bytes") << QByteArray("dtype = 'uint8', shape = [5, 7, 4]")
                                   << QByteArray("2d") << QByteArray("p.xy");
        QTest::newRow("3-D floats") << QByteArray("dtype = 'float32', shape = [3, 5, 7, 4]")
                                    << QByteArray("3d") << QByteArray("p");
    }

    void imagesAgree()
    {
        QFETCH(const QByteArray, cells);
        QFETCH(const QByteArray, shape);
        QFETCH(const QByteArray, place);
        std::string source = fmt::format(
            "kernel void f(read_only image{}_t a, global float4 *at, global float4 *out) {{"
            "size_t i = get_global_id(0); float4 p; out += 17 * i;\n",
            shape.constData());
        int slot = 0;
        for (const std::string address : {"CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"})
            for (const char* filter : {"NEAREST", "LINEAR"})
                for (const bool normalized : {true, false})
                    if (normalized || address.starts_with("CLAMP"))
                        source +=
                            fmt::format("{{ const sampler_t s = CLK_ADDRESS_{} | CLK_FILTER_{} | "
                                        "CLK_NORMALIZED_COORDS_{};"
                                        "p = at[i] * {}; out[{}] = 1 + read_imagef(a, s, {}); }}\n",
                                        address, filter, normalized ? "TRUE" : "FALSE",
                                        normalized ? "3 - 1" : "10 - 2", slot++, place.constData());
        source += "out[16] = get_image_width(a); }";
        const Notebook notebook =
            Worker::notebookOf(source, fmt::format(
                                           R"(arrays.a = {{ {}, init = "random" }}
               arrays.at = {{ shape = [200, 4], init = "random", seed = 2 }}
               arrays.out = {{ shape = [200, 17, 4], init = "zeros" }}
               steps = [{{ kernel = "f", global = [200], args.a = {{ array = "a", normalized = {} }} }}])",
                                           cells.constData(), cells.contains("uint8")));
        QCOMPARE(differences(notebook, notebook), "");
    }

    void writtenPixelsAgree()
    {
        const Notebook notebook = Worker::notebookOf(
            R"(kernel void f(global float4 *in, write_only image2d_t a, write_only image2d_t b, write_only image2d_t c) {
                   int2 p = (int2)(get_global_id(0), get_global_id(1)); float4 v = in[p.y * 7 + p.x] * 1.5f - 0.25f;
                   write_imagef(a, p, v); write_imagei(b, p, convert_int4(v * 40000)); write_imageui(c, p, convert_uint4_sat(v * 300)); })",
            R"(arrays.in = { shape = [5, 7, 4], init = "random" }
               arrays.a = { dtype = "uint8", shape = [5, 7, 4] }
               arrays.b = { dtype = "int16", shape = [5, 7, 4] }
               arrays.c = { dtype = "uint8", shape = [5, 7, 4] }
               steps = [{ kernel = "f", global = [7, 5], args.a = { array = "a", normalized = true } }])");
        QCOMPARE(differences(notebook, notebook), "");
    }

    void printedTextAgrees()
    {
        const Notebook notebook = kernelWith(
            "", "if (i == 3) "
                "printf(\"%d|%5u|%-4x|%+ld|%#o|%c|%8s|%.3f|%10.2e|%g|%%|%v3hlf|%v4hhx|%v2hd\\n\", "
                "-l, 17u, 255, -5L << 40, 8, 'k', \"text\", 1.5f, 12345.678, 0.25f, (float3)(1, 2, "
                "3), (uchar4)(1, 250, 3, 16), (short2)(-4, 5));");
        QCOMPARE(differences(notebook, notebook), "");
        VERIFY_CONTAINS(twins_.real.outcome.output.text, "-3|   17|ff  |");
        QCOMPARE(twins_.simulated.outcome.output.text, twins_.real.outcome.output.text);
    }

    void theLastWorkGroupMayBeSmaller()
    {
        Notebook notebook = kernelWith("",
                                       "t[l] = 1; barrier(CLK_LOCAL_MEM_FENCE);"
                                       "out[i] = work_group_reduce_add(t[0]) + 100 * "
                                       "get_local_size(0) + 10000 * get_enqueued_local_size(0);",
                                       "-cl-std=CL3.0");
        notebook.steps[0].as<KernelStep>()->global = {"100"};
        QCOMPARE(
            differences(notebook,
                        kernelWith("", "if (i < 100) out[i] = 800000 + 101 * (i < 80 ? 80 : 20);")),
            "");
        notebook.program.options += " -cl-uniform-work-group-size";
        VERIFY_CONTAINS(differences(notebook, notebook),
                        "simulator: launch: Step 1 (f), global: Local size 80 does not divide");
    }

    void theExamplesAndTheLessonsSolutionsAgree_data()
    {
        QTest::addColumn<bool>("isExample");
        for (const std::string& name : exampleNames())
            QTest::newRow(name.c_str()) << true;
        for (const Lesson& lesson : course_.lessons)
            QTest::newRow(("lesson " + lesson.id).c_str()) << false;
    }

    void theExamplesAndTheLessonsSolutionsAgree()
    {
        QFETCH(const bool, isExample);
        const std::string name = QTest::currentDataTag();
        Notebook notebook;
        if (isExample) {
            notebook = loadExample(name).notebook;
        } else {
            const Lesson& lesson = course_.lesson(name.substr(name.find(' ') + 1));
            notebook = answerOf(lesson, submissionOf(lesson, lesson.solution));
        }
        // Each notebook's own checks give its tolerance. One without any must match the reference.
        QCOMPARE(notebook.checks.empty() ? differences(notebook, notebook)
                                         : twins_.run(notebook, notebook),
                 "");
    }
};

KERNELPAD_TEST(ProgramsTest)
#include "programs_test.moc"
