// Real programs under the real `kernelpad-cli capture`, and their notebooks under `run`.

#include "cli/command.h"

#include <fmt/core.h>

using namespace kernelpad;
using namespace kernelpad::test;

class ProgramsTest : public QObject {
    Q_OBJECT

    static QString program()
    {
        return QCoreApplication::applicationDirPath() + "/captured-program";
    }

    static Printed capture(const Command& command, const std::string& scene,
                           const std::string& flags = {})
    {
        return command.text("capture --json --out taken " + flags + " -- \"" +
                            program().toStdString() + "\" " + scene);
    }

    /// "put 2/7 same", for each.
    static std::string listed(const Printed& printed)
    {
        std::string text;
        for (const QJsonObject& one : objectsIn(printed["captures"]))
            text +=
                fmt::format("{}{} {}/{} {}", text.empty() ? "" : ", ",
                            one["kernel"].toString().toStdString(), one["launch"].toInt(),
                            one["launches"].toInt(), one["replays"].toBool() ? "same" : "differs");
        return text;
    }

    static void writeHeaders(const Command& command, const std::string& other = "b.h")
    {
        command.folder.put("headers/sub/a.h", "#include \"" + other + "\"\n#define A 10\n");
        command.folder.put("headers/sub/" + other, "#define B 20\n");
    }

    static void edit(const Command& command, const std::string& file, const std::string& old,
                     const std::string& text)
    {
        std::string source = command.folder.read(file);
        command.folder.put(file, source.replace(source.find(old), old.size(), text));
    }

private slots:
    void aLaunchReplaysAndTheProgramIsAsItWas_data()
    {
        QTest::addColumn<QString>("expected");
        for (const auto& [scene, expected] : {std::pair("arguments", "mix_in 0/1 same"),
                                              {"parts", "add 0/1 same"},
                                              {"images", "shade 0/1 same"},
                                              {"repeats", "put 0/7 same"},
                                              {"threads", "add 0/200 same"},
                                              {"gated", "put 1/2 same"},
                                              {"binary", "put 0/1 same"},
                                              {"includes", "put 0/1 same"},
                                              {"linked", "put 0/1 same"}})
            QTest::newRow(scene) << expected;
    }

    void aLaunchReplaysAndTheProgramIsAsItWas()
    {
        QFETCH(const QString, expected);
        const Command command;
        writeHeaders(command);
        const Printed taken = capture(command, QTest::currentDataTag());
        QCOMPARE(taken.verdict(), "0");
        QCOMPARE(listed(taken), expected.toStdString());
        QCOMPARE(taken["program_exit"].toInt(), 0);

        // It needs nothing outside its folder.
        const Command elsewhere;
        std::filesystem::rename(command.folder / "taken", elsewhere.folder / "moved");
        std::filesystem::remove_all(command.folder / "headers");
        const Printed run = elsewhere.json(
            "run moved/" + taken["captures"][0]["kernel"].toString().toStdString() + ".kpad");
        QCOMPARE(run.verdict(), "0");
        QCOMPARE(run["checks"].toArray().size(), 1);

        writeHeaders(command);
        QProcess alone;
        alone.setWorkingDirectory(command.folder.path().c_str());
        alone.start(program(), {QTest::currentDataTag()});
        QCOMPARE(taken.err, Command::finish(alone).out);
    }

    void anEditThatChangesTheResultsFails()
    {
        const Command command;
        QCOMPARE(capture(command, "arguments").verdict(), "0");
        edit(command, "taken/mix_in/source.cl", "v.z", "v.y");
        VERIFY_CONTAINS(command.json("run taken/mix_in.kpad").verdict(), "1 check: ");
    }

    void resultsThatWereThereBeforeDoNotPassForNew()
    {
        const Command command;
        QCOMPARE(listed(capture(command, "repeats", "--skip 5")), "put 5/7 same");
        edit(command, "taken/put/source.cl", "out[get_global_id(0)] = value;", "");
        VERIFY_CONTAINS(command.json("run taken/put.kpad").verdict(), "1 check: ");
    }

    void launchesAreChosenAndNoFileIsReplaced()
    {
        const Command command;
        command.folder.put("taken/put.kpad", "mine");
        const Printed taken = capture(command, "repeats --json", "--kernel put --skip 2 --count 2");
        QCOMPARE(listed(taken), "put 2/7 same, put 3/7 same");
        QCOMPARE(taken["program_exit"].toInt(), 5);
        QCOMPARE(command.folder.read("taken/put.kpad"), "mine");
        VERIFY_CONTAINS(command.folder.read("taken/put-3.kpad"), "value = 3");
        QCOMPARE(
            QDir((command.folder / "taken").c_str()).entryList({".r*"}, QDir::Dirs | QDir::Hidden),
            {});
        VERIFY_CONTAINS(capture(command, "repeats", "--kernel pot").verdict(),
                        "The program launched put (7 times). Did you mean 'put'?");
        QCOMPARE(listed(capture(command, "threads", "--skip 10 --count 6")).size(),
                 6 * 15 + 5 * 2U);
    }

    void headersStayFilesUnlessTheyLieOutsideTheSearchPath()
    {
        const Command command;
        writeHeaders(command);
        QCOMPARE(capture(command, "includes").verdict(), "0");
        QCOMPARE(command.folder.read("taken/put/sub/b.h"), "#define B 20\n");
        writeHeaders(command, "../../outer.h");
        QCOMPARE(listed(capture(command, "includes")), "put 0/1 same");
        VERIFY_CONTAINS(command.folder.read("taken/put-2/source.cl"), "#define B 20");
    }

    void whatCannotBeTakenIsNamed()
    {
        const Command command;
        VERIFY_CONTAINS(capture(command, "shared").warnings(), "shared virtual memory");
        VERIFY_CONTAINS(capture(command, "gated").warnings(), "user event");
        QCOMPARE(capture(command, "binary").verdict(), "0");
        const Printed fromDisk = capture(command, "binary");
        VERIFY_CONTAINS(fromDisk.verdict(), "2 input: No launch was captured");
        VERIFY_CONTAINS(show(fromDisk["not_captured"]), "as a binary");
        VERIFY_CONTAINS(command.text("capture --json -- true").verdict(),
                        "never asked OpenCL's loader");
        VERIFY_CONTAINS(command.text("capture --json -- ./missing").verdict(), "can't be started");
        QVERIFY(!std::filesystem::exists(command.folder / "captured"));
    }

    void aCrashKeepsWhatWasTakenAndTheLaunchAtFault()
    {
        const Command command;
        const Printed taken = capture(command, "crash");
        QCOMPARE(listed(taken), "put 0/1 same, wild 0/1 differs");
        // On a processor a signal ends it. A GPU's driver gives it an error, which it prints.
        const int exit = taken["program_exit"].toInt();
        QVERIFY(exit > 128 || (exit == 1 && taken.err.find("error -") != std::string::npos));
        QCOMPARE(command.json("check taken/wild.kpad")["findings"][0]["kind"], "bounds");
    }

    void theDiskHasALimit()
    {
        const Printed taken = capture(Command(), "large", "--count 3 --limit 5");
        QCOMPARE(listed(taken), "put 0/3 same, put 1/3 same");
        VERIFY_CONTAINS(taken.warnings(), "the limit of 5");
    }

    void pyOpenClIsCapturedThoughItsCacheIsWarm()
    {
        const Command command;
        command.folder.put("main.py",
                           "import numpy as np, pyopencl as cl, pyopencl.array as cla\n"
                           "queue = cl.CommandQueue(cl.create_some_context(False))\n"
                           "x = cla.to_device(queue, np.arange(1000, dtype='complex64'))\n"
                           "print((x * x)[3].get())\n");
        QProcess warmUp;
        warmUp.start("/usr/bin/python3", {(command.folder / "main.py").c_str()});
        QCOMPARE(Command::finish(warmUp).out, "(9+0j)\n");
        const Printed taken = command.text("capture --out taken -- /usr/bin/python3 main.py");
        VERIFY_CONTAINS(taken.out, "(9+0j)\ntaken/multiply.kpad: launch 1 of 1");
        const Printed debugged = command.json("debug taken/multiply.kpad --item 3");
        VERIFY_CONTAINS(show(debugged["history"]), "'value':9,'variable':'result.x'");
    }
};

KERNELPAD_TEST(ProgramsTest)
#include "programs_test.moc"

#include <fmt/core.h>
