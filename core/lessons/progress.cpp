#include <kernelpad/io/files.h>
#include <kernelpad/lessons/progress.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/notebook/file/file.h>

#include <QDateTime>
#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLockFile>

namespace kernelpad {
namespace {

namespace fs = std::filesystem;

constexpr int progressFormat = 1;

struct Stored {
    Standing standing;
    bool damaged = false;
    bool later = false;
};

Stored load(const fs::path& file)
{
    Stored stored;
    if (!QFile::exists(file.c_str()))
        return stored;
    try {
        const QJsonObject json =
            QJsonDocument::fromJson(
                QByteArray::fromStdString(io::readFile(file, 4 * maxNotebookBytes)))
                .object();
        stored.later = json["format"].toInt() > progressFormat;
        stored.damaged = json["format"].toInt() < 1;
        if (stored.later || stored.damaged)
            return stored;
        stored.standing = {.passed = json["passed"].toBool(),
                           .hints = static_cast<std::size_t>(std::max(0, json["hints"].toInt())),
                           .time = json["time"].toInteger()};
        if (json.contains("work"))
            stored.standing.work = parseNotebook(json["work"].toString().toStdString(), "work");
    } catch (const Error&) {
        stored.damaged = true;
    }
    return stored;
}

} // namespace

CourseProgress::CourseProgress(const Course& course)
    : course_(course), folder_(io::userDataFolder() / "progress" /
                               (course.folder.empty() ? "built-in" : "course-" + course.title))
{
}

fs::path CourseProgress::fileOf(const Lesson& lesson) const
{
    return folder_ / (lesson.id + ".json");
}

Standing CourseProgress::of(const Lesson& lesson) const
{
    return load(fileOf(lesson)).standing;
}

Standing CourseProgress::change(const Lesson& lesson,
                                const std::function<void(Standing&)>& change) const
{
    const fs::path file = fileOf(lesson);
    QDir().mkpath(folder_.c_str());
    QLockFile lock(QString(file.c_str()) + ".lock");
    if (!lock.tryLock(2000) && lock.error() == QLockFile::LockFailedError)
        throw Error(ErrorKind::Input, "Another window is writing '" + file.string() + "'.");
    auto [standing, damaged, later] = load(file);
    if (later)
        throw Error(ErrorKind::Input,
                    "'" + file.string() + "' was written by a newer Kernelpad, and is left alone.");
    const qint64 now = QDateTime::currentMSecsSinceEpoch();
    if (damaged)
        QFile::rename(file.c_str(),
                      QString("%1.%2.damaged").arg(file.c_str(), QString::number(now)));
    change(standing);

    QJsonObject json{{"format", progressFormat},
                     {"passed", standing.passed},
                     {"hints", static_cast<qint64>(standing.hints)},
                     {"time", now}};
    if (standing.work) {
        const std::string text = formatNotebook(*standing.work);
        // What wouldn't open again must not replace what does.
        standing.work = parseNotebook(text, "The notebook");
        json["work"] = QString::fromStdString(text);
    }
    io::writeFile(file, QJsonDocument(json).toJson().toStdString());
    standing.time = now;
    return standing;
}

fs::path CourseProgress::setAside(const Lesson& lesson, const Notebook& work,
                                  const std::string& tag) const
{
    fs::path file = folder_ / (lesson.id + '.' + tag + ".kpad");
    writeNotebook(file, work, {});
    return file;
}

const Lesson* CourseProgress::toContinue() const
{
    std::vector<Standing> standings;
    for (const Lesson& lesson : course_.lessons)
        standings.push_back(of(lesson));
    const auto latest = static_cast<std::size_t>(
        std::ranges::max_element(standings, {}, &Standing::time) - standings.begin());
    for (std::size_t i = 0; i < standings.size(); ++i)
        if (const std::size_t index = (latest + i) % standings.size(); !standings[index].passed)
            return &course_.lessons[index];
    return nullptr;
}

} // namespace kernelpad
