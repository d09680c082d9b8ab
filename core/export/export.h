#pragma once

#include <kernelpad/export/host_program.h>

// A notebook as a folder of files that run without Kernelpad.

namespace kernelpad::host {

enum class Target { Cpp, Python, Jupyter };

/// Reads "cpp", "python" or "ipynb". Throws a Usage error otherwise.
Target parseTarget(std::string_view name);

/// The files, with the program first. `report` is as for writeProgram, and `device` is the selector
/// that the program uses when it is given none.
std::vector<DataFile> exportFiles(const Notebook& notebook, const RunReport& report, Target target,
                                  const std::string& device = {});

/// The names of the files in the folder that saving would replace, unless they are just as an
/// export left them.
std::vector<std::string> filesAtRisk(const std::filesystem::path& folder,
                                     const std::vector<DataFile>& files);

/// Makes the folder if need be, and replaces any files of these names. No file changes until all
/// have been written. Throws an Input error.
void saveFiles(const std::filesystem::path& folder, const std::vector<DataFile>& files);

/// What to type in the folder.
std::string commandToRun(Target target);

} // namespace kernelpad::host
