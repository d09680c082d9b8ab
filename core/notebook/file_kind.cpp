#include <kernelpad/io/read.h>
#include <kernelpad/model/text.h>
#include <kernelpad/notebook/file_kind.h>

namespace kernelpad {

FileKind kindOfFile(const std::filesystem::path& file)
{
    const std::string extension = toLower(file.extension().string());
    if (extension == ".kpad" || extension == ".toml")
        return FileKind::Notebook;
    for (const std::string& readable : io::readableExtensions())
        if (extension == "." + readable)
            return FileKind::Array;
    return FileKind::Source;
}

} // namespace kernelpad
