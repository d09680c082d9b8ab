#include "command.h"

#include <kernelpad/io/files.h>
#include <kernelpad/io/read.h>
#include <kernelpad/io/write.h>

using namespace kernelpad;
using namespace kernelpad::test;

class VerbsTest : public QObject {
    Q_OBJECT

    const Command cli_;

    std::string saved(const std::string& name) const
    {
        return io::readFile(cli_.folder / name, 1000);
    }

    qsizetype deviceCount(const std::string& flags) const
    {
        const Printed listed = cli_.json("devices " + flags);
        return listed.verdict() == "0" ? listed["devices"].toArray().size() : -1;
    }

private slots:
    void initTestCase()
    {
        cli_.folder.put("src/two.cl", R"(#include "factor.h"
kernel void scale(global float* a, constant float* by, int n) { a[get_global_id(0)] *= by[0] * FACTOR; }
kernel void groups(global int* out, local int* spare) { out[get_group_id(0)] = get_local_size(0); })");
        cli_.folder.put("headers/factor.h", "#define FACTOR 3\n");
        cli_.folder.put("escaped.kpad", "format = 1\nprogram.files = \"src\\two.cl\"");
        cli_.folder.put("table.csv", "t;volts\n0;1,5\n1;-2\n");
    }

    void helloDoublesFiftyThousandNumbersOnTheBestDevice()
    {
        const Printed run = cli_.json("run");
        QCOMPARE(run.verdict(), "0");
        QCOMPARE(run.warnings() + run.err, "");
        QCOMPARE(run["device"]["id"], cli_.json("devices")["devices"][0]["id"]);
        const QJsonValue a = run["arrays"]["a"];
        QCOMPARE(show(QJsonArray{a["dtype"], a["shape"], a["nan_count"], a["before"]["shape"]}),
                 "['float32',[50000],0,[50000]]");
        QCOMPARE(qRound(a["before"]["norm"].toDouble()), 129);
        for (const char* figure : {"min", "max", "mean", "norm"})
            QCOMPARE(a[figure].toDouble(-1), 2 * a["before"][figure].toDouble());
        QCOMPARE(run["steps"][0]["name"], "twice");
        QVERIFY(run["steps"][0]["ms"].toDouble() > 0);
        const QJsonValue check = run["checks"][0];
        QCOMPARE(show(QJsonArray{check["array"], check["passed"], check["error_norm"],
                                 check["mismatches"], check["first_mismatch"], run["output"],
                                 run["diagnostics"]}),
                 "['a',true,0,0,null,'',[]]");
    }

    void thePlainLocaleOfAContainerGetsNoRemark()
    {
        Command command;
        command.environment.insert("LC_ALL", "C");
        const Printed version = command.text("--version");
        VERIFY_CONTAINS(version.out, "Kernelpad");
        QCOMPARE(version.err, "");
    }

    void resultsGoToStdoutAndMessagesToStderr()
    {
        const Printed hello = cli_.text("run --set n=2**3");
        VERIFY_CONTAINS(hello.out, "float32[8]");
        VERIFY_CONTAINS(hello.out, "1 of 1 checks hold");
        QCOMPARE(hello.err, "");
        const Printed wrong =
            cli_.text("run " + argumentFor("tests/data/notebooks/wrong-result.kpad"));
        QCOMPARE(wrong.exit, 1);
        VERIFY_CONTAINS(wrong.out, "0 of 1 checks hold");
        VERIFY_CONTAINS(wrong.err, "error: Check 1: ");
    }

    void helloDoublesAUsersOwnFile()
    {
        io::writeArrays(cli_.folder / "größe.npy",
                        {{"a", Array::of<double>({1, 2, 3, 4.5}, {2, 2})}});
        QCOMPARE(cli_.json("run --load a=größe.npy --save a=out.npy --save a=out.csv").verdict(),
                 "0");
        const Array out = io::readArray(cli_.folder / "out.npy").array;
        QCOMPARE(formatArrayType(out.dtype(), out.shape()), "float32[2, 2]");
        QCOMPARE(out.values<float>()[3], 9.0F);
        QCOMPARE(saved("out.csv"), "2,4\n6,9\n");

        const Printed column =
            cli_.json("run --load a=table.csv --key a=volts --delimiter ; --decimal , "
                      "--set n=7 --save a=table2.csv");
        VERIFY_CONTAINS(column.warnings(), "--set n=7 has no effect");
        QCOMPARE(saved("table2.csv"), "3\n-4\n");
    }

    void theBlurTakesARealSixteenBitPicture()
    {
        std::vector<std::uint16_t> dot(15);
        dot[7] = 64000;
        io::writeArrays(cli_.folder / "dot.png", {{"dot", Array::of(dot, {3, 5})}});
        QCOMPARE(cli_.json("run " + argumentFor("resources/examples/blur.kpad") +
                           " --load photo=dot.png --save blurred=soft.png")
                     .verdict(),
                 "0");
        const Array soft = io::readArray(cli_.folder / "soft.png").array;
        QCOMPARE(formatArrayType(soft.dtype(), soft.shape()), "uint16[3, 5]");
        QVERIFY(std::abs(soft.values<std::uint16_t>()[7] - 16000) <= 8);
        QVERIFY(std::abs(soft.values<std::uint16_t>()[1] - 4000) <= 8);
    }

    void aNotebooksFilesAreFoundFromItsOwnFolder()
    {
        cli_.folder.put("deep/data.csv", "1\n2\n");
        cli_.folder.put("deep/n.kpad",
                        "format = 1\narrays = { a.file = 'data.csv', b.values = [5, 6] }");
        const Printed run = cli_.json("run deep/n.kpad --save a=both.csv --save b=both.csv");
        VERIFY_CONTAINS(run.warnings(), "no steps");
        QCOMPARE(saved("both.csv"), "a,b\n1,5\n2,6\n");
    }

    void aBareKernelRunsOnGuessesThatFlagsChange()
    {
        const std::string run = "run src/two.cl --options \"-I headers\" ";
        cli_.folder.put("ten.csv", "10\n");
        const Printed first = cli_.json(run + "--load a=table.csv --key a=volts --load by=ten.csv");
        QCOMPARE(first.verdict(), "0");
        VERIFY_CONTAINS(first.warnings(), "choose another with --kernel");
        QCOMPARE(first["arrays"]["a"]["max"], 45);

        const Printed sized = cli_.json(run + "--kernel groups --global 96 --local 4");
        VERIFY_CONTAINS(sized.warnings(), "Guessed from the signature: n = 96");
        QCOMPARE(show(QJsonArray{sized["arrays"]["out"]["shape"], sized["arrays"]["out"]["min"],
                                 sized["arrays"]["out"]["before"], sized["steps"][0]["local"]}),
                 "[[24],4,null,[4]]");
        VERIFY_CONTAINS(cli_.json(run + "--kernel group").verdict(), "Did you mean 'groups'?");
        VERIFY_CONTAINS(cli_.json(run + "--global 0x40").verdict(), "2 usage: --global");
        VERIFY_CONTAINS(cli_.json(run + "--global 8,8 --local 8").verdict(), "1 launch: ");
        VERIFY_CONTAINS(cli_.json("run headers/factor.h").verdict(),
                        "1 build: The program has no kernel");
    }

    void buildListsKernelsOrPlacesErrors()
    {
        const Printed built = cli_.json("build src/two.cl --options -Iheaders");
        QCOMPARE(built.verdict(), "0");
        QCOMPARE(built["kernels"][0]["name"], "scale");
        QCOMPARE(show(built["kernels"][0]["args"]),
                 "[{'name':'a','space':'global','type':'float*'},{'name':'by','space':'constant',"
                 "'type':'float*'},{'name':'n','space':'private','type':'int'}]");
        QCOMPARE(built["kernels"][1]["args"][1]["space"], "local");
        QVERIFY(built["kernels"][0]["preferred_multiple"].toInt() > 0);
        VERIFY_CONTAINS(cli_.text("build src/two.cl --options -Iheaders --ptx").out,
                        "groups(__global int* out, __local int* spare)");

        cli_.folder.put("bad.cl", "kernel void k(global int* a)\n{ /* é */ a[0] = missing; }");
        const Printed failed = cli_.json("build headers/factor.h bad.cl");
        VERIFY_CONTAINS(failed.verdict(), "1 build: ");
        const QJsonValue error = failed["diagnostics"][0];
        QCOMPARE(show(QJsonArray{error["severity"], error["file"], error["line"], error["column"],
                                 failed["kernels"]}),
                 "['error','bad.cl',2,18,[]]");
        QVERIFY(error["message"].toString().contains("missing"));
    }

    void devicesAreListedFilteredAndChosen()
    {
        const QJsonValue device = cli_.json("devices --type cpu")["devices"][0];
        QCOMPARE(show(QJsonArray{device["type"], device["usable"]}), "['cpu',true]");
        QCOMPARE(device["properties"]["CL_DEVICE_NAME"], device["name"]);
        QVERIFY(device["properties"]["CL_DEVICE_MAX_COMPUTE_UNITS"].toInt() > 0);
        const auto its = [&](const char* key) {
            return '"' + device[key].toString().toStdString() + '"';
        };
        QCOMPARE(deviceCount("--order-by max_compute_units --name " + its("name") + " --vendor " +
                             its("vendor")),
                 1);
        QCOMPARE(deviceCount("--name nonesuch"), 0);
        QCOMPARE(deviceCount("--vendor nonesuch"), 0);
        QCOMPARE(deviceCount("--name " + its("name") + " --exclude-vendor " + its("vendor")), 0);
        QCOMPARE(deviceCount("--name " + its("name") + " --exclude-platform " + its("platform")),
                 0);
        VERIFY_CONTAINS(cli_.text("devices --properties").out, "CL_DEVICE_LOCAL_MEM_SIZE");
        for (const char* key : {"id", "name", "type"})
            QCOMPARE(cli_.json("run --device " + its(key))["device"]["id"], device["id"]);
    }

    void arraySummarisesAndConverts()
    {
        cli_.folder.put("gaps.csv", "3\nnan\n-4\ninf\n");
        QCOMPARE(show(cli_.json("array gaps.csv --dtype float32 --shape 2,2").json),
                 "{'dtype':'float32','inf_count':1,'max':3,'mean':-0.5,'min':-4,'nan_count':1,"
                 "'norm':5,'ok':true,'shape':[2,2],'unwritten_count':0,'warnings':[]}");
        QCOMPARE(show(cli_.json("array " + argumentFor("tests/data/arrays/no-rows.npy"))["mean"]),
                 "null");
        VERIFY_CONTAINS(cli_.json("array table.csv --key volts --dtype uint8").warnings(),
                        "clipped");
        cli_.folder.put("a.raw", "\1\2\3");
        VERIFY_CONTAINS(cli_.text("array a.raw --dtype int8 --offset 1 --save a.npz").out,
                        "int8[2]");
        QCOMPARE(cli_.json("array a.npz --key a --save ./a.npz").verdict(), "0");
        QCOMPARE(cli_.json("array a.npz --key a")["min"], 2);
        VERIFY_CONTAINS(cli_.text("array a.npz --key a").out, "min 2, max 3, mean 2.50");
        cli_.folder.put("twelve.raw", std::string(12, 'x'));
        QCOMPARE(show(cli_.json("array twelve.raw --dtype int8 --offset 010")["shape"]), "[2]");
    }

    void outputThatCannotBeWrittenIsAFailure()
    {
        QProcess process;
        process.setStandardOutputFile("/dev/full");
        cli_.start(process, "array table.csv --json");
        const Printed printed = Command::finish(process);
        QCOMPARE(printed.exit, 2);
        VERIFY_CONTAINS(printed.err, "error: The output can't be written: ");
    }

    void everyVerbHasHelp()
    {
        for (const std::string verb :
             {"devices", "run", "build", "array", "check", "tune", "bench", "export", "lesson"}) {
            VERIFY_CONTAINS(cli_.text("--help").out, verb);
            const Printed help = cli_.text(verb + " --help");
            QCOMPARE(help.exit, 0);
            VERIFY_CONTAINS(help.out, "--json");
        }
        VERIFY_CONTAINS(cli_.text("--version").out, "Kernelpad ");
    }

    void everyFailureIsJsonWithItsKindAndCause_data()
    {
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* line, const char* verdict, const char* cause) {
            QTest::newRow(line) << QString(verdict) << QString(cause);
        };
        row(" ", "2 usage", "--help");
        row("rum", "2 usage", "rum");
        row("run --fast", "2 usage", "--fast");
        row("run --timeout 0", "2 usage", "--timeout");
        row("run --timeout nan", "2 usage", "--timeout takes seconds");
        row("array table.csv --offset -1", "2 usage", "--offset takes a whole number");
        row("bench --ops --side 99999999999999999999", "2 usage", "--side takes a whole number");
        row("run --set n", "2 usage", "'='");
        row("run --set m=1", "2 usage", "The notebook has n");
        row("run --load b=table.csv", "2 usage", "no array 'b'");
        row("run --key a=x", "2 usage", "--load");
        row("run --save a=out.xlsx", "2 usage", "npy");
        row("array table.csv --save out.xlsx", "2 usage", "npy");
        row("run --load a=table.csv --key a=t --save a=table.csv", "2 usage", "lose the rest");
        row("run --decimal ,", "2 usage", "--load");
        row("run --kernel k", "2 usage", ".cl files");
        row("run table.csv", "2 usage", "--load");
        row("run a.kpad b.cl", "2 usage", "either");
        row("build", "2 usage", ".cl");
        row("array", "2 usage", "FILE");
        row("array table.csv --shape 2,-2", "2 usage", "--shape");
        row("devices --type tpu", "2 usage", "tpu");
        row("devices --order-by colour", "2 usage", "colour");
        row("run gone.kpad", "2 input", "gone.kpad");
        row("run gone.cl", "2 input", "gone.cl");
        row("run escaped.kpad", "2 input", "Write the path with /");
        row("run --load a=gone.npy", "2 input", "gone.npy");
        row("run --save a=gone/a.npy", "2 input", "no folder");
        row("run --set n=5/2", "2 input", "//");
        row("array table.csv --dtype real", "2 input", "real");
        row("array table.csv --shape 3", "2 input", "[3]");
        row("run --device 99:0", "3 device", "99:0");
        row("run --set n=2**40", "3 device", "largest buffer");
    }

    void everyFailureIsJsonWithItsKindAndCause()
    {
        QFETCH(const QString, verdict);
        QFETCH(const QString, cause);
        const std::string got = cli_.json(QTest::currentDataTag()).verdict();
        VERIFY_CONTAINS(got, verdict.toStdString() + ": ");
        VERIFY_CONTAINS(got, cause.toStdString());
    }
};

KERNELPAD_TEST(VerbsTest)
#include "verbs_test.moc"
