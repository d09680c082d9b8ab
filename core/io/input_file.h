#pragma once

#include <kernelpad/model/basics/formatted_errors.h>

#include <QFile>
#include <fmt/core.h>

#include <filesystem>
#include <span>
#include <string>

// What the formats share. Their errors call the file "it", and the public functions add its name.

namespace kernelpad::io {

/// "Can't read 'a.csv'. " and then the cause.
Error aboutFile(std::string_view verb, const std::filesystem::path& path, const Error& cause);

/// A file's own text for a message: short, on one line and valid UTF-8.
std::string excerpt(std::string_view text);

QString toQString(const std::filesystem::path& path);

/// Refuses what isn't there, and folders, pipes and devices, which have no size and may block.
void requireOrdinaryFile(const std::filesystem::path& path);

/// An ordinary file, open for reading.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);

    const std::filesystem::path& path() const { return path_; }
    std::size_t size() const { return size_; }

    /// Fills all of `bytes`, or throws.
    void read(std::size_t offset, std::span<std::byte> bytes);
    /// `count` bytes, or fewer where the file ends.
    std::string readText(std::size_t offset, std::size_t count);
    std::string readAll() { return readText(0, size_); }

private:
    std::filesystem::path path_;
    QFile file_;
    std::size_t size_ = 0;
};

} // namespace kernelpad::io
