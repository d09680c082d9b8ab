#include <kernelpad/model/error.h>
#include <kernelpad/protocol/scratch.h>

namespace kernelpad {
namespace {

constexpr auto lockName = "owner.lock";

void removeAbandonedFolders()
{
    for (const QFileInfo& entry : QDir::temp().entryInfoList({QString(scratchPrefix) + '*'},
                                                             QDir::Dirs | QDir::NoSymLinks)) {
        QDir folder(entry.filePath());
        QLockFile lock(folder.filePath(lockName));
        lock.setStaleLockTime(0); // stale only if its process is gone, however old it is
        if (folder.exists(lockName) && lock.tryLock()) {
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
        throw Error(ErrorKind::Input, "No temporary folder can be made in " +
                                          QDir::tempPath().toStdString() + ": " +
                                          folder_.errorString().toStdString() +
                                          ". Set TMPDIR to a folder that you can write to.");
    removeAbandonedFolders();
    lock_.tryLock();
}

} // namespace kernelpad
