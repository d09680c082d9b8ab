// Answers as students might write them (tests/data/answers). KERNELPAD_LONG_TESTS grades each on 20
// seeds.

#include "lessons/examiner.h"

#include <QDir>

using namespace kernelpad;
using namespace kernelpad::test;

class AnswersTest : public QObject {
    Q_OBJECT

    Course course_ = builtInCourse();
    Examiner examiner_;

private slots:
    void eachIsJudgedRightly_data()
    {
        const QStringList names =
            QDir(projectFile("tests/data/answers")).entryList({"*.cl", "*.py"});
        QVERIFY(names.size() > 80);
        QTest::addColumn<bool>("isRight");
        for (const QString& name : names)
            QTest::newRow(qPrintable(name)) << name.startsWith('r');
    }

    void eachIsJudgedRightly()
    {
        QFETCH(const bool, isRight);
        const std::string name = QTest::currentDataTag();
        const Lesson* lesson = nullptr;
        for (const Lesson& one : course_.lessons)
            if (name.substr(name.find('-') + 1).starts_with(one.id + '-'))
                lesson = &one;
        QVERIFY(lesson);
        const Submission answer = readSubmission(projectFile("tests/data/answers/" + name));
        Lesson beside = *lesson;
        beside.folder = answer.folder;

        examiner_.options.explains = false;
        for (std::uint32_t seed = 1; seed <= (wantsLongTests() ? 20 : 1); ++seed) {
            examiner_.options.seed = seed;
            const std::string told = examiner_.markNotebook(beside, answer.notebook);
            const Grade& grade = examiner_.grade;
            QVERIFY2(grade.graded && grade.passed() == isRight, told.c_str());
            QVERIFY2(isRight || grade.fault->kind != ErrorKind::Build, told.c_str());
            QVERIFY2(name[0] != 'w' || grade.points() == 0, told.c_str());
            QVERIFY2(name[0] != 'p' || grade.fault->title.starts_with("Right, but"), told.c_str());
        }
    }
};

KERNELPAD_TEST(AnswersTest)
#include "answers_test.moc"
