// A class's folder or archive, and the reports on it. None of this needs a device.

#include "lessons/examiner.h"

#include <kernelpad/lessons/classes/reports.h>

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QXmlStreamReader>
#include <zip.h>

using namespace kernelpad;
using namespace kernelpad::test;

namespace {

using Members = std::vector<std::pair<std::string, std::string>>;

std::string zipOf(const Members& members)
{
    const Folder folder;
    zip_t* archive = zip_open((folder / "made.zip").c_str(), ZIP_CREATE, nullptr);
    for (const auto& [name, bytes] : members)
        zip_file_add(archive, name.c_str(),
                     zip_source_buffer(archive, bytes.data(), bytes.size(), 0), ZIP_FL_ENC_UTF_8);
    zip_close(archive);
    return folder.read("made.zip");
}

/// "Ann: a.kpad b.cl; Ben:"
std::string whoHasWhat(const Roster& roster)
{
    std::string text;
    for (std::size_t i = 0; i < roster.students.size(); ++i) {
        text += (i > 0 ? "; " : "") + roster.students[i].name + ':';
        for (const HandedIn& answer : roster.answers)
            text += answer.student == i ? ' ' + answer.file.filename().string() : "";
    }
    return text;
}

constexpr auto usesAdd = "format = 1\nprogram.files = 'add.cl'";

} // namespace

class ClassesTest : public QObject {
    Q_OBJECT

    Course course_ = builtInCourse();
    Folder folder_;

    Roster read(const Members& members)
    {
        return readRoster(folder_.put("class.zip", zipOf(members)), course_);
    }

private slots:
    void aFolderYieldsItsNotebooksAndTheSourcesThatStandAlone()
    {
        const Folder folder;
        VERIFY_ERROR(Input, "holds no files", readRoster(folder.path(), course_));
        folder.put("anna/answer.kpad", usesAdd);
        folder.put("anna/add.cl", "");
        folder.put("ben.cl", "#include \"ben.h\"");
        folder.put("ben.h", "");
        folder.put("carl/thief.kpad", "format = 1\nprogram.files = '../ben.cl'");
        folder.put("dora.KPAD", "damaged");
        folder.put("emil.cl.txt", "");
        folder.put("grades.csv", "");
        folder.put("feedback/anna.txt", "");
        folder.put(".DS_Store", "");
        QCOMPARE(readRoster(folder / "", course_, {folder / "feedback"}).warning, "");

        folder.put("fay.zip", zipOf({{"work/1.cl", ""}}));
        folder.put("gus/answer.docx", "");
        std::filesystem::create_directory(folder / "hal");
        const Roster roster = readRoster(folder.path(), course_, {folder / "feedback"});
        VERIFY_CONTAINS(roster.warning, "Nothing was graded in 'gus' and 'hal'.");
        QCOMPARE(whoHasWhat(roster),
                 "anna: answer.kpad; ben: ben.cl; carl: thief.kpad; dora: dora.KPAD; "
                 "emil: emil.cl.txt; fay: 1.cl; gus:; hal:");
        QCOMPARE(roster.answers.front().file, folder / "anna/answer.kpad");
    }

    void moodlesNamesAreUndoneWithOrWithoutFolders()
    {
        const Roster roster =
            read({{"Zoë O'Neil_12_assignsubmission_file/a.kpad", usesAdd},
                  {"Zoë O'Neil_12_assignsubmission_file/add.cl", ""},
                  {"Ann Lee_13_assignsubmission_file_/hello.cl", ""},
                  {"Ann Lee_14_assignsubmission_file_a.kpad", usesAdd},
                  {"Ann Lee_14_assignsubmission_file_add.cl", ""},
                  {"Bo Li_15_assignsubmission_onlinetext/onlinetext.html", "Sorry"},
                  {"Cy_16_assignsubmission_file/all.zip",
                   zipOf({{"x/1.kpad", ""}, {"__MACOSX/x/._1.kpad", ""}})}});
        QCOMPARE(
            whoHasWhat(roster),
            "Ann Lee (13): hello.cl; Ann Lee (14): a.kpad; Bo Li:; Cy: 1.kpad; Zoë O'Neil: a.kpad");
        VERIFY_CONTAINS(roster.students[2].remarks.at(0), "onlinetext.html' was not graded");
    }

    void canvassNamesAreUndoneAlsoForLateAndRepeatedUploads()
    {
        const Members members{{"leeann_4711_880021_a-2.kpad", usesAdd},
                              {"leeann_4711_880022_add-1.cl", "kernel"},
                              {"müllerbo_LATE_4712_880023_1_2_hello.cl", ""},
                              {"licy_4713_text.html", ""},
                              {"o'day-wu_late_4714_880025_c.cl", ""},
                              {"anon_Xy3Zq_880024_b.cl", ""}};
        const std::string expected =
            "anon_Xy3Zq: b.cl; leeann: a-2.kpad; licy:; müllerbo: 1_2_hello.cl; o'day-wu: c.cl";
        const Roster roster = read(members);
        QCOMPARE(whoHasWhat(roster), expected);
        QVERIFY(std::filesystem::exists(roster.answers[1].file.parent_path() / "add.cl"));

        const Folder unpacked;
        for (const auto& [name, bytes] : members)
            unpacked.put(name, bytes);
        QCOMPARE(whoHasWhat(readRoster(unpacked.path(), course_)), expected);
    }

    void aFolderAroundEverythingIsNoStudent()
    {
        QCOMPARE(
            whoHasWhat(read({{"week 1/", ""}, {"week 1/ann/a.cl", ""}, {"week 1\\ben\\b.cl", ""}})),
            "ann: a.cl; ben: b.cl");
    }

    void noPathLeadsOutOfTheFolderThatIsUnpackedInto()
    {
        const std::string outside = folder_ / "outside.cl";
        const Roster roster =
            read({{"ann/a.cl", ""},
                  {outside, ""},
                  {"../../up.cl", ""},
                  {"ben/../../up.cl", ""},
                  {"ben\\..\\..\\up.cl", ""},
                  {"Cy_1_assignsubmission_file_..", ""},
                  {"dee/in.zip", zipOf({{"../../../up.cl", ""}, {outside, ""}})}});
        QCOMPARE(whoHasWhat(roster), "Cy:; ann: a.cl; ben:; dee:");
        VERIFY_CONTAINS(roster.warning, "lead out of the archive");
        VERIFY_CONTAINS(roster.students[3].remarks.at(0), "leads out of the archive");
        QVERIFY(!std::filesystem::exists(outside));
        QVERIFY(!QFile::exists(roster.unpacked->filePath("../up.cl")));
        QVERIFY(!QDirIterator(roster.unpacked->path(), {"up.cl"}, QDir::Files,
                              QDirIterator::Subdirectories)
                     .hasNext());
    }

    void oneStudentsOversizedOrDamagedFileCostsNobodyElse()
    {
        const std::string inner = zipOf({{"a.cl", ""}});
        const Roster roster = read({{"ann/huge.cl", std::string(maxAnswerBytes + 1, ' ')},
                                    {"ben/cut.zip", inner.substr(0, inner.size() / 2)},
                                    {"cy/deep.zip", zipOf({{"deeper.zip", inner}})},
                                    {"dee/a.cl", ""}});
        QCOMPARE(whoHasWhat(roster), "ann:; ben:; cy:; dee: a.cl");
        VERIFY_CONTAINS(roster.students[0].remarks.at(0), "more than the limit of 16.0 MiB");
        VERIFY_CONTAINS(roster.students[1].remarks.at(0), "damaged");
        VERIFY_CONTAINS(roster.students[2].remarks.at(0), "inside a student's archive");
        VERIFY_ERROR(Input, "damaged", readRoster(folder_.put("cut.zip", "PK"), course_));
    }

    void theBestAnswerCountsAndNamesAndMessagesStayText()
    {
        const Lesson& hello = course_.lesson("hello");
        const std::string name = "=1+1, \"<Ann>\"\x01";
        const Roster roster{{{name}, {"../ben", {"'b.docx' was not graded."}}, {"cy"}},
                            {{.student = 0}, {.student = 0}, {.student = 2}}};
        std::vector<Grade> grades(3, {.name = "\t@x.kpad",
                                      .lesson = "hello",
                                      .seed = 7,
                                      .fault = Fault{ErrorKind::Build, "No", "a\n]]><b>\x1B"},
                                      .criteria = criteriaOf(hello)});
        grades[0].criteria[0].isMet = true;
        grades[2].graded = false;
        const Gradebook book = gradebookOf(course_, "hello", roster, grades);

        QCOMPARE(gradebookAsCsv(book), "student,hello,total\r\n\"'=1+1, \"\"<Ann>\"\" "
                                       "\",6,6\r\n\"../ben\",0,0\r\n\"cy\",,\r\n");
        VERIFY_CONTAINS(
            gradesAsCsv(grades),
            "seed,points,max_points\r\n\"' @x.kpad\",\"hello\",\"failed\",\"build\",\"No. a ]]><b> "
            "\",\"\",7,6,10\r\n");

        QXmlStreamReader xml(QByteArray::fromStdString(gradebookAsJUnit(book)));
        QStringList seen;
        while (!xml.atEnd())
            if (xml.readNext() == QXmlStreamReader::StartElement)
                seen << xml.name().toString() + xml.attributes().value("name").toString();
        QVERIFY(!xml.hasError());
        QCOMPARE(seen.join('|'), "testsuites|testsuite=1+1, \"<Ann>\" "
                                 "|testcasehello|failure|testsuite../"
                                 "ben|testcasehello|failure|testsuitecy|testcasehello|error");

        const QJsonDocument json = QJsonDocument::fromJson(gradebookForGradescope(book).c_str());
        QCOMPARE(json["score"].toDouble(), 6);
        QCOMPARE(json["tests"][1]["max_score"].toDouble(), 10);

        writeFeedback(book, folder_ / "feedback");
        VERIFY_CONTAINS(folder_.read("feedback/_._ben.txt"), "0 of 10 points");
        VERIFY_CONTAINS(folder_.read("feedback/_._ben.txt"), "'b.docx' was not graded.");
        QCOMPARE(QDir(folder_ / "feedback").entryList(QDir::Files).size(), 3);
    }
};

KERNELPAD_TEST(ClassesTest)
#include "classes_test.moc"
