#pragma once

#include <kernelpad/model/arrays/shape.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>

namespace kernelpad {

/// Values that change an operation's speed and not its result, by name: {{"GROUP", 256}}.
using Tuning = std::map<std::string, std::int64_t, std::less<>>;
/// What an operation was configured with, by name, as text.
using OperationParameters = std::map<std::string, std::string, std::less<>>;

/// "GROUP=256, STORES=2"
std::string formatTuning(const Tuning& tuning);

/// One name for shapes that tune alike. Each length counts by its power of 16, so [100, 5000] and
/// [16, 65535] are both "16+ x 4096+".
std::string shapeClassOf(const Shape& shape);

/// What a tuning was found for. It is used only where all of this is equal.
struct TuningKey {
    std::string device;
    std::string platform;
    std::string driver;
    std::string operation;
    int version = 1;
    OperationParameters arguments = {};
    std::string shapeClass = {};
};

/// Tunings in an SQLite file, which threads and processes may use at once. The file is open only
/// during a call.
class TuningCache {
public:
    /// In the user's cache folder: $XDG_CACHE_HOME/kernelpad, or else ~/.cache/kernelpad. The
    /// file's name holds the version of its format, so releases never spoil each other's.
    TuningCache();
    explicit TuningCache(std::filesystem::path file) : file_(std::move(file)) {}

    /// Empty if the user has no cache folder.
    const std::filesystem::path& file() const { return file_; }

    /// Nothing if there is no such entry, or the file is missing, damaged or unreadable.
    std::optional<Tuning> find(const TuningKey& key) const;
    /// Replaces the key's entry. A damaged file is started afresh. Throws an Input error if the
    /// file can't be written.
    void store(const TuningKey& key, const Tuning& tuning) const;

private:
    std::filesystem::path file_;
};

} // namespace kernelpad
