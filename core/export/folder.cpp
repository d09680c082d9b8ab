// An export leaves a list of its files' digests, so that the next can tell them from the user's
// own.

#include <kernelpad/export/export.h>
#include <kernelpad/io/files.h>
#include <kernelpad/io/npy.h>
#include <kernelpad/model/basics/bytes.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <QCryptographicHash>
#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <fmt/core.h>

namespace kernelpad::host {
namespace {

namespace fs = std::filesystem;

constexpr auto recordName = ".kernelpad-export";
constexpr int recordFormat = 1;

void produce(const DataFile& file, const io::ByteSink& sink)
{
    if (!file.array)
        return sink(file.text);
    if (file.name.ends_with(".npy"))
        sink(io::npyHeader(*file.array));
    sink(bytesAsText(file.array->bytes()));
}

QString digestOf(const DataFile& file)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    produce(file, [&](std::string_view bytes) { hash.addData(QByteArrayView(bytes)); });
    return hash.result().toHex();
}

/// Empty for anything but an ordinary file that can be read.
QString digestOnDisk(const fs::path& path)
{
    std::error_code error;
    QFile file(path);
    QCryptographicHash hash(QCryptographicHash::Sha256);
    const bool read = fs::is_regular_file(fs::symlink_status(path, error)) &&
                      file.open(QIODevice::ReadOnly) && hash.addData(&file);
    return read ? hash.result().toHex() : QString();
}

/// A record that is missing or damaged vouches for no file.
QJsonObject readRecord(const fs::path& folder)
{
    try {
        return QJsonDocument::fromJson(
                   QByteArray::fromStdString(io::readFile(folder / recordName, 1 << 20)))
            .object();
    } catch (const Error&) {
        return {};
    }
}

[[noreturn]] void refuse(const fs::path& folder, const std::string& cause)
{
    throw inputError("Can't export to '{}'. {}. Choose another folder.", folder.string(), cause);
}

void writeAll(const fs::path& folder, std::vector<DataFile> files)
{
    const QJsonObject record = readRecord(folder);
    if (record["format"].toInt() <= recordFormat) {
        QJsonObject digests = record["files"].toObject();
        for (const DataFile& file : files)
            digests[QString::fromStdString(file.name)] = digestOf(file);
        files.push_back(
            {recordName,
             QJsonDocument({{"format", recordFormat}, {"files", digests}}).toJson().toStdString()});
    }
    for (const DataFile& file : files)
        if (fs::is_directory(folder / file.name))
            refuse(folder, fmt::format("'{}' is a folder there", file.name));

    const QTemporaryDir staging(QString::fromStdString((folder / ".export-XXXXXX").string()));
    if (!staging.isValid())
        refuse(folder, staging.errorString().toStdString());
    const fs::path staged = staging.path().toStdString();
    for (const DataFile& file : files)
        io::writeFile(staged / file.name, [&](const io::ByteSink& sink) { produce(file, sink); });
    for (const DataFile& file : files)
        fs::rename(staged / file.name, folder / file.name);
}

} // namespace

std::vector<std::string> filesAtRisk(const fs::path& folder, const std::vector<DataFile>& files)
{
    const QJsonObject record = readRecord(folder);
    const QJsonObject digests =
        record["format"] == recordFormat ? record["files"].toObject() : QJsonObject();
    std::vector<std::string> names;
    for (const DataFile& file : files) {
        std::error_code error;
        if (!fs::exists(fs::symlink_status(folder / file.name, error)))
            continue;
        const QString digest = digestOnDisk(folder / file.name);
        if (digest != digests[QString::fromStdString(file.name)].toString() &&
            digest != digestOf(file))
            names.push_back(file.name);
    }
    return names;
}

void saveFiles(const fs::path& folder, const std::vector<DataFile>& files)
{
    bool made = false;
    const auto takeBack = [&] {
        std::error_code notEmpty;
        if (made)
            fs::remove(folder, notEmpty);
    };
    try {
        made = fs::create_directories(folder);
        writeAll(folder, files);
    } catch (const fs::filesystem_error& error) {
        takeBack();
        refuse(folder, error.code().message());
    } catch (const Error&) {
        takeBack();
        throw;
    }
}

} // namespace kernelpad::host
