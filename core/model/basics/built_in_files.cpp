#include <kernelpad/model/basics/built_in_files.h>

#include <algorithm>

namespace kernelpad {
namespace {

constexpr BuiltInFile files[] = {
#include "kernels.inc"
};

} // namespace

std::span<const BuiltInFile> builtInFiles()
{
    return files;
}

const BuiltInFile* findBuiltInFile(std::string_view name)
{
    const BuiltInFile* found = std::ranges::find(files, name, &BuiltInFile::name);
    return found == std::end(files) ? nullptr : found;
}

} // namespace kernelpad
