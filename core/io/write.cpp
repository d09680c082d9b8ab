#include <kernelpad/io/format.h>
#include <kernelpad/io/input_file.h>
#include <kernelpad/io/overwrite.h>
#include <kernelpad/model/basics/text.h>

namespace kernelpad::io {

std::vector<std::string> writeArrays(const std::filesystem::path& path,
                                     const std::vector<NamedArray>& arrays,
                                     const std::vector<InputSource>& inputs)
{
    std::vector<std::string> names(arrays.size());
    std::ranges::transform(arrays, names.begin(), &NamedArray::name);
    const std::vector<std::string> header = headerToKeep(path, names, inputs);
    std::vector<std::string> endings = writableExtensions();
    for (std::string& ending : endings)
        ending.insert(0, ".");
    std::vector<std::string> warnings;
    writeFile(path, [&](const ByteSink& sink) {
        const Format* format = formatToWrite(path);
        if (arrays.empty())
            throw inputError("There are no arrays to save.");
        if (!format)
            throw inputError("The extension chooses the format, so end the name in {}.",
                             joinWords(endings, "or"));
        if (arrays.size() > 1 && !format->holdsSeveral)
            throw inputError(
                "A .{} file holds one array, not {}. Save them as .npz, or one by one.",
                extensionOf(path), arrays.size());
        warnings = format->write({path, arrays, header, sink});
    });
    return warnings;
}

} // namespace kernelpad::io
