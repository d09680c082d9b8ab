#include <kernelpad/io/read.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/file/file_kind.h>

namespace kernelpad {

FileKind kindOfFile(const std::filesystem::path& file)
{
    const std::string extension = toLower(file.extension().string());
    // Notepad adds .txt to a name whose extension it doesn't know.
    if (const std::string inner = toLower(file.stem().extension().string());
        extension == ".txt" && (inner == ".kpad" || inner == ".cl"))
        return kindOfFile(file.stem());
    if (extension == ".kpad" || extension == ".toml" || extension == ".lesson")
        return FileKind::Notebook;
    for (const std::string& readable : io::readableExtensions())
        if (extension == "." + readable)
            return FileKind::Array;
    return FileKind::Source;
}

} // namespace kernelpad
