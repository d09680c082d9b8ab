#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include <filesystem>
#include <map>
#include <set>

namespace kernelpad::ui {

/// Tells when files change, also when an editor saves by replacing them, or they appear or vanish.
class FileWatcher : public QObject {
    Q_OBJECT

public:
    FileWatcher();

    void watch(const std::set<std::filesystem::path>& files);

signals:
    void changed(const std::filesystem::path& file);

private:
    void subscribe();
    void compare();

    std::map<std::filesystem::path, std::string> stamps_;
    QFileSystemWatcher watcher_;
    QTimer settle_;
};

} // namespace kernelpad::ui
