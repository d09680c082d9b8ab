#include <kernelpad/io/files.h>
#include <kernelpad/notebook/file/file.h>

namespace kernelpad {

NotebookFile readNotebook(const std::filesystem::path& path)
{
    std::string text = io::readFile(path, maxNotebookBytes);
    Notebook notebook = parseNotebook(text, path.filename().string());
    return {std::move(notebook), std::move(text)};
}

NotebookFile writeNotebook(const std::filesystem::path& path, const Notebook& notebook,
                           const NotebookFile& original)
{
    const bool unchanged = !original.text.empty() && notebook == original.notebook;
    std::string text = unchanged ? original.text : formatNotebook(notebook);
    // A file that wouldn't open again must not replace one that does.
    parseNotebook(text, path.filename().string());
    io::writeFile(path, text);
    return {notebook, std::move(text)};
}

} // namespace kernelpad
