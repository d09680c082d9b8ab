#include "command.h"

#include <kernelpad/io/files.h>

using namespace kernelpad;
using namespace kernelpad::test;

class OperationStepsTest : public QObject {
    Q_OBJECT

    const Command cli_;

    Printed run(const std::string& step, const std::string& flags = {}) const
    {
        cli_.folder.put("sums.kpad", "format = 1\narrays.src = { shape = [1, 1], init = 0 }\n"
                                     "[[steps]]\nop = 'hreduce'\n" +
                                         step);
        return cli_.json("run sums.kpad " + flags);
    }

private slots:
    void anUndeclaredResultFollowsALoadedFileAndIsSaved()
    {
        cli_.folder.put("table.csv", "1,2,3\n4,5,6.5\n");
        const Printed sums = run("", "--load src=table.csv --save dest=sums.csv");
        QCOMPARE(sums.verdict() + sums.warnings(), "0");
        QCOMPARE(show(sums["arrays"]["dest"]["shape"]), "[2]");
        QCOMPARE(sums["steps"][0]["name"], "hreduce");
        QCOMPARE(io::readFile(cli_.folder / "sums.csv", 100), "6\n15.5\n");
        VERIFY_CONTAINS(cli_.text("run sums.kpad").out, "built in, ");
    }

    void eachFaultHasItsExitAndKind()
    {
        VERIFY_CONTAINS(run("options.combine = 'a +'").verdict(),
                        "1 build: Step 1 (hreduce), option combine: ");
        VERIFY_CONTAINS(run("options.columns = [0, 2]").verdict(),
                        "1 argument: Step 1 (hreduce), option columns: ");
        VERIFY_CONTAINS(run("option.combine = 'a'").verdict(), "2 input: ");
        VERIFY_CONTAINS(run("", "--save dst=a.npy").verdict(), "Did you mean 'dest'?");
    }
};

KERNELPAD_TEST(OperationStepsTest)
#include "operation_steps_test.moc"
