#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kernelpad {

/// The records of sweeps' trials in an SQLite file, which threads and processes may use at once.
/// The file is open only during a call. One that is missing or unreadable holds nothing.
class TrialCache {
public:
    static constexpr std::int64_t defaultBytes = std::int64_t{64} << 20;

    /// Beside the tuning cache. Empty if the user has no cache folder.
    static std::filesystem::path userFile();

    /// Past `mostBytes`, the oldest records go.
    explicit TrialCache(std::filesystem::path file, std::int64_t mostBytes = defaultBytes)
        : file_(std::move(file)), mostBytes_(mostBytes)
    {
    }

    /// The latest record with this key, in any family.
    std::optional<std::string> find(const std::string& key) const;
    /// The records of a family: trials that differ only in the values of the same axes.
    std::vector<std::string> list(const std::string& family) const;

    // These start a damaged file afresh, and throw an Input error if it can't be written.
    void store(const std::string& key, const std::string& family, const std::string& record) const;
    /// Removes the family's keys, from other families too.
    void forget(const std::string& family) const;

private:
    std::filesystem::path file_;
    std::int64_t mostBytes_;
};

} // namespace kernelpad
