#include <kernelpad/io/files.h>
#include <kernelpad/runner/examples.h>

#include <QDir>

namespace kernelpad {

std::vector<std::string> exampleNames()
{
    std::vector<std::string> names{"hello"};
    for (const QFileInfo& file : QDir(":/examples").entryInfoList({"*.kpad"}))
        if (file.baseName() != "hello")
            names.push_back(file.baseName().toStdString());
    return names;
}

NotebookFile loadExample(const std::string& name)
{
    std::string text = io::readResource(":/examples/" + name + ".kpad");
    Notebook notebook = parseNotebook(text, name);
    return {std::move(notebook), std::move(text)};
}

} // namespace kernelpad
