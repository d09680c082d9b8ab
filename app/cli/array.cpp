#include "json.h"
#include "text.h"
#include "verbs.h"

#include <kernelpad/io/read.h>
#include <kernelpad/io/write.h>

#include <fmt/core.h>

namespace kernelpad::cli {

void describeArray(const ArrayOptions& options, Result& result)
{
    io::ReadOptions how{options.key, options.offset, options.delimiter, options.decimal};
    if (!options.dtype.empty())
        how.dtype = parseDType(options.dtype);
    if (!options.shape.empty())
        how.shape = parseSizes("--shape", options.shape);

    const io::LoadedArray loaded = io::readArray(options.file, how);
    const ArrayValues values{loaded.array, summarize(loaded.array)};
    result.warnings = loaded.warnings;
    result.json = toJson(values);
    result.text =
        fmt::format("{} ({})\n{}\n", formatArrayType(loaded.array.dtype(), loaded.array.shape()),
                    loaded.description, describeSummary(values.summary));
    if (options.save.empty())
        return;
    const std::string name =
        options.key.empty() ? std::filesystem::path(options.file).stem().string() : options.key;
    for (std::string& warning : io::writeArrays(options.save, {{name, loaded.array}}))
        result.warnings.push_back(std::move(warning));
}

} // namespace kernelpad::cli
