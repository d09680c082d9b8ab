#include "cli/command.h"

#include <QRegularExpression>

using namespace kernelpad::test;

namespace {

constexpr auto comment = "// Replace wave[i] by its square.";

std::string replaced(const std::string& text, const char* old, const char* with)
{
    return QByteArray::fromStdString(text).replace(old, with).toStdString();
}

/// The lesson that the manual shows to teachers.
std::string manualsLesson()
{
    QFile manual(projectFile("docs/lesson-format.md"));
    manual.open(QIODevice::ReadOnly);
    return QRegularExpression("```toml\n(.*?)```", QRegularExpression::DotMatchesEverythingOption)
        .match(QString(manual.readAll()))
        .captured(1)
        .toStdString();
}

} // namespace

class LessonTest : public QObject {
    Q_OBJECT

private slots:
    void theCourseIsListedAndItsHintsComeOneAtATime()
    {
        const Command command;
        const Printed list = command.json("lesson list");
        QCOMPARE(show(list["lessons"][0]["id"]), "'hello'");
        QCOMPARE(show(list["lessons"][31]["title"]), "'Tuning and the roofline'");
        const Printed shown = command.json("lesson show bounds --hints 1");
        QCOMPARE(shown["hints"].toArray().size(), 1);
        QVERIFY(shown["solution"].isUndefined());
        VERIFY_CONTAINS(command.text("lesson show bounds --solution").out, "if (i >= n)");
        VERIFY_CONTAINS(command.json("lesson start bound").verdict(), "Did you mean 'bounds'?");
        VERIFY_CONTAINS(command.json("lesson").verdict(), "2 usage");
    }

    void aLessonIsStartedFailedAndPassed()
    {
        const Command command;
        VERIFY_CONTAINS(command.text("lesson start hello --out my.kpad").out, "Your task");
        const Printed failed = command.json("lesson grade my.kpad");
        VERIFY_CONTAINS(failed.verdict(), "1 check: Wrong result with n = 1.");
        QCOMPARE(show(failed["fault"]["params"]), "{'n':1}");
        QCOMPARE(show(failed["points"]) + '/' + show(failed["max_points"]), "0/10");
        QCOMPARE(command.json("lesson grade my.kpad --seed " + show(failed["seed"])).verdict(),
                 failed.verdict());
        command.json("lesson grade my.kpad --case bad.kpad --seed " + show(failed["seed"]));
        VERIFY_CONTAINS(command.json("run bad.kpad").verdict(),
                        failed["fault"]["message"].toString().toStdString());

        command.folder.put(
            "my.kpad", replaced(command.folder.read("my.kpad"), comment, "wave[i] *= wave[i];"));
        const Printed passed = command.json("lesson grade my.kpad");
        QCOMPARE(passed.verdict(), "0");
        QCOMPARE(passed.warnings(), "");
        VERIFY_CONTAINS(command.json("lesson grade my.kpad --lesson bounds").verdict(), "1 ");
        VERIFY_CONTAINS(command.json("lesson start hello --out my.kpad").verdict(),
                        "2 usage: 'my.kpad' exists");
        VERIFY_CONTAINS(command.json("lesson grade none.kpad").verdict(), "2 input");
        VERIFY_CONTAINS(command.json("lesson grade my.kpad --device 9:9").verdict(), "3 device");
    }

    void inAFolderEachBadSubmissionFailsAlone()
    {
        const Command command;
        command.text("lesson start hello");
        const std::string starter = command.folder.read("hello.kpad");
        const auto handIn = [&](const std::string& name, const char* body) {
            command.folder.put("class/" + name, replaced(starter, comment, body));
        };
        handIn("1 wild.kpad", "wave[i + (get_global_size(0) > 99) * (1L << 40)] *= wave[i];");
        handIn("2 endless.kpad", "do *(volatile global float *)&wave[i] *= wave[i]; "
                                 "while (get_global_size(0) > 99);");
        command.folder.put("class/3 damaged.kpad", "\xFF\xFE");
        command.folder.put("class/4 nameless.cl", "");
        handIn("=Zoë, A./answer.kpad", "wave[i] *= wave[i];");
        command.folder.put("class/late.zip", "");

        VERIFY_CONTAINS(command.json("lesson grade class --out hello.kpad").verdict(), "in .csv");
        const Printed printed = command.json("lesson grade class --out grades.csv --timeout 3");
        const std::string table = command.folder.read("grades.csv");
        QVERIFY2(printed.verdict() == "1 check: 1 of 5 submissions passed.", table.c_str());
        QCOMPARE(printed["grades"].toArray().size(), 5);
        QVERIFY(printed["grades"][2].toObject().value("seed").isNull());
        VERIFY_CONTAINS(printed.warnings(), "Nothing was graded in 'late.zip'");
        VERIFY_CONTAINS(table, R"("1 wild.kpad","hello","failed","finding")");
        VERIFY_CONTAINS(table, R"("2 endless.kpad","hello","failed","timeout")");
        VERIFY_CONTAINS(table, R"("3 damaged.kpad","","failed","input")");
        VERIFY_CONTAINS(table, "doesn't say which lesson it answers");
        VERIFY_CONTAINS(table, "\"'=Zoë, A./answer.kpad\",\"hello\",\"passed\"");
    }

    void aClassRunsHostProgramsOnlyIfTheTeacherAsks()
    {
        const Command command;
        const std::string mark = command.folder / "ran";
        command.folder.put("class/ann/host-program.py",
                           "open('" + mark + "', 'w').close()\ndef cubes(x): return x");
        VERIFY_CONTAINS(command.json("lesson grade class --gradebook book.csv").verdict(),
                        "3 device: 1 submission could not be graded. It is a host program");
        QVERIFY(!std::filesystem::exists(mark));
        VERIFY_CONTAINS(command.json("lesson grade class --host-programs").verdict(), "1 check");
        QVERIFY(std::filesystem::exists(mark));
    }

    void verifyNamesTheCaseThatALessonLacks()
    {
        const Command command;
        const std::string lesson =
            replaced(manualsLesson(), "{ n = 1000 }, { n = 64 }, { n = 70001 }", "{ n = 128 }");
        command.folder.put("week/1.lesson", replaced(replaced(lesson, "n = 70 ", "n = 64 "),
                                                     "n = 1000", "n = 1024"));
        const Printed verified = command.json("lesson verify --course week --device simulator");
        VERIFY_CONTAINS(
            verified.verdict(),
            "1 check: clip, line 4, without the test i < n: It passes, but it is wrong with n = ");
        VERIFY_CONTAINS(show(verified["mutants"]),
                        "one work-group does all of clip','verdict':'escaped'");
    }

    void anAssignmentIsPackedTakenAndMarked()
    {
        const Command command;
        command.folder.put("week/1.lesson",
                           replaced(manualsLesson(), "[params]", "# clamp does it\n[params]"));
        VERIFY_CONTAINS(command.json("lesson pack --course week --out week").verdict(),
                        "holds a lesson with its solution");
        QCOMPARE(command.json("lesson pack --course week --out handout").verdict(), "0");
        const std::string edition = command.folder.read("handout/1.lesson");
        for (const char* secret : {"clamp(a[i]", "fmin", "70001", "clamp does it"})
            QVERIFY2(edition.find(secret) == std::string::npos, secret);
        VERIFY_CONTAINS(command.json("lesson show clip --solution --course handout").verdict(),
                        "has no solution");

        command.text("lesson start clip --course handout");
        const std::string starter = command.folder.read("clip.kpad");
        const auto selfTest = [&](const std::string& name, const std::string& body) {
            const std::string file = "class/" + name + "_assignsubmission_file/clip.kpad";
            command.folder.put(
                file,
                replaced(starter, "{\n}", ("{ int i = get_global_id(0);" + body + '}').c_str()));
            return command.json("lesson grade --course handout --device simulator \"" + file + '"')
                .verdict();
        };
        QCOMPARE(selfTest("Ann Lee_1", "if (i < n) a[i] = fmax(fmin(a[i], 1), -1);"), "0");
        VERIFY_CONTAINS(
            selfTest("Ben_2", "if (i == 0) for (; i < n; i++) a[i] = clamp(a[i], -1.f, 1.f);"),
            "too serial");
        QCOMPARE(selfTest("Cy_3", "if (i < min(n, 2000)) a[i] = clamp(a[i], -1.f, 1.f);"), "0");
        command.folder.put("class/Dee_4_assignsubmission_file/essay.docx", "");

        const Printed marked = command.json("lesson grade class --course week --gradebook book.csv "
                                            "--feedback notes --junit j.xml --gradescope r.json");
        QCOMPARE(marked.verdict(), "1 check: 1 of 3 submissions passed.");
        QCOMPARE(command.folder.read("book.csv"),
                 "student,clip,total\r\n\"Ann "
                 "Lee\",5,5\r\n\"Ben\",4,4\r\n\"Cy\",0,0\r\n\"Dee\",0,0\r\n");
        VERIFY_CONTAINS(command.folder.read("notes/Cy.txt"), "Wrong result with n = 200");
        VERIFY_CONTAINS(command.folder.read("notes/Dee.txt"), "essay.docx");
        VERIFY_CONTAINS(command.folder.read("j.xml"), "too serial");
        VERIFY_CONTAINS(command.folder.read("r.json"), "Ann Lee: clip");

        // Handing in the same work twice earns Gradescope's points once.
        command.json("lesson grade class --course week --gradescope r.json");
        VERIFY_CONTAINS(command.folder.read("r.json"), "\"score\": 5,\n    \"tests\"");
    }

    void aTeacherVerifiesTheManualsLessonAndHandsItOut()
    {
        const Command command;
        command.folder.put("week 1/1.lesson", manualsLesson());
        const std::string course = " --course \"week 1\"";
        const Printed verified = command.json("lesson verify" + course);
        QCOMPARE(verified.verdict(), "0");
        QCOMPARE(verified["answers"].toArray().size(), 3);
        QCOMPARE(verified["mutants"].toArray().size(), 8);
        VERIFY_CONTAINS(command.json("run \"week 1/1.lesson\"").verdict(), "this is a lesson");
        QCOMPARE(command.json("lesson start clip" + course).verdict(), "0");
        VERIFY_CONTAINS(command.json("lesson grade clip.kpad").verdict(), "its own course");
        VERIFY_CONTAINS(command.json("lesson grade clip.kpad" + course).verdict(), "1 check");

        command.folder.put("week 1/1.lesson", replaced(manualsLesson(), "says = \"", "says = \"?"));
        VERIFY_CONTAINS(command.json("lesson verify" + course).verdict(), "It should be told \"?");
    }
};

KERNELPAD_TEST(LessonTest)
#include "lesson_test.moc"
