#pragma once

#include <kernelpad/protocol/messages.h>

namespace kernelpad {

/// A notebook as it was at one run, with the text of its source files and headers. It can be run
/// again whatever has become of them since. Array files are not kept.
struct Version {
    Notebook notebook;
    std::filesystem::path folder;
    std::map<std::filesystem::path, std::string> files;

    bool operator==(const Version&) const = default;
};

Version versionOf(const Notebook& notebook, const std::filesystem::path& folder,
                  const RunReport& report);

/// For this version, on the device of `like` and with its known inputs.
RunRequest requestFor(const Version& version, RunRequest like);

/// What differs that could change the time: "source, tile = 16". Empty if nothing does.
std::string describeChange(const Version& before, const Version& after);

} // namespace kernelpad
