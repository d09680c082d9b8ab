#include "json.h"
#include "notebook_options.h"
#include "text.h"

#include <kernelpad/io/read.h>
#include <kernelpad/io/write.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

struct ArrayOptions {
    std::string file;
    std::string key;
    std::string dtype;
    std::string shape;
    std::size_t offset = 0;
    std::string delimiter;
    std::string decimal;
    std::string save;
};

void describeArray(const ArrayOptions& options, Result& result)
{
    io::ReadOptions how{options.key, options.offset, options.delimiter, options.decimal};
    if (!options.dtype.empty())
        how.dtype = parseDType(options.dtype);
    if (!options.shape.empty())
        how.shape = parseSizes("--shape", options.shape);
    if (!options.save.empty()) {
        requireWritableFormat(options.save);
        protectOtherKeys(options.save, options.file, options.key);
    }

    const io::LoadedArray loaded = io::readArray(options.file, how);
    const ArrayValues values{loaded.array, summarize(loaded.array)};
    result.warnings = loaded.warnings;
    result.json = toJson(values);
    result.text =
        fmt::format("{} ({})\n{}\n", formatArrayType(loaded.array.dtype(), loaded.array.shape()),
                    loaded.description, describeSummary(values));
    if (options.save.empty())
        return;
    const std::string name =
        options.key.empty() ? std::filesystem::path(options.file).stem().string() : options.key;
    for (std::string& warning : io::writeArrays(options.save, {{name, loaded.array}}))
        result.warnings.push_back(std::move(warning));
}

} // namespace

void addArray(Verb& program)
{
    Verb& verb = program.add("array", "Summarise or convert an array file");
    ArrayOptions& options = verb.does(describeArray);
    verb.argument("FILE", options.file, "npy, npz, a table, a picture or raw bytes");
    verb.text("--key", options.key, "NAME", "An npz member or a table column");
    verb.text("--dtype", options.dtype, "TYPE", "Convert to this; a raw file's own type");
    verb.text("--shape", options.shape, "3,4", "Reshape to this");
    verb.count("--offset", options.offset, "BYTES", "Skip this much of a raw file");
    addTableFlags(verb, options.delimiter, options.decimal);
    verb.text("--save", options.save, "PATH", "Save it as npy, npz, csv or png");
}

} // namespace kernelpad::cli
