#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

struct zip;

namespace kernelpad::io {

/// Reads a zip archive's files into memory, one at a time. It writes nothing. Errors are of kind
/// Input, and don't name the archive.
class Archive {
public:
    explicit Archive(const std::filesystem::path& path);

    /// How many files and folders it has.
    std::size_t size() const;
    /// In UTF-8, as it is stored. It may be any text: never use it as a path without a test.
    std::string nameOf(std::size_t entry) const;
    /// Throws as soon as there are more than `sizeLimit` bytes, whatever size the archive claims.
    std::string read(std::size_t entry, std::size_t sizeLimit) const;

    zip* handle() const { return handle_.get(); }

private:
    std::unique_ptr<zip, void (*)(zip*)> handle_;
};

/// Throws the Input error for a damaged archive.
[[noreturn]] void refuseArchive(std::string_view cause);

} // namespace kernelpad::io
