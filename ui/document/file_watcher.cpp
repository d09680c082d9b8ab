#include <kernelpad/model/system/system.h>
#include <kernelpad/ui/document/file_watcher.h>
#include <kernelpad/ui/theme/widgets.h>

#include <QFileInfo>

namespace kernelpad::ui {

FileWatcher::FileWatcher()
{
    settle_.setSingleShot(true);
    settle_.setInterval(150);
    settle_.callOnTimeout(this, &FileWatcher::compare);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &settle_, qOverload<>(&QTimer::start));
    // A busy folder must not put the comparison off for ever.
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!settle_.isActive())
            settle_.start();
    });
}

void FileWatcher::watch(const std::set<std::filesystem::path>& files)
{
    bool differs =
        std::erase_if(stamps_, [&](const auto& entry) { return !files.contains(entry.first); }) > 0;
    for (const std::filesystem::path& file : files) {
        if (!stamps_.contains(file)) {
            stamps_[file] = stampOf(file);
            differs = true;
        }
    }
    if (differs)
        subscribe();
}

void FileWatcher::subscribe()
{
    if (const QStringList old = watcher_.files() + watcher_.directories(); !old.isEmpty())
        watcher_.removePaths(old);
    for (const auto& entry : stamps_)
        for (const std::filesystem::path& path : {entry.first, entry.first.parent_path()})
            if (QFileInfo::exists(qt(path.string())))
                watcher_.addPath(qt(path.string()));
}

void FileWatcher::compare()
{
    std::vector<std::filesystem::path> differing;
    for (auto& [file, stamp] : stamps_)
        if (const std::string now = stampOf(file); std::exchange(stamp, now) != now)
            differing.push_back(file);
    if (!differing.empty())
        subscribe();
    for (const std::filesystem::path& file : differing)
        emit changed(file);
}

} // namespace kernelpad::ui
