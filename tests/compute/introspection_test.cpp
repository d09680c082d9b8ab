#include "support/test.h"

#include <kernelpad/compute/introspection.h>
#include <kernelpad/compute/kernel.h>

#include <fmt/core.h>

using namespace kernelpad;

namespace {

/// "float4", "int[3]", "{a@0 char, b@4 int}8" with offsets and size, or "opaque8".
std::string describe(const TypeLayout& type)
{
    if (type.kind == TypeLayout::Kind::Number)
        return std::string(openClName(type.scalar)) +
               (type.lanes > 1 ? std::to_string(type.lanes) : "");
    if (type.kind == TypeLayout::Kind::Array)
        return fmt::format("{}[{}]", describe(type.members.at(0)), type.lanes);
    if (type.kind == TypeLayout::Kind::Opaque)
        return fmt::format("opaque{}", type.size);
    std::string fields;
    for (const TypeLayout& field : type.members)
        fields += fmt::format("{}{}@{} {}", fields.empty() ? "" : ", ", field.fieldName,
                              field.offset, describe(field));
    return fmt::format("{{{}}}{}", fields, type.size);
}

/// The space or kind, r and w for the access, and the layout.
std::string describe(const KernelArgument& argument)
{
    constexpr std::array spaces{"private", "global", "constant", "local"};
    const std::string access =
        std::string(argument.readable ? "r" : "") + (argument.writable ? "w" : "");
    if (argument.kind == KernelArgument::Kind::Image)
        return fmt::format("image{} {}", argument.imageDimensions, access);
    if (argument.kind == KernelArgument::Kind::Pointer)
        return fmt::format("{} {} {}", spaces.at(static_cast<std::size_t>(argument.space)), access,
                           describe(argument.type));
    return argument.kind == KernelArgument::Kind::Sampler ? "sampler" : describe(argument.type);
}

} // namespace

class IntrospectionTest : public QObject {
    Q_OBJECT

    Context context_;

    /// Builds a kernel with each row's parameter, and compares its description with the row's.
    void check(const std::string& declarations,
               const std::vector<std::pair<std::string, std::string>>& rows)
    {
        std::string parameters;
        for (const auto& row : rows)
            parameters += (parameters.empty() ? "" : ", ") + row.first;
        const Program program(context_, declarations + "\nkernel void k(" + parameters + ") {}");
        const std::vector<KernelArgument>& args = program.signature("k").args;
        QCOMPARE(args.size(), rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i)
            QTest::qCompare(describe(args[i]), rows[i].second, rows[i].first.c_str(), "expected",
                            __FILE__, __LINE__);
    }

private slots:
    void builtInArgumentsOfEveryKind()
    {
        check("", {{"global float *a", "global rw float"},
                   {"global const unsigned char *restrict b", "global r uchar"},
                   {"global int *const fixed", "global rw int"},
                   {"constant long2 *c", "constant r long2"},
                   {"local volatile int *d", "local rw int"},
                   {"global half *h", "global rw half"},
                   {"global void *v", "global rw opaque0"},
                   {"float3 f", "float3"},
                   {"unsigned u", "uint"},
                   {"image2d_t in", "image2 r"},
                   {"write_only image2d_t out", "image2 w"},
                   {"read_only image3d_t volume", "image3 r"},
                   {"sampler_t s", "sampler"}});
    }

    void typedefsAreResolved()
    {
        check(R"(#pragma OPENCL EXTENSION cl_khr_fp64 : enable
                 #define WIDE double
                 typedef WIDE real; typedef real money, *unused; typedef ushort3 rgb; typedef half small;
                 typedef const global float4 *points; typedef enum { Off = -1, On } mode;
                 #if 0
                 typedef image2d_t picture;
                 #else
                 typedef image3d_t picture;
                 #endif
                 typedef sampler_t reader; typedef float row[4];)",
              {{"money m", "double"},
               {"global rgb *c", "global rw ushort3"},
               {"global small *h", "global rw half"},
               {"points p", "global r float4"},
               {"mode o", "int"},
               {"picture i", "image3 r"},
               {"reader s", "sampler"},
               {"global size_t *z", "global rw ulong"},
               {"global row *r", "global rw float[4]"},
               {"global int (*q)[2]", "global rw int[2]"}});
    }

    void structsHaveTheCompilersLayout()
    {
        check(R"(#define N (1 + 2)
                 #define PACKED __attribute__((packed))
                 typedef struct { char tag; float3 at; unsigned short w[N], last; } body;
                 struct __attribute__((packed)) tight { char a; int b; };
                 typedef struct pair pair;
                 struct pair { struct tight t[2]; struct { uchar m[2][3]; } inner; };
                 typedef struct { char a; long b; } PACKED squeezed;
                 typedef struct {
                     int always __attribute__((aligned(8))); // struct { float not; }
                 #ifdef ABSENT
                     float dead;
                 #elif N == 3
                     short live;
                 #endif
                 } chosen;)",
              {{"body a", "{tag@0 char, at@16 float3, w@32 ushort[3], last@38 ushort}48"},
               {"global const struct tight *b", "global r {a@0 char, b@1 int}5"},
               {"global pair *c",
                "global rw {t@0 {a@0 char, b@1 int}5[2], inner@10 {m@0 uchar[3][2]}6}16"},
               {"global squeezed *d", "global rw {a@0 char, b@1 long}9"},
               {"chosen e", "{always@0 int, live@4 short}8"}});
    }

    void whatCannotBeReadIsOpaqueAndSpoilsNothingElse()
    {
        check(R"(#define MORE int hidden;
                 typedef struct { MORE float x; } partly;
                 typedef union { int i; char c[6]; } either;
                 typedef struct { either e; int n; } holder;
                 #define name first
                 typedef struct { int name; } renamed;
                 #undef name
                 struct incomplete; typedef short fine;)",
              {{"partly a", "opaque8"},
               {"global holder *b", "global rw {e@0 opaque8, n@8 int}12"},
               {"renamed c", "opaque4"},
               {"global struct incomplete *d", "global rw opaque0"},
               {"fine e", "short"}});
    }

    void aRedefinedKeywordDoesNotMisleadTheProbe()
    {
        check("typedef float real;\n#define float int\ntypedef float other;",
              {{"real a", "float"}, {"other b", "int"}});
    }

    void aStructWithMillionsOfFieldsIsOpaque()
    {
        std::string text = "typedef struct { char a; } s0;";
        for (int i = 1; i <= 20; ++i)
            text += fmt::format("typedef struct {{ s{} a, b; }} s{};", i - 1, i);
        check(text, {{"global s20 *p", "global rw opaque1048576"}});
    }

    void aFillerArgumentGoesOnlyToKernelsWithoutAnyAndStaysHidden()
    {
        const std::string text =
            detail::withFillerArguments("void f() {} kernel void a(void) { f(); } __kernel void "
                                        "b(\n) {} kernel void c(int n) {}");
        QCOMPARE(text, "void f() {} kernel void a(int kernelpad_filler) { f(); } "
                       "__kernel void b(int kernelpad_filler) {} kernel void c(int n) {}");
        QVERIFY(Program(context_, text).signature("a").args.empty());
    }

    void aSmallKernelRunsInTheLargestWorkGroupThatItReports()
    {
        const Program program(context_,
                              assemble(ProgramSource().addText(
                                  "kernel void k(global int *n) { *n = get_local_size(0); }")),
                              BuildReport::Full);
        const std::size_t largest = program.signature("k").maxWorkGroupSize;
        QCOMPARE(largest, context_.device().info().maxWorkGroupSize);

        const Queue queue(context_);
        const Buffer buffer(context_, sizeof(int));
        Kernel(program, "k").enqueue(queue, {.global = largest, .local = largest}, buffer);
        int size = 0;
        queue.read(buffer, std::as_writable_bytes(std::span(&size, 1)));
        QCOMPARE(static_cast<std::size_t>(size), largest);
    }

    void kernelsComeInSourceOrderWithWhatTheyUse()
    {
        const Program program(context_, R"(
            #define MAKE(name) kernel void name() {}
            kernel void zebra(global int *apple) {
                local int tile[64];
                tile[get_local_id(0)] = apple[0];
                barrier(CLK_LOCAL_MEM_FENCE);
                apple[1] = tile[apple[2]];
            }
            MAKE(mango)
            kernel void apple() {})");
        std::string names;
        for (const KernelSignature& kernel : program.signatures())
            names += kernel.name + " ";
        QCOMPARE(names, "zebra mango apple ");

        const KernelSignature& zebra = program.signatures(context_.device()).front();
        QVERIFY2(zebra.localMemory >= 256 && zebra.localMemory < 512,
                 std::to_string(zebra.localMemory).c_str());
        QVERIFY(zebra.preferredMultiple > 0 && zebra.maxWorkGroupSize >= zebra.preferredMultiple);
        QVERIFY(zebra.requiredLocalSize.empty());
    }

    void localMemoryIsWhatEachKernelDeclares()
    {
        const Program program(context_, R"(
            #define USE(t) t[get_local_id(0)] = *a; barrier(CLK_LOCAL_MEM_FENCE); *a = t[a[1]];
            kernel void several(global int *a, local int *given) {
                enum { side = 16 };
                typedef local int *Pointer;
                __local int square[side][2 * side], *p = given, row[side * 16];
                local int (*rows)[32] = square;
                volatile local int last[256] __attribute__((aligned(16)));
                USE(rows[a[2]]) USE(row) USE(last) USE(p)
            }
            kernel void chosen(global int *a) {
            #if 0
                local int tile[4096];
            #else
                local int tile[128];
            #endif
                USE(tile)
            }
            kernel void none(global int *a, local int *given) { USE(given) })");
        // NVIDIA's driver adds a few bytes.
        const std::size_t unit = context_.device().info().type == DeviceType::Gpu ? 64 : 1;
        QCOMPARE(program.signature("several").localMemory / unit, 4096U / unit);
        QCOMPARE(program.signature("chosen").localMemory / unit, 512U / unit);
        QCOMPARE(program.signature("none").localMemory / unit, 0U);
    }
};

KERNELPAD_TEST(IntrospectionTest)
#include "introspection_test.moc"
