#include <kernelpad/io/format.h>
#include <kernelpad/io/input_file.h>
#include <kernelpad/io/npy.h>
#include <kernelpad/io/npz.h>
#include <kernelpad/io/overwrite.h>
#include <kernelpad/io/picture.h>
#include <kernelpad/io/table/csv_writer.h>

namespace kernelpad::io {
namespace {

std::vector<std::string> writeAs(const std::filesystem::path& path,
                                 const std::vector<NamedArray>& arrays,
                                 const std::vector<std::string>& header, const ByteSink& sink)
{
    const std::string extension = extensionOf(path);
    if (arrays.empty())
        refuse("There are no arrays to save.");
    if (extension == "csv")
        return writeCsv(arrays, header, sink);
    if (extension == "npz") {
        writeNpz(arrays, path, sink);
        return {};
    }
    if (extension != "npy" && extension != "png")
        refuse("The extension chooses the format, so end the name in .npy, .npz, .csv or .png.");
    if (arrays.size() > 1)
        refuse("A .{} file holds one array, not {}. Save them as .npz, or one by one.", extension,
               arrays.size());
    const Array& array = arrays.front().array;
    if (extension == "png")
        return writePng(array, sink);
    sink(npyHeader(array));
    sink({reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size()});
    return {};
}

} // namespace

std::vector<std::string> writeArrays(const std::filesystem::path& path,
                                     const std::vector<NamedArray>& arrays,
                                     const std::vector<InputSource>& inputs)
{
    std::vector<std::string> names(arrays.size());
    std::ranges::transform(arrays, names.begin(), &NamedArray::name);
    const std::vector<std::string> header = headerToKeep(path, names, inputs);
    std::vector<std::string> warnings;
    writeFile(path, [&](const ByteSink& sink) { warnings = writeAs(path, arrays, header, sink); });
    return warnings;
}

std::vector<std::string> writableExtensions()
{
    return {"npy", "npz", "csv", "png"};
}

} // namespace kernelpad::io
