#pragma once

#include <QTemporaryDir>

#include <filesystem>
#include <fstream>

namespace kernelpad::test {

/// A folder for one test's files. Its name has a blank and letters from outside ASCII, as users'
/// folders do.
class Folder {
public:
    std::filesystem::path path() const { return folder_.path().toStdString(); }
    std::filesystem::path operator/(const std::string& name) const { return path() / name; }

    /// Writes a file, and makes the folders that its name holds.
    std::filesystem::path put(const std::string& name, std::string_view bytes) const
    {
        std::filesystem::create_directories((*this / name).parent_path());
        std::ofstream(*this / name, std::ios::binary) << bytes;
        return *this / name;
    }

    std::string read(const std::string& name) const
    {
        std::ifstream file(*this / name, std::ios::binary);
        return {std::istreambuf_iterator<char>(file), {}};
    }

private:
    QTemporaryDir folder_{QDir::tempPath() + "/Übung 港 XXXXXX"};
};

} // namespace kernelpad::test
