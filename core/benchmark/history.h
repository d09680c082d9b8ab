#pragma once

#include <kernelpad/benchmark/roofs.h>

#include <filesystem>

namespace kernelpad {

/// The user's benchmark runs, in an SQLite file that several processes may use at once. The file is
/// open only during a call, and one of a later format is never changed.
class BenchHistory {
public:
    struct Listing {
        std::vector<BenchRun> runs; ///< the latest first
        std::string problem;        ///< why some or all are missing
    };

    /// In the user's data folder.
    BenchHistory();
    explicit BenchHistory(std::filesystem::path file) : file_(std::move(file)) {}

    Listing list() const;
    /// From the device's latest results that have them, under its present driver.
    std::optional<Roofs> roofs(const BenchDevice& device) const;
    std::optional<Roofs> roofs(const DeviceInfo& device) const
    {
        return roofs(benchDeviceOf(device));
    }

    // These throw an Input error if the file can't be written. A damaged one is set aside.

    /// Returns the run's id, which no other run will ever have.
    std::int64_t add(const BenchRun& run) const;
    /// Keeps a run for `roofs` alone, in place of the device's last such run.
    void addRoofs(const BenchRun& run) const;
    void remove(std::int64_t id) const;

private:
    std::filesystem::path file_;
};

} // namespace kernelpad
