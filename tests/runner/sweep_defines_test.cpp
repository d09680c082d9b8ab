#include "support/folder.h"
#include "support/header_define.h"
#include "sweep_support.h"

#include <kernelpad/model/source/source_defines.h>

using namespace kernelpad;
using namespace kernelpad::test;

class SweepDefinesTest : public QObject {
    Q_OBJECT

    Worker worker_;
    Folder folder_;

    SweepResult sweep(const std::string& header, const std::string& rest)
    {
        folder_.put("c.h", header);
        SweepRequest request = sweepOf(headerDefineNotebook(rest));
        request.run.folder = folder_.path();
        return runSweep(worker_.client, request);
    }

private slots:
    void theValuesReachTheKernel_data()
    {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("cells");
        QTest::addColumn<QString>("current");
        const auto row = [](const char* name, const char* header, const char* cells,
                            const char* current) {
            QTest::newRow(name) << header << cells << current;
        };
        row("plain", "#define V 3", "", "V = 3");
        row("guarded", "#ifndef V\r\n#define V (3)\r\n#endif\r\n", "", "V = 3");
        row("in a branch", "#if 0\n#define V 2\n#else\n#define V 3\n#endif\n", "", "V = 3");
        row("no number", "#define V \\\n (1 + 2)\n", "", "as it stands");
        row("a parameter too", "#define V 3\n", "params.V = 3\n", "V = 3");
        row("a define that it overrides", "#define V 3\n", "program.defines.V = 2\n",
            "as it stands");
    }

    void theValuesReachTheKernel()
    {
        QFETCH(const QString, header);
        QFETCH(const QString, cells);
        QFETCH(const QString, current);
        const SweepResult result =
            sweep(header.toStdString(), cells.toStdString() + "sweep.V = [2, 3]");
        QCOMPARE(outcomes(result), "V = 2 ok; V = 3 wrong");
        QCOMPARE(result.current->label, current.toStdString());
        QVERIFY(!result.current->isOk());
        QCOMPARE(result.taken.size(), 1U);
        QCOMPARE(folder_.read("c.h"), header.toStdString());
    }

    void anAxisReachesTheKernelThroughADefineOfAnotherName()
    {
        QCOMPARE(outcomes(sweep("#define V 3\n",
                                "params.t = 1\nprogram.defines.V = 't + 1'\nsweep.t = [1, 2]")),
                 "t = 1 ok; t = 2 wrong");
    }

    void errorsKeepTheirLines()
    {
        const SweepResult result =
            sweep("#define V \\\n 2\n#if V == 3\n#error three\n#endif\n", "sweep.V = [3]");
        VERIFY_CONTAINS(result.trials.at(0).problem.message, "c.h:4");
    }

    void aDefineThatIsNotCompiledIsLeftAlone()
    {
        const std::string header = "#define V 2\n#if 0\n#define w 1\n#endif\n"
                                   "void f(void) {\n#pragma unroll\nfor (int i = 0; i < 2; ++i); }";
        const SweepResult result = sweep(header, "params.w = 1\nsweep.w = [1, 2]");
        QCOMPARE(outcomes(result), "w = 1 ok; w = 2 ok");
        QVERIFY(result.taken.empty());
        VERIFY_CONTAINS(outcomes(sweep(header, "sweep.w = [1]")), "c.h:3 is in a branch");
    }

    void whatCannotBeTakenOverIsNamed()
    {
        const std::string axis = "sweep.V = [2]";
        VERIFY_CONTAINS(outcomes(sweep("#undef V\n#define V 2\n", axis)), "#undef at c.h:1");
        VERIFY_CONTAINS(
            outcomes(sweep("#undef V\n#define V 2\n", "program.defines.V = 1\n" + axis)),
            "can't reach the kernel");
        VERIFY_CONTAINS(outcomes(sweep("#define V 2\n", "program.options = '-DV=2'\n" + axis)),
                        "The option -D V");
        VERIFY_CONTAINS(outcomes(sweep("#define V 2\n#define FAST\n", "sweep.FAST = [0, 1]")),
                        "gives it no value");
    }

    void aPlainRunWarnsOfAnOverrideAndOffersTheGuard()
    {
        worker_.folder.put("c.h", "#define V 3\n");
        const RunRequest request = sweepOf(headerDefineNotebook("program.defines.V = 2")).run;
        VERIFY_CONTAINS(worker_.run(request), "The #define V at c.h:1 overrides");
        const SourceEdit edit = worker_.outcome.report.warnings.at(0).fixes.at(0).source.value();
        worker_.folder.put("c.h", edit.bytes);
        QCOMPARE(worker_.run(request), "");
    }

    void aGuardGoesOnlyWhereThereIsNone()
    {
        QCOMPARE(withDefineGuarded("\xEF\xBB\xBF#define A 1 /* a\r\nb */\r\n#define A 1", "A"),
                 "\xEF\xBB\xBF#ifndef A\r\n#define A 1 /* a\r\nb */\r\n#endif\r\n"
                 "#ifndef A\r\n#define A 1\r\n#endif\r\n");
        for (const char* same :
             {"#if !defined(A)\n#if B\n#define A 1\n#endif\n#endif\n", "#define A(x) x\n",
              "#ifdef A\n#else\n#define A 1\n#endif\n", "/*\n#define A 1\n*/", "", "#if\n#else"})
            QCOMPARE(withDefineGuarded(same, "A"), same);
        QVERIFY(!definesIn("#ifndef A\n#else\n#define A 1\n#endif\n").at(0).isGuarded);
        QVERIFY(definesIn("#define A (-4)").at(0).isNumber());
        QVERIFY(!definesIn("#define A 010").at(0).isNumber());
    }
};

KERNELPAD_TEST(SweepDefinesTest)
#include "sweep_defines_test.moc"
