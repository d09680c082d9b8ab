#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/protocol/array_files.h>

#include <QCoreApplication>
#include <fmt/core.h>

namespace kernelpad {

class ArrayFiles::Mapping {
public:
    Mapping(const QString& path, bool owned) : file_(path), owned_(owned)
    {
        if (file_.open(QIODevice::ReadOnly)) {
            size_ = static_cast<std::size_t>(file_.size());
            data_ = reinterpret_cast<const std::byte*>(file_.map(0, file_.size()));
        }
        if (!data_)
            throw deviceError("The temporary file {} can't be read: {}.", path.toStdString(),
                              file_.errorString().toStdString());
        file_.close();
    }

    ~Mapping()
    {
        if (owned_)
            file_.remove();
    }

    const std::byte* data() const { return data_; }
    std::size_t size() const { return size_; }

private:
    QFile file_;
    bool owned_;
    const std::byte* data_ = nullptr;
    std::size_t size_ = 0;
};

Array ArrayFiles::share(const Array& array)
{
    return open(nameOf(array), array.dtype(), array.shape());
}

std::string ArrayFiles::mappedName(const Array& array) const
{
    for (const auto& [name, entry] : mappings_)
        if (const auto mapping = entry.lock(); mapping && mapping->data() == array.bytes().data())
            return name;
    return {};
}

bool ArrayFiles::isInFile(const Array& array) const
{
    // A mapping outlives its file, but the other end needs the file.
    const std::string name = mappedName(array);
    return !name.empty() && QFileInfo::exists(pathOf(name));
}

std::string ArrayFiles::newName()
{
    return fmt::format("{}-{}.array", QCoreApplication::applicationPid(), ++written_);
}

QString ArrayFiles::pathOf(const std::string& name) const
{
    return folder_.absoluteFilePath(QString::fromStdString(name));
}

std::string ArrayFiles::nameOf(const Array& array)
{
    if (array.size() == 0)
        return {};
    std::string name = mappedName(array);
    if (name.empty())
        name = newName();
    if (!isInFile(array))
        write(array, name);
    return name;
}

void ArrayFiles::makeFolder() const
{
    if (QFileInfo::exists(folder_.path()))
        return;
    QDir().mkpath(QFileInfo(folder_.path()).path());
    QDir().mkdir(folder_.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
}

void ArrayFiles::write(const Array& array, const std::string& name) const
{
    makeFolder();
    QFile file(pathOf(name));
    const auto size = static_cast<qint64>(array.bytes().size());
    if (file.open(QIODevice::WriteOnly | QIODevice::Unbuffered) &&
        file.write(reinterpret_cast<const char*>(array.bytes().data()), size) == size)
        return;
    const std::string cause = file.errorString().toStdString();
    file.remove();
    throw deviceError("An array of {} can't be stored in {}: {}. Make room there, or set "
                      "TMPDIR to a larger disk.",
                      formatBytes(array.bytes().size()), folder_.path().toStdString(), cause);
}

Array ArrayFiles::open(const std::string& name, DType dtype, Shape shape)
{
    const std::size_t size = byteCount(shape, itemSize(dtype));
    if (size == 0)
        return {dtype, std::move(shape), nullptr};
    std::erase_if(mappings_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<const Mapping> mapping = mappings_[name].lock();
    if (!mapping) {
        const QString fileName = QFileInfo(QString::fromStdString(name)).fileName();
        mapping = std::make_shared<const Mapping>(folder_.filePath(fileName), role_ == Role::Owner);
        mappings_[name] = mapping;
    }
    if (mapping->size() != size)
        throw Error(ErrorKind::Crash, "An array's file doesn't have the array's size.");
    return {dtype, std::move(shape), {mapping, mapping->data()}};
}

void ArrayFiles::removeLeftovers(qint64 processId)
{
    folder_.refresh();
    for (const QString& name : folder_.entryList({QString::number(processId) + "-*.array"}))
        if (mappings_[name.toStdString()].expired())
            folder_.remove(name);
}

} // namespace kernelpad
