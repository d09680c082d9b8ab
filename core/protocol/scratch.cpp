#include <kernelpad/model/basics/error.h>
#include <kernelpad/protocol/scratch.h>

#include <QDateTime>

namespace kernelpad {
namespace {

constexpr auto lockName = "owner.lock";

/// A folder that another Kernelpad has only just made has no lock yet.
bool isBeingMade(const QFileInfo& entry)
{
    return QDir(entry.filePath()).isEmpty() &&
           entry.lastModified().secsTo(QDateTime::currentDateTime()) < 10;
}

void removeAbandonedFolders()
{
    for (const QFileInfo& entry : QDir::temp().entryInfoList({QString(scratchPrefix) + '*'},
                                                             QDir::Dirs | QDir::NoSymLinks)) {
        QDir folder(entry.filePath());
        QLockFile lock(folder.filePath(lockName));
        lock.setStaleLockTime(0); // stale only if its process is gone, however old it is
        if (!isBeingMade(entry) && lock.tryLock()) {
            lock.unlock();
            folder.removeRecursively();
        }
    }
}

} // namespace

Scratch::Scratch()
    : folder_(QDir::temp().filePath(QString(scratchPrefix) + "XXXXXX")),
      lock_(folder_.filePath(lockName)), arrays_(folder_.path(), ArrayFiles::Role::Owner)
{
    if (!folder_.isValid())
        throw Error(ErrorKind::Device, "No temporary folder can be made in " +
                                           QDir::tempPath().toStdString() + ": " +
                                           folder_.errorString().toStdString() +
                                           ". Set TMPDIR to a folder that you can write to.");
    lock_.tryLock();
    removeAbandonedFolders();
}

void Scratch::restore()
{
    if (QFile::exists(folder_.filePath(lockName)))
        return;
    arrays_.makeFolder();
    lock_.unlock();
    lock_.tryLock();
}

} // namespace kernelpad
