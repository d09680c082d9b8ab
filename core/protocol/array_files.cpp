#include <kernelpad/model/basics/error.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/parallel.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/system/memory.h>
#include <kernelpad/protocol/array_files.h>

#include <QCoreApplication>
#include <fmt/core.h>

#include <cstring>

namespace kernelpad {

class ArrayFiles::Mapping {
public:
    /// Of a file that is there.
    Mapping(const QString& path, bool owned, QFile::MemoryMapFlags flags = QFile::NoOptions)
        : file_(path), owned_(owned)
    {
        if (file_.open(QIODevice::ReadOnly))
            map(flags);
        if (!data_)
            throw deviceError("The temporary file {} can't be read: {}.", path.toStdString(),
                              file_.errorString().toStdString());
    }

    /// Of a new file, to be filled. It is removed again unless it is handed over.
    Mapping(const QString& path, std::size_t size) : file_(path), owned_(true), isWritable_(true)
    {
        const bool isOpen = file_.open(QIODevice::ReadWrite);
        const std::error_code failure =
            isOpen ? reserveFile(file_.handle(), size) : std::error_code();
        if (isOpen && !failure)
            map(QFile::NoOptions);
        if (data_)
            return;
        const std::string cause = failure ? failure.message() : file_.errorString().toStdString();
        file_.remove();
        throw deviceError("An array of {} can't be stored in {}: {}. Make room there, or set "
                          "TMPDIR to a larger disk.",
                          formatBytes(size), QFileInfo(path).path().toStdString(), cause);
    }

    ~Mapping()
    {
        if (owned_)
            file_.remove();
    }

    /// Ends the writing of a new file, and does nothing for any other. With `staysOwned`, this
    /// mapping still removes the file when it goes.
    void handOver(bool staysOwned)
    {
        if (std::exchange(isWritable_, false)) {
            makeReadOnly({data_, size_});
            owned_ = staysOwned;
        }
    }

    std::byte* data() const { return data_; }
    std::size_t size() const { return size_; }

private:
    void map(QFile::MemoryMapFlags flags)
    {
        size_ = static_cast<std::size_t>(file_.size());
        data_ = reinterpret_cast<std::byte*>(file_.map(0, file_.size(), flags));
        if (data_)
            file_.close();
    }

    QFile file_;
    bool owned_;
    bool isWritable_ = false;
    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
};

std::shared_ptr<ArrayFiles::Mapping> ArrayFiles::create(const std::string& name,
                                                        std::size_t size) const
{
    makeFolder();
    return std::make_shared<Mapping>(pathOf(name), size);
}

ArrayBuilder ArrayFiles::allocate(DType dtype, const Shape& shape)
{
    constexpr std::size_t smallest = 64 << 10;
    const std::size_t size = byteCount(shape, itemSize(dtype));
    if (size < smallest)
        return {dtype, shape};
    requireFreeMemory(size, "An array " + formatArrayType(dtype, shape));
    const std::string name = newName();
    const std::shared_ptr<Mapping> mapping = create(name, size);
    mappings_[name] = mapping;
    return {dtype, shape, {mapping, mapping->data()}};
}

std::shared_ptr<std::byte> ArrayFiles::privateCopy(const Array& array)
{
    const auto mapping =
        std::make_shared<Mapping>(pathOf(nameOf(array)), false, QFile::MapPrivateOption);
    return {mapping, mapping->data()};
}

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
    else
        mappings_[name].lock()->handOver(role_ == Role::Owner);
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
    constexpr std::size_t share = 4 << 20;
    const std::span<const std::byte> bytes = array.bytes();
    // This may run in the middle of encoding a message, where no progress can be sent.
    const ProgressWatch unwatched({});
    const std::shared_ptr<Mapping> file = create(name, bytes.size());
    runInParallel(divUp(bytes.size(), share), [&](std::size_t task) {
        const std::size_t first = task * share;
        std::memcpy(file->data() + first, &bytes[first], std::min(share, bytes.size() - first));
    });
    file->handOver(false);
}

Array ArrayFiles::open(const std::string& name, DType dtype, Shape shape)
{
    const std::size_t size = byteCount(shape, itemSize(dtype));
    if (size == 0)
        return {dtype, std::move(shape), nullptr};
    std::erase_if(mappings_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Mapping> mapping = mappings_[name].lock();
    if (!mapping) {
        const QString fileName = QFileInfo(QString::fromStdString(name)).fileName();
        mapping = std::make_shared<Mapping>(folder_.filePath(fileName), role_ == Role::Owner);
        mappings_[name] = mapping;
    }
    if (mapping->size() != size)
        throw Error(ErrorKind::Crash, "An array's file doesn't have the array's size.");
    return {dtype, std::move(shape), {mapping, mapping->data()}};
}

void ArrayFiles::removeLeftovers(qint64 processId)
{
    // This runs after each frame, so for speed it reads only the files' names.
    const std::string prefix = fmt::format("{}-", processId);
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.filesystemPath(), ignored))
        if (const std::string name = entry.path().filename();
            name.starts_with(prefix) && name.ends_with(".array") && mappings_[name].expired())
            std::filesystem::remove(entry, ignored);
}

} // namespace kernelpad
