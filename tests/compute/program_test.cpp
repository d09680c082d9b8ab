#include "support/test.h"

#include <kernelpad/compute/program.h>

#include <QTemporaryDir>

#include <fstream>

using namespace kernelpad;
namespace fs = std::filesystem;

class ProgramTest : public QObject {
    Q_OBJECT

    Context context_;
    QTemporaryDir temporary_;
    fs::path folder_ = fs::path(temporary_.path().toStdString()) / "my kernels";

    fs::path write(const std::string& name, const std::string& bytes) const
    {
        fs::create_directories(folder_);
        std::ofstream(folder_ / name, std::ios::binary) << bytes;
        return folder_ / name;
    }

    ProgramSource source(const std::string& text) const
    {
        return ProgramSource().addText(text, "k.cl", folder_);
    }

    /// The first diagnostic of a build that fails.
    Diagnostic failureOf(const ProgramSource& broken) const
    {
        try {
            const Program program(context_, broken);
        } catch (const BuildError& error) {
            return error.diagnostics().front();
        }
        return {.message = "it builds"};
    }

private slots:
    void initTestCase() { qInfo("On %s", context_.device().name().c_str()); }

    void anErrorInAHeaderIsPlacedThere()
    {
        write("util.h", "\xEF\xBB\xBF// gr\xF6\xDF\r\nint f() { /* größe × 2 */ return b; }\r\n");
        ProgramSource broken = source("\n\n#include \"util.h\"\n");
        broken.defines = {{"TWICE(x)", "(2 * (x))"}};
        const Diagnostic error = failureOf(broken);
        QCOMPARE(formatDiagnostic(error), "util.h:2:34: error: use of undeclared identifier 'b'");
        QCOMPARE(undeclaredName(error), "b");
    }

    void aMissingHeaderFailsOnlyWhereItIsReached()
    {
        ProgramSource text =
            source("#ifdef HOST\n  #include <stdio.h>\n#endif\nkernel void k() {}");
        QCOMPARE(Program(context_, text).signatures().size(), 1U);
        text.options = "-DHOST";
        QCOMPARE(formatDiagnostic(failureOf(text)), "k.cl:2:12: error: 'stdio.h' file not found");
    }

    void headersMayIncludeEachOther()
    {
        write("a.h", "#pragma once\n#include \"b.h\"\nkernel void a() {}");
        write("b.h", "#define ODD_GUARD\n#ifndef B\n#define B\n#include \"a.h\"\n#include "
                     "\"b.h\"\nkernel void b() {}\n#endif");
        write("c.h", "#include \"c.h\"");
        QCOMPARE(Program(context_, source("#if 1\n#include \"a.h\"\n#endif\n#include \"a.h\""))
                     .signatures()
                     .size(),
                 2U);
        VERIFY_CONTAINS(failureOf(source("#include \"c.h\"")).message, "'c.h' includes itself");
    }

    void anEditedHeaderRebuilds()
    {
        const auto text =
            ProgramSource().addFile(write("main.cl", "#include \"name.h\"\nkernel void NAME() {}"));
        for (const std::string name : {"before", "after"}) {
            write("name.h", "#define NAME " + name);
            QCOMPARE(Program(context_, text).signatures().at(0).name, name);
        }
    }

    void definesOfAnyShapeArrive()
    {
        const Program program(
            context_,
            "EMPTY kernel __attribute__((reqd_work_group_size(X, Y, HALF(4)))) void k(T a) {}",
            {{"EMPTY", ""},
             {"X", "8"},
             {"Y", "1 + 2"},
             {"HALF(n)", "n / 2"},
             {"T", "unsigned int"}});
        QCOMPARE(program.signature("k").requiredLocalSize, (std::vector<std::size_t>{8, 3, 2}));
        QCOMPARE(program.signature("k").args.at(0).typeName, "uint");
    }

    void warningsSurviveTheDriversCacheAndFollowEdits()
    {
        for (const std::string comment : {"", "", "/* moved */"}) {
            const Program program(
                context_,
                assemble(source("kernel void k(global int *a) {\n" + comment + "a[0] = 1 / 0; }")),
                BuildReport::Full);
            QCOMPARE(program.diagnostics().size(), 1U);
            QCOMPARE(program.diagnostics()[0].severity, Severity::Warning);
            QCOMPARE(program.diagnostics()[0].line, 2);
            QCOMPARE(program.diagnostics()[0].column, static_cast<int>(comment.size()) + 10);
        }
    }

    void aCleanBuildHasNoDiagnosticsAndOnNvidiaItsAssembly()
    {
        // The second build is answered from the driver's cache.
        const AssembledSource text = assemble(source("kernel void k(global int *a) { a[0] = 1; }"));
        const Program first(context_, text, BuildReport::Full);
        const Program program(context_, text, BuildReport::Full);
        const bool nvidia = context_.device().info().vendor.starts_with("NVIDIA");
        QVERIFY2(program.diagnostics().empty(), program.log().c_str());
        QCOMPARE(program.signature("k").registers > 0U, nvidia);
        QCOMPARE(program.signature("k").spillBytes == 0U, nvidia);
        QCOMPARE(program.ptx().find(".entry k") != std::string::npos, nvidia);
    }

    void aFunctionWithoutABodyIsNamed()
    {
        const Diagnostic error =
            failureOf(source("\nint f(int);\nkernel void k(global int *a) { a[0] = f(1); }"));
        QCOMPARE(undeclaredName(error), "f");
        QCOMPARE(error.line, 2);
    }

    void aBadOptionIsNamed()
    {
        ProgramSource text = source("kernel void k() {}");
        text.options = "-cl-warp-speed";
        VERIFY_ERROR(Build, "-cl-warp-speed", Program(context_, text));
    }

    void kernelsAreFoundByTheNameTheUserGave()
    {
        const Program program(context_,
                              "kernel void step(int n, int length) {}\nkernel void blur() {}");
        QVERIFY(program.createKernel("step"));
        QCOMPARE(program.signature("step").args.at(1).name, "length");
        VERIFY_ERROR(Argument, "Did you mean 'blur'? It has step and blur.",
                     program.createKernel("blru"));
        VERIFY_ERROR(Argument, "marked __kernel", Program(context_, "").signature("k"));
    }
};

KERNELPAD_TEST(ProgramTest)
#include "program_test.moc"
