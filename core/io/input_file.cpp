#include <kernelpad/io/input_file.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/system/memory.h>

#include <algorithm>

namespace kernelpad::io {

Error aboutFile(std::string_view verb, const std::filesystem::path& path, const Error& cause)
{
    return {cause.kind(), fmt::format("Can't {} '{}'. {}", verb, path.string(), cause.what())};
}

std::string excerpt(std::string_view text)
{
    constexpr qsizetype longest = 40;
    const std::string_view start = text.substr(0, 4 * longest);
    QString shown = QString::fromUtf8(start.data(), std::ssize(start));
    if (shown.size() > longest)
        shown = shown.left(longest) + QChar(u'…');
    for (QChar& letter : shown)
        if (letter.category() == QChar::Other_Control)
            letter = u' ';
    return shown.toStdString();
}

QString toQString(const std::filesystem::path& path)
{
    // To Qt, a relative name that starts with a colon is a resource.
    const bool likeResource = path.native().starts_with(':');
    return QFile(likeResource ? "." / path : path).fileName();
}

void requireOrdinaryFile(const std::filesystem::path& path)
{
    std::error_code failure;
    const auto status = std::filesystem::status(path, failure);
    if (status.type() == std::filesystem::file_type::not_found)
        throw inputError("There is no such file.{}", backslashHint(path.string()));
    if (failure)
        throw inputError("{}.", failure.message());
    if (std::filesystem::is_directory(status))
        throw inputError("It is a folder, not a file.");
    if (!std::filesystem::is_regular_file(status))
        throw inputError("It is a pipe or a device, not an ordinary file.");
}

InputFile::InputFile(const std::filesystem::path& path) : path_(path), file_(toQString(path))
{
    requireOrdinaryFile(path);
    if (!file_.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        throw inputError("{}.", file_.errorString().toStdString());
    size_ = static_cast<std::size_t>(file_.size());
}

void InputFile::read(std::size_t offset, std::span<std::byte> bytes)
{
    if (bytes.empty())
        return;
    const qint64 count = file_.seek(static_cast<qint64>(offset))
                             ? file_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))
                             : -1;
    if (count < 0)
        throw inputError("{}.", file_.errorString().toStdString());
    if (count < std::ssize(bytes))
        throw inputError(
            "It became shorter while it was being read. Try again when it is complete.");
}

std::string InputFile::readText(std::size_t offset, std::size_t count)
{
    count = std::min(count, size_ - std::min(offset, size_));
    requireFreeMemory(count, "Its content");
    std::string text(count, '\0');
    read(offset, std::as_writable_bytes(std::span(text)));
    return text;
}

} // namespace kernelpad::io
