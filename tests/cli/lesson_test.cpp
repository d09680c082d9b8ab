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
    QFile manual(projectFile("docs/lessons.md"));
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
        QCOMPARE(show(list["lessons"][16]["title"]), "'Tuning and the roofline'");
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
        VERIFY_CONTAINS(failed.verdict(), "1 check: Wrong result with n = 1000.");
        QCOMPARE(show(failed["fault"]["params"]), "{'n':1000}");
        QCOMPARE(command.json("lesson grade my.kpad --seed " + show(failed["seed"])).verdict(),
                 failed.verdict());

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
        // Right at the size that Check takes, so that they get to the device.
        handIn("1 crash.kpad", "wave[i + (get_global_size(0) > 99) * (1L << 40)] *= wave[i];");
        handIn("2 endless.kpad", "do *(volatile global float *)&wave[i] *= wave[i]; "
                                 "while (get_global_size(0) > 99);");
        command.folder.put("class/3 damaged.kpad", "\xFF\xFE");
        command.folder.put("class/4 nameless.cl", "");
        handIn("=Zoë, A./answer.kpad", "wave[i] *= wave[i];");
        command.folder.put("class/late.zip", "");

        VERIFY_CONTAINS(command.json("lesson grade class --out hello.kpad").verdict(), "in .csv");
        const Printed printed = command.json("lesson grade class --out grades.csv --timeout 8");
        const std::string table = command.folder.read("grades.csv");
        QVERIFY2(printed.verdict() == "1 check: 1 of 5 submissions passed.", table.c_str());
        QCOMPARE(printed["grades"].toArray().size(), 5);
        QVERIFY(printed["grades"][2].toObject().value("seed").isNull());
        VERIFY_CONTAINS(printed.warnings(), "Nothing was graded in 'late.zip'");
        VERIFY_CONTAINS(table, R"("1 crash.kpad","hello","failed","crash")");
        VERIFY_CONTAINS(table, R"("2 endless.kpad","hello","failed","timeout")");
        VERIFY_CONTAINS(table, R"("3 damaged.kpad","","failed","input")");
        VERIFY_CONTAINS(table, "doesn't say which lesson it answers");
        VERIFY_CONTAINS(table, "\"'=Zoë, A./answer.kpad\",\"hello\",\"passed\"");
    }

    void aTeacherVerifiesTheManualsLessonAndHandsItOut()
    {
        const Command command;
        command.folder.put("week 1/1.lesson", manualsLesson());
        const std::string course = " --course \"week 1\"";
        const Printed verified = command.json("lesson verify" + course);
        QCOMPARE(verified.verdict(), "0");
        QCOMPARE(verified["answers"].toArray().size(), 3);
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
