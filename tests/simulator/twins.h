#pragma once

#include "support/worker.h"

#include <kernelpad/model/devices/device_filter.h>

namespace kernelpad::test {

/// The simulator, and beside it the processor's driver as its reference. A GPU's rounds and filters
/// in its own way. They share their files.
struct Twins {
    Worker simulated;
    Worker real;

    /// Runs each one's notebook. Returns the errors, with the device that had them.
    std::string run(const Notebook& forSimulator, const Notebook& forReference)
    {
        for (const auto& file : std::filesystem::directory_iterator(real.folder.path()))
            copy_file(file, simulated.folder.path() / file.path().filename(),
                      std::filesystem::copy_options::overwrite_existing);
        const std::string own = simulated.run({.device = simulatorId, .notebook = forSimulator});
        const std::string other = real.run({.device = "cpu", .notebook = forReference});
        return (simulated.outcome.report.errors.empty() ? "" : "simulator: " + own) +
               (real.outcome.report.errors.empty() ? "" : "reference: " + other);
    }
};

} // namespace kernelpad::test
