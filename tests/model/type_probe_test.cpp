// What the probe measures is tested on a device, in tests/compute/introspection_test.cpp.

#include "support/test.h"

#include <kernelpad/model/source/source.h>
#include <kernelpad/model/source/type_probe.h>

#include <rapidcheck.h>

using namespace kernelpad;

namespace {

/// How many programs it takes to resolve these types, with a compiler that accepts all or none.
int buildsFor(const std::vector<std::string>& types, const std::string& text, bool accepts = true)
{
    std::vector<KernelSignature> kernels(1);
    for (const std::string& type : types)
        kernels[0].args.push_back({.typeName = type});
    int builds = 0;
    resolveTypes(kernels, text, [&](const std::string&) {
        ++builds;
        return accepts ? std::optional(std::map<std::string, std::string>()) : std::nullopt;
    });
    return builds;
}

} // namespace

class TypeProbeTest : public QObject {
    Q_OBJECT

private slots:
    void builtInTypesCostNoBuild()
    {
        QCOMPARE(buildsFor({"float*", "uint", "half3*", "void*", "image3d_t", "sampler_t"}, ""), 0);
    }

    void allOtherTypesShareOneBuild()
    {
        QCOMPARE(
            buildsFor({"real*", "real", "struct a"}, "typedef float real; struct a { real b; };"),
            1);
    }

    void aCompilerThatRefusesEveryProbeIsNoFailure()
    {
        QCOMPARE(buildsFor({"real"}, "", false), 2);
    }

    void typeNamesLoseTheirQualifiers()
    {
        QCOMPARE(withoutQualifiers("__global const struct point *"), "struct point*");
        QCOMPARE(withoutQualifiers("unsigned int*"), "uint*");
        QCOMPARE(withoutQualifiers("__read_only image2d_t"), "image2d_t");
    }

    void halfTypedSourceNeverHangsTheReaders()
    {
        const auto word = rc::gen::element<std::string>(
            "typedef ", "struct ", "union ", "a ", "b ", "int ", "{", "}", "(", ")", "[", "]", ";",
            ",", "*", "\"", "'", "\\", "\n", "/*", "*/", "//", "\n#if ", "\n#else", "\n#endif",
            "\n#include ", "\n#define ", "<", ">", "__attribute__");
        QVERIFY(rc::check([&] {
            std::string text;
            for (const std::string& piece : *rc::gen::container<std::vector<std::string>>(word))
                text += piece;
            const AssembledSource source = assemble(ProgramSource().addText(text));
            RC_ASSERT(source.lineStarts.size() ==
                      static_cast<std::size_t>(std::ranges::count(source.text, '\n')));
            RC_ASSERT(buildsFor({"a", "struct b*"}, source.text) == 1);
        }));
    }
};

KERNELPAD_TEST(TypeProbeTest)
#include "type_probe_test.moc"
