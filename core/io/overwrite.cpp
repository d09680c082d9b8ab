#include <kernelpad/io/format.h>
#include <kernelpad/io/input_file.h>
#include <kernelpad/io/keys.h>
#include <kernelpad/io/overwrite.h>
#include <kernelpad/model/source/source.h>

namespace kernelpad::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuseToLose(const fs::path& path, const std::string& what)
{
    throw usageError("Saving would replace '{}' and lose {}. Save to another file, or remove "
                     "this one first.",
                     path.string(), what);
}

/// Whether it holds only what one array is saved as, so that no reader has to guess at it.
bool isBareNumbers(const fs::path& path)
{
    constexpr std::size_t piece = 1 << 20;
    InputFile file(path);
    for (std::size_t at = 0; at < file.size(); at += piece)
        if (file.readText(at, piece).find_first_not_of("0123456789+-.,ej\r\nnaif") !=
            std::string::npos)
            return false;
    const std::string start = file.readText(0, 64);
    return start.empty() || start.find_first_of("0123456789+-.") == 0 || start.starts_with("nan") ||
           start.starts_with("inf");
}

} // namespace

std::vector<std::string> headerToKeep(const fs::path& path, const std::vector<std::string>& names,
                                      const std::vector<InputSource>& inputs)
{
    std::error_code missing;
    if (!fs::is_regular_file(path, missing) || extensionOf(path) != "csv")
        return {};
    const InputSource* source = nullptr;
    for (const InputSource& input : inputs) {
        if (identityOf(input.path) != identityOf(path))
            continue;
        if (!input.options.key.empty())
            refuseToLose(path,
                         fmt::format("the rest of it, as only '{}' is loaded", input.options.key));
        source = &input;
    }
    if (!source && isBareNumbers(path))
        return {};

    LoadedArray table;
    try {
        table = readArray(path, source ? ReadOptions{.delimiter = source->options.delimiter,
                                                     .decimal = source->options.decimal,
                                                     .header = source->options.header}
                                       : ReadOptions());
    } catch (const Error&) {
        refuseToLose(path, "the text that it holds");
    }
    if (table.hasMore)
        refuseToLose(path, "its other columns, labels or remarks");
    if (source && names.size() == 1 && names.front() == source->name)
        return table.header;
    std::vector<std::string> others = table.header;
    std::erase_if(others, [&](const std::string& column) {
        return column.empty() || std::ranges::count(names, column.substr(0, column.find('['))) > 0;
    });
    if (!others.empty())
        refuseToLose(path,
                     (others.size() == 1 ? "its column " : "its columns ") + listNames(others));
    return {};
}

void requireSafeToSave(const fs::path& path, const std::vector<std::string>& names,
                       const std::vector<InputSource>& inputs)
{
    headerToKeep(path, names, inputs);
}

bool isInput(const fs::path& path, const std::vector<InputSource>& inputs)
{
    return std::ranges::any_of(inputs, [&](const InputSource& input) {
        return identityOf(input.path) == identityOf(path);
    });
}

} // namespace kernelpad::io
