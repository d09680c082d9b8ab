#include "support/test.h"

#include <kernelpad/model/source/build_log.h>
#include <kernelpad/model/source/source.h>

using namespace kernelpad;

namespace {

/// Line 3 of the whole is line 2 of k.cl, where `b` is byte 12 and character 11.
std::vector<Diagnostic> parse(const std::string& log)
{
    return parseBuildLog(log, assemble(ProgramSource()
                                           .addText("// a\n", "a.cl")
                                           .addText("float f();\n/* × */ a=b;\n", "k.cl")));
}

std::string listed(const std::string& log)
{
    std::string text;
    for (const Diagnostic& diagnostic : parse(log))
        text += formatDiagnostic(diagnostic) + "\n";
    return text;
}

} // namespace

class BuildLogTest : public QObject {
    Q_OBJECT

private slots:
    void everyDriversShapeGivesTheUsersPlace_data()
    {
        QTest::addColumn<QString>("log");
        QTest::newRow("PoCL")
            << "error: /home/a b/temp.cl:3:12: it: broke\nDevice x failed to build the program\n";
        QTest::newRow("PoCL, macro")
            << "error: /t/x.cl:3:12 <Spelling=<command line>:6:11>: it: broke";
        QTest::newRow("NVIDIA")
            << "<kernel>:3:12: error: it: broke\n// x:1:1: error: no\n    ~~ ^\n";
        QTest::newRow("NVIDIA, older") << ":3:12: error: it: broke";
        QTest::newRow("ROCm")
            << "/tmp/comgr-1f/input/CompileSource:3:12: error: it: broke\n1 error generated.";
        QTest::newRow("AMD, older") << "\"/tmp/OCL1.cl\", line 3: error: it:\n          broke\n  "
                                       "/* × */ a=b;\n             ^\n\n1 error detected";
        QTest::newRow("Intel")
            << "Compilation started\n1:3:12: error: it: broke\r\nCompilation failed";
        QTest::newRow("Windows") << "C:\\Temp\\OCL7.cl:3:12: fatal error: it: broke";
        QTest::newRow("Apple") << "<program source>:3:12: error: it: broke";
    }

    void everyDriversShapeGivesTheUsersPlace()
    {
        QFETCH(QString, log);
        QCOMPARE(listed(log.toStdString()), "k.cl:2:11: error: it: broke\n");
    }

    void linkErrorsPointAtTheFunction()
    {
        QCOMPARE(listed("Error(s) while linking: \nCannot find symbol f in kernel library\n"),
                 "k.cl:1:7: error: Cannot find symbol f in kernel library\n");
        QCOMPARE(listed("ptxas fatal   : Unresolved extern function 'f'"),
                 "k.cl:1:7: error: Unresolved extern function 'f'\n");
        QCOMPARE(listed("CompilerException Failed to lookup symbol k\n"
                        "JIT session error: Symbols not found: [ f, g ]\n"),
                 "k.cl:1:7: error: Symbols not found: [ f, g ]\n");
        QCOMPARE(
            listed("(file=input,line=0,column=0,index=0): Unresolved external reference to \"f\"."),
            "k.cl:1:7: error: Unresolved external reference to \"f\".\n");
    }

    void intelsRemarksOnItsOptimiserAreDropped()
    {
        QCOMPARE(listed("remark: <unknown>:0:0: 152 instructions in function\n"), "");
    }

    void messagesOutsideTheUsersFilesHaveNoPlace()
    {
        QCOMPARE(listed("ptxas error   : too much shared data"), "error: too much shared data\n");
        QCOMPARE(listed("ptxas application ptx input, line 2; error   : bad"), "error: bad\n");
        QCOMPARE(listed("warning: <command line>:2:9: 'X' redefined"), "warning: 'X' redefined\n");
    }

    void noiseAndRepeatsAreDropped()
    {
        QCOMPARE(
            listed("(): Warning: Function k is a kernel, so overriding noinline attribute. The "
                   "function may be inlined when called.\nptxas info    : 0 bytes gmem\n"
                   "warning: t.cl:1:1: AVX vector return of type 'float16' (vector of 16 'float' "
                   "values) without 'avx512f' enabled changes the ABI\n"
                   "warning: t.cl:1:1: hm\nwarning: t.cl:1:1: hm\n"
                   "cl_kernel.h:2:1: note: candidate function\n<kernel>:2:1: note: see here\n"),
            "a.cl:1:1: warning: hm\nk.cl:1:1: note: see here\n");
    }

    void namesToDefineAndFilesToAddAreRecognised()
    {
        const auto name = [](const char* message) { return undeclaredName({.message = message}); };
        QCOMPARE(name("use of undeclared identifier 'TILE'; did you mean 'tile'?"), "TILE");
        QCOMPARE(name("unknown type name 'real'"), "real");
        QCOMPARE(name("implicit declaration of function 'f' is invalid in OpenCL"), "f");
        QCOMPARE(name("identifier \"N\" is undefined"), "N");
        QCOMPARE(name("unused variable 'x'"), "");
        QCOMPARE(missingInclude({.message = "'it's/a b.h' file not found"}), "it's/a b.h");
        QCOMPARE(missingInclude({.message = "expected ';'"}), "");
    }

    void registersAndSpillsBelongToTheirKernel()
    {
        const std::string log =
            "ptxas info    : Compiling entry function 'ab' for 'sm_90'\n"
            "ptxas         .     8 bytes stack frame, 24 bytes spill stores, 4 bytes spill loads\n"
            "ptxas info    : Used 255 registers\n"
            "ptxas info    : Compiling entry function 'a' for 'sm_90'\n"
            "ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
            "ptxas info    : Used 8 registers, used 0 barriers\n";
        std::array<KernelSignature, 3> kernels{{{"ab"}, {"a"}, {"b"}}};
        for (KernelSignature& kernel : kernels)
            readResourceUsage(log, kernel);
        QCOMPARE(kernels[0].registers, 255U);
        QCOMPARE(kernels[0].spillBytes, 24U);
        QCOMPARE(kernels[1].registers, 8U);
        QCOMPARE(kernels[1].spillBytes, 0U);
        QVERIFY(!kernels[2].registers);
    }

    void aFailureInAnUnknownShapeStillShowsAnError()
    {
        const BuildError error(parse("segment 7 melted"), "segment 7 melted", -11);
        QCOMPARE(error.kind(), ErrorKind::Build);
        QCOMPARE(error.diagnostics().size(), 1U);
        VERIFY_CONTAINS(error.what(), "error: segment 7 melted");
    }
};

KERNELPAD_TEST(BuildLogTest)
#include "build_log_test.moc"
