#include <kernelpad/io/files.h>
#include <kernelpad/io/input_file.h>
#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/units.h>

#include <QResource>
#include <QSaveFile>
#include <QStandardPaths>

namespace kernelpad::io {

std::string readFile(const std::filesystem::path& path, std::size_t sizeLimit)
{
    try {
        InputFile file(path);
        if (file.size() > sizeLimit)
            throw inputError("It holds {}, and the limit for such a file is {}.",
                             formatBytes(file.size()), formatBytes(sizeLimit));
        return file.readAll();
    } catch (const Error& error) {
        throw aboutFile("read", path, error);
    }
}

void writeFile(const std::filesystem::path& path, std::string_view bytes)
{
    writeFile(path, [bytes](const ByteSink& sink) { sink(bytes); });
}

void writeFile(const std::filesystem::path& path,
               const std::function<void(const ByteSink&)>& produce)
{
    try {
        // QSaveFile would put an ordinary file in the place of a pipe or a device.
        std::error_code missing;
        if (std::filesystem::exists(path, missing))
            requireOrdinaryFile(path);
        else if (path.has_parent_path() && !std::filesystem::exists(path.parent_path(), missing))
            throw inputError("There is no folder '{}'.", path.parent_path().string());

        QSaveFile file(toQString(path));
        const auto check = [&file](bool succeeded) {
            if (!succeeded)
                throw inputError("{}. Nothing was changed; try another place.",
                                 file.errorString().toStdString());
        };
        check(file.open(QIODevice::WriteOnly));
        produce([&](std::string_view bytes) {
            check(bytes.empty() ||
                  file.write(bytes.data(), std::ssize(bytes)) == std::ssize(bytes));
        });
        // A failure of the last buffered write would go unnoticed by commit().
        check(file.flush() && file.commit());
    } catch (const Error& error) {
        throw aboutFile("save", path, error);
    }
}

std::string readResource(const std::string& name)
{
    return QResource(QString::fromStdString(name)).uncompressedData().toStdString();
}

std::filesystem::path userDataFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString() +
           "/kernelpad";
}

} // namespace kernelpad::io
