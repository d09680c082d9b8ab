#include <kernelpad/io/files.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/runner/baseline.h>

#include <QCryptographicHash>
#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>

namespace kernelpad {
namespace {

constexpr int baselineFormat = 1;

QString fileFor(const std::filesystem::path& notebook)
{
    const QByteArray key =
        QByteArray::fromStdString(std::filesystem::weakly_canonical(notebook).string());
    return QString::fromStdString(io::userDataFolder() / "baselines/") +
           QCryptographicHash::hash(key, QCryptographicHash::Sha256).toHex().left(32) + ".json";
}

QJsonObject read(const QString& name)
{
    QFile file(name);
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object()
                                          : QJsonObject();
}

} // namespace

std::optional<Baseline> loadBaseline(const std::filesystem::path& notebook)
{
    const QJsonObject json = read(fileFor(notebook));
    if (json["format"] != baselineFormat)
        return std::nullopt;
    Baseline baseline{{.folder = json["folder"].toString().toStdString()},
                      json["date"].toString().toStdString()};
    try {
        baseline.version.notebook =
            parseNotebook(json["notebook"].toString().toStdString(), "the baseline");
    } catch (const Error&) {
        return std::nullopt;
    }
    const QJsonObject files = json["files"].toObject();
    for (const QString& file : files.keys())
        baseline.version.files[file.toStdString()] =
            QByteArray::fromBase64(files[file].toString().toLatin1()).toStdString();
    return baseline;
}

void storeBaseline(const std::filesystem::path& notebook, const std::optional<Baseline>& baseline)
{
    const QString name = fileFor(notebook);
    if (read(name)["format"].toInt() > baselineFormat)
        throw Error(
            ErrorKind::Input,
            "A newer Kernelpad has stored a baseline for this notebook, which is left as it is.");
    if (!baseline) {
        QFile::remove(name);
        return;
    }
    QJsonObject files;
    for (const auto& [file, bytes] : baseline->version.files)
        files[file.c_str()] = QString(QByteArray::fromStdString(bytes).toBase64());
    const QJsonDocument json(
        {{"format", baselineFormat},
         {"path", notebook.c_str()},
         {"date", baseline->date.c_str()},
         {"folder", baseline->version.folder.c_str()},
         {"notebook", QString::fromStdString(formatNotebook(baseline->version.notebook))},
         {"files", files}});
    QFileInfo(name).dir().mkpath(".");
    io::writeFile(name.toStdString(), json.toJson().toStdString());
}

} // namespace kernelpad
