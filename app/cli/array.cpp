#include "json.h"
#include "notebook_options.h"
#include "text.h"

#include <kernelpad/io/read.h>
#include <kernelpad/io/write.h>
#include <kernelpad/notebook/editing/edits.h>

#include <fmt/core.h>

namespace kernelpad::cli {
namespace {

constexpr std::size_t noOffset = SIZE_MAX;

struct ArrayOptions {
    std::string file;
    std::string key;
    std::string dtype;
    std::string shape;
    std::size_t offset = noOffset;
    TableOptions table;
    std::string convert;
    std::string save;
};

void describeArray(const ArrayOptions& options, Result& result)
{
    io::ReadOptions how{.key = options.key,
                        .delimiter = options.table.delimiter,
                        .decimal = options.table.decimal,
                        .header = options.table.hasHeader(),
                        .convert = splitList(options.convert)};
    if (options.offset != noOffset)
        how.offset = options.offset;
    if (!options.dtype.empty())
        how.dtype = parseDType(options.dtype);
    if (!options.shape.empty())
        how.shape = parseSizes("--shape", options.shape);
    const std::string name =
        options.key.empty() ? std::filesystem::path(options.file).stem().string() : options.key;
    const std::vector<io::InputSource> inputs{{name, options.file, how}};
    if (!options.save.empty()) {
        requireWritableFormat(options.save);
        io::requireSafeToSave(options.save, {name}, inputs);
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
    result.addWarnings(io::writeArrays(options.save, {{name, loaded.array}}, inputs));
}

} // namespace

void addArray(Verb& program)
{
    Verb& verb = program.add("array", "Summarise or convert an array file");
    ArrayOptions& options = verb.does(describeArray);
    verb.argument("FILE", options.file, "npy, npz, HDF5, MATLAB, a table, a picture or raw bytes");
    verb.text("--key", options.key, "NAME", "A member, dataset, variable, field, column or page");
    verb.text("--dtype", options.dtype, "TYPE", "Convert to this; a raw file's own type");
    verb.text("--shape", options.shape, "3,4", "Reshape to this");
    verb.count("--offset", options.offset, "BYTES", "Skip this much of a raw file");
    addFlags(verb, options.table);
    verb.text("--convert", options.convert, "HOW", "To grey, rgb or rgba; or scale to --dtype");
    verb.text("--save", options.save, "PATH", "Save it as npy, npz, csv or png");
}

} // namespace kernelpad::cli
