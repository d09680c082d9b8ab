#include "cli/command.h"

#include <kernelpad/io/files.h>

using namespace kernelpad;
using namespace kernelpad::test;

class VerbTest : public QObject {
    Q_OBJECT

    static std::string caseFile(const std::string& name)
    {
        return argumentFor("tests/data/notebooks/" + name);
    }

private slots:
    void theCasesGiveTheirExpectedResults()
    {
        const QJsonObject cases =
            QJsonDocument::fromJson(
                io::readFile(projectFile("tests/data/notebooks/expected.json"), 1 << 20).c_str())
                .object();
        for (const char* name : {"missing-barrier.kpad", "divergent-barrier.kpad"}) {
            const Printed check = Command().json("check " + caseFile(name));
            VERIFY_CONTAINS(check.verdict(), "1 finding: 1 finding. ");
            const QJsonValue finding = check["findings"][0];
            QCOMPARE(finding["kind"], cases[name]["finding"]);
            QCOMPARE(finding["file"], "source");
            QCOMPARE(finding["line"], cases[name]["lines"][0]);
            QCOMPARE(finding["other_line"].toInt(), cases[name]["lines"][1].toInt());
        }
    }

    void aCorrectKernelFileHoldsAndItsAccessesAreCounted()
    {
        const Command command;
        command.folder.put("k.cl",
                           "__kernel void k(__global float *a) { a[get_global_id(0)] *= 2; }");
        const Printed check = command.text("check k.cl --global 128 --local 64 --counts");
        QCOMPARE(check.exit, 0);
        QCOMPARE(check.out,
                 "Checked k: all 2 work-groups of 64.\n"
                 "  k.cl:1: read a: 1.00 per work-item; coalesced; neighbours: adjacent\n"
                 "  k.cl:1: write a: 1.00 per work-item; coalesced; neighbours: adjacent\n"
                 "No findings.\n");
    }

    void whatIsLeftOutIsAWarning()
    {
        const Printed check = Command().json("check --instructions 1 --set n=1000000 " +
                                             argumentFor("resources/examples/hello.kpad"));
        QCOMPARE(check.verdict(), "0");
        VERIFY_CONTAINS(check.warnings(), "of its 15,625 work-groups were run");
        QCOMPARE(check["steps"][0]["whole"], false);
    }

    void withoutTheSimulatorCheckSaysSoAndRunStillWorks()
    {
        Command command;
        command.environment.insert("KERNELPAD_SIMULATOR", (command.folder / "none.so").c_str());
        const std::string verdict =
            command.json("check " + caseFile("missing-barrier.kpad")).verdict();
        VERIFY_CONTAINS(verdict, "3 device: ");
        VERIFY_CONTAINS(verdict, "none.so");
        const Printed run = command.json("run");
        QCOMPARE(run.verdict(), "0");
        QVERIFY(run["not_checked"][0].toString().contains("The simulator can't be loaded"));
    }

    void itNeedsNoOtherDevice()
    {
        Command command;
        command.environment.insert("OCL_ICD_VENDORS", (command.folder / "").c_str());
        command.environment.remove("OCL_ICD_FILENAMES");
        VERIFY_CONTAINS(command.json("check " + caseFile("missing-barrier.kpad")).verdict(),
                        "1 finding");
        VERIFY_CONTAINS(command.json("check " + caseFile("undeclared-name.kpad")).verdict(),
                        "1 build");
    }
};

KERNELPAD_TEST(VerbTest)
#include "verb_test.moc"
