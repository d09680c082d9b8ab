#include <kernelpad/io/files.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/ui/document/recovery.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QCryptographicHash>
#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUuid>

namespace kernelpad::ui {
namespace {

constexpr int recoveryFormat = 1;

QDir recoveryFolder()
{
    const QDir folder(io::userDataFolder() / "recovery");
    folder.mkpath(".");
    return folder;
}

QString digestOnDisk(const Document& document, const std::filesystem::path& file)
{
    return QCryptographicHash::hash(QByteArray::fromStdString(document.bytesOnDisk(file)),
                                    QCryptographicHash::Sha256)
        .toHex();
}

QByteArray encode(const Document& document)
{
    QJsonObject sources;
    QJsonObject digests;
    for (const auto& [file, bytes] : document.overlays()) {
        sources[qt(file.string())] = QString(QByteArray::fromStdString(bytes).toBase64());
        digests[qt(file.string())] = digestOnDisk(document, file);
    }
    if (!document.path().empty())
        digests[qt(document.path().string())] = digestOnDisk(document, document.path());
    return QJsonDocument({{"format", recoveryFormat},
                          {"path", qt(document.path().string())},
                          {"folder", qt(document.folder().string())},
                          {"notebook", qt(formatNotebook(document.whole()))},
                          {"text", document.textFault() ? qt(document.text()) : QJsonValue()},
                          {"sources", sources},
                          {"digests", digests}})
        .toJson();
}

NotebookFile savedForm(const std::filesystem::path& path)
{
    try {
        return path.empty() ? NotebookFile() : readNotebook(path);
    } catch (const Error&) {
        return {}; // the copy is then all that there is
    }
}

} // namespace

Recovery::Recovery(Document& document)
    : document_(document), file_(recoveryFolder().filePath(
                               QUuid::createUuid().toString(QUuid::WithoutBraces) + ".json")),
      lock_(file_ + ".lock")
{
    writer_.setMaxThreadCount(1); // so that copies land in order
    delay_.setSingleShot(true);
    delay_.setInterval(1000);
    delay_.callOnTimeout(this, &Recovery::flush);
    connect(&document, &Document::changed, this, [this] {
        if (!delay_.isActive())
            delay_.start();
    });
}

Recovery::~Recovery()
{
    writer_.waitForDone();
    QFile::remove(file_);
}

void Recovery::flush()
{
    delay_.stop();
    if (!document_.isModified())
        return writer_.start([file = file_] { QFile::remove(file); });
    if (!lock_.isLocked())
        lock_.tryLock();
    writer_.start([file = file_, bytes = encode(document_)] {
        try {
            io::writeFile(file.toStdString(), bytes.toStdString());
        } catch (const Error& error) {
            qWarning("Unsaved work can't be kept for recovery. %s", error.what());
        }
    });
}

QStringList Recovery::abandoned()
{
    QStringList copies;
    for (const QFileInfo& copy :
         recoveryFolder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        QLockFile lock(copy.filePath() + ".lock");
        lock.setStaleLockTime(0); // stale only if its process is gone, however old it is
        if (lock.tryLock())
            copies << copy.filePath();
    }
    return copies;
}

void Recovery::restore(const QString& copy)
{
    constexpr std::size_t largestCopy = 256 << 20;
    const QJsonObject json =
        QJsonDocument::fromJson(
            QByteArray::fromStdString(io::readFile(copy.toStdString(), largestCopy)))
            .object();
    if (json["format"].toInt() != recoveryFormat)
        throw Error(ErrorKind::Input, "The unsaved work in " + copy.toStdString() +
                                          " is damaged, or needs a newer Kernelpad.");
    const Notebook work =
        parseNotebook(json["notebook"].toString().toStdString(), copy.toStdString());
    const std::filesystem::path path = json["path"].toString().toStdString();

    document_.reset(savedForm(path), path, json["folder"].toString().toStdString());
    document_.editWhole({}, [&](Notebook& notebook) { notebook = work; });
    if (json["text"].isString())
        document_.editText(json["text"].toString().toStdString());
    const QJsonObject sources = json["sources"].toObject();
    for (auto source = sources.begin(); source != sources.end(); ++source)
        document_.editSource(source.key().toStdString(),
                             QByteArray::fromBase64(source->toString().toLatin1()).toStdString());
    document_.undoStack().clear(); // one slip of Ctrl+Z must not undo the whole recovery

    const QJsonObject digests = json["digests"].toObject();
    for (auto digest = digests.begin(); digest != digests.end(); ++digest)
        if (QFile::exists(digest.key()) &&
            digest->toString() != digestOnDisk(document_, digest.key().toStdString()))
            document_.noteConflict(digest.key().toStdString());

    flush();
    writer_.waitForDone();
    if (QFile::exists(file_) || !document_.isModified())
        QFile::remove(copy);
}

} // namespace kernelpad::ui
