#include <kernelpad/io/csv_field.h>
#include <kernelpad/io/files.h>
#include <kernelpad/lessons/classes/reports.h>

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QXmlStreamWriter>
#include <fmt/ranges.h>

#include <set>

namespace kernelpad {
namespace {

constexpr auto noAnswerFound = "No answer to this lesson was found.";

std::string fieldOnOneLine(std::string text)
{
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' '; }, ' ');
    return io::csvField(text);
}

/// XML can't hold control characters, even as entities, and a terminal would obey them.
QString withoutControls(const std::string& text)
{
    static const QRegularExpression control(R"([\x00-\x08\x0B-\x1F\x7F\x{FFFE}\x{FFFF}])");
    return QString::fromStdString(text).replace(control, " ");
}

std::string reportOn(const Grade* grade)
{
    if (!grade)
        return noAnswerFound;
    std::string text;
    for (const Criterion& criterion : grade->graded ? grade->criteria : std::vector<Criterion>())
        text += describeCriterion(criterion) + '\n';
    if (grade->fault)
        text += (text.empty() ? "" : "\n") + describeFault(*grade->fault) + '\n';
    for (const std::string& sentence : grade->unchecked)
        text += sentence + '\n';
    return text + (grade->seed == 0
                       ? ""
                       : fmt::format("Graded from {}, with seed {}.", grade->name, grade->seed));
}

} // namespace

std::string gradesAsCsv(const std::vector<Grade>& grades)
{
    std::string table =
        "submission,lesson,result,cause,message,not_checked,seed,points,max_points\r\n";
    for (const Grade& grade : grades) {
        const std::string unchecked = fmt::format("{}", fmt::join(grade.unchecked, " "));
        const std::optional<Fault>& fault = grade.fault;
        for (const std::string& field : {grade.name, grade.lesson, resultOf(grade),
                                         std::string(fault ? errorKindName(fault->kind) : ""),
                                         fault ? describeFault(*fault) : "", unchecked})
            table += fieldOnOneLine(field) + ',';
        table +=
            fmt::format("{},{},{:g}\r\n", grade.seed != 0 ? std::to_string(grade.seed) : "",
                        grade.graded ? fmt::format("{:g}", grade.points()) : "", grade.maxPoints());
    }
    return table;
}

const Grade* Marks::best(const Lesson& lesson) const
{
    // An ungraded answer ranks above a failed one, as it may yet pass.
    const auto rank = [](const Grade* grade) {
        return std::tuple(grade->passed(), !grade->graded, grade->points());
    };
    const Grade* found = nullptr;
    for (const Grade* grade : grades)
        if (grade->lesson == lesson.id && (!found || rank(found) < rank(grade)))
            found = grade;
    return found;
}

double Gradebook::totalOf(const Marks& marks) const
{
    double total = 0;
    for (const Lesson* lesson : lessons)
        if (const Grade* grade = marks.best(*lesson))
            total += grade->points();
    return total;
}

Gradebook gradebookOf(const Course& course, const std::string& lesson, const Roster& roster,
                      const std::vector<Grade>& grades)
{
    Gradebook book;
    for (const Lesson& one : course.lessons)
        if (lesson.empty() || one.id == lesson)
            book.lessons.push_back(&one);
    for (const Student& student : roster.students)
        book.rows.push_back({student});
    for (std::size_t i = 0; i < grades.size(); ++i)
        book.rows[roster.answers[i].student].grades.push_back(&grades[i]);
    return book;
}

std::string gradebookAsCsv(const Gradebook& book)
{
    std::string table = "student,";
    for (const Lesson* lesson : book.lessons)
        table += lesson->id + ',';
    table += "total\r\n";
    for (const Marks& marks : book.rows) {
        table += fieldOnOneLine(marks.student.name) + ',';
        bool isComplete = true;
        for (const Lesson* lesson : book.lessons) {
            const Grade* grade = marks.best(*lesson);
            isComplete = isComplete && (!grade || grade->graded);
            table += !grade ? "0," : grade->graded ? fmt::format("{:g},", grade->points()) : ",";
        }
        table += (isComplete ? fmt::format("{:g}", book.totalOf(marks)) : "") + "\r\n";
    }
    return table;
}

std::string gradebookAsJUnit(const Gradebook& book)
{
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuites");
    for (const Marks& marks : book.rows) {
        int failures = 0;
        int errors = 0;
        for (const Lesson* lesson : book.lessons) {
            const Grade* grade = marks.best(*lesson);
            errors += grade && !grade->graded ? 1 : 0;
            failures += !grade || (grade->graded && !grade->passed()) ? 1 : 0;
        }
        const QString student = withoutControls(marks.student.name);
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", student);
        xml.writeAttribute("tests", QString::number(book.lessons.size()));
        xml.writeAttribute("failures", QString::number(failures));
        xml.writeAttribute("errors", QString::number(errors));
        for (const Lesson* lesson : book.lessons) {
            const Grade* grade = marks.best(*lesson);
            xml.writeStartElement("testcase");
            xml.writeAttribute("classname", student);
            xml.writeAttribute("name", withoutControls(lesson->id));
            if (!grade || grade->fault) {
                xml.writeStartElement(grade && !grade->graded ? "error" : "failure");
                xml.writeAttribute(
                    "message", withoutControls(grade ? headlineOf(*grade->fault) : noAnswerFound));
                xml.writeCharacters(withoutControls(reportOn(grade)));
                xml.writeEndElement();
            }
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }
    xml.writeEndDocument();
    return bytes.toStdString();
}

std::string gradebookForGradescope(const Gradebook& book)
{
    QJsonArray tests;
    double score = 0;
    std::string remarks;
    for (const Marks& marks : book.rows) {
        score += book.totalOf(marks);
        const std::string owner = book.rows.size() > 1 ? marks.student.name + ": " : "";
        for (const Lesson* lesson : book.lessons) {
            const Grade* grade = marks.best(*lesson);
            tests.append(QJsonObject{{"name", withoutControls(owner + lesson->id)},
                                     {"score", grade ? grade->points() : 0},
                                     {"max_score", lesson->maxPoints()},
                                     {"output", withoutControls(reportOn(grade))},
                                     {"output_format", "text"}});
        }
        for (const std::string& remark : marks.student.remarks)
            remarks += remark + '\n';
        for (const Grade* grade : marks.grades)
            if (grade->criteria.empty())
                remarks += grade->name + ": " + grade->fault->message + '\n';
    }
    return QJsonDocument(QJsonObject{{"score", score},
                                     {"output", withoutControls(remarks)},
                                     {"output_format", "text"},
                                     {"tests", tests}})
        .toJson()
        .toStdString();
}

std::string feedbackFor(const Gradebook& book, const Marks& marks)
{
    double most = 0;
    std::string text;
    std::vector<std::string> missing;
    for (const Lesson* lesson : book.lessons) {
        most += lesson->maxPoints();
        if (const Grade* grade = marks.best(*lesson))
            text += fmt::format("\n{}: {}\n\n{}\n", lesson->notebook.title,
                                grade->graded ? fmt::format("{:g} of {:g} points", grade->points(),
                                                            grade->maxPoints())
                                              : "not graded",
                                reportOn(grade));
        else
            missing.push_back(lesson->id);
    }
    if (!missing.empty())
        text += fmt::format("\nNo answer was found for: {}.\n", fmt::join(missing, ", "));
    for (const Grade* grade : marks.grades)
        if (grade->criteria.empty())
            text += fmt::format("\n'{}' was not graded. {}\n", grade->name, grade->fault->message);
    for (const std::string& remark : marks.student.remarks)
        text += '\n' + remark + '\n';
    return withoutControls(fmt::format("{}: {:g} of {:g} points\n{}", marks.student.name,
                                       book.totalOf(marks), most, text))
        .toStdString();
}

void writeFeedback(const Gradebook& book, const std::filesystem::path& folder)
{
    static const QRegularExpression unsafe(R"(^[.\-]|[/\\:*?"<>|\x00-\x1F])");
    QDir().mkpath(folder.c_str());
    std::set<QString> taken;
    for (const Marks& marks : book.rows) {
        const QString stem =
            QString::fromStdString(marks.student.name).left(60).replace(unsafe, "_");
        QString name = stem;
        for (int number = 2; !taken.insert(name.toLower()).second; ++number)
            name = stem + '-' + QString::number(number);
        io::writeFile(folder / (name + ".txt").toStdString(), feedbackFor(book, marks));
    }
}

} // namespace kernelpad
