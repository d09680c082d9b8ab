#pragma once

#include <kernelpad/io/files.h>
#include <kernelpad/io/read.h>
#include <kernelpad/io/write.h>

namespace kernelpad::io {

std::vector<std::string> npzMembers(const std::filesystem::path& path);

/// An empty key will do for a file with one member.
LoadedArray readNpz(const std::filesystem::path& path, const std::string& key);

/// Uncompressed, as numpy.savez writes it. If there is an archive at `old`, it has all of that
/// one's other members too.
void writeNpz(const std::vector<NamedArray>& arrays, const std::filesystem::path& old,
              const ByteSink& sink);

} // namespace kernelpad::io
