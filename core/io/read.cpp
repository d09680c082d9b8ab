#include <kernelpad/io/format.h>
#include <kernelpad/io/input_file.h>
#include <kernelpad/io/npy.h>
#include <kernelpad/io/npz.h>
#include <kernelpad/io/picture.h>
#include <kernelpad/io/table/table.h>
#include <kernelpad/io/tiff.h>
#include <kernelpad/model/convert.h>
#include <kernelpad/model/text.h>
#include <kernelpad/model/units.h>

#include <sys/stat.h>

namespace kernelpad::io {
namespace {

constexpr std::size_t telltaleSize = 4096;

LoadedArray readRaw(InputFile& file, const ReadOptions& options)
{
    const std::size_t offset = options.offset.value_or(0);
    if (!options.dtype)
        refuse("It isn't npy, npz, a table, PNG, JPEG or TIFF. If it holds bare numbers, give "
               "their type as 'dtype', and a 'shape' if they have one.");
    if (offset > file.size())
        refuse("The offset {} lies beyond its {}.", formatCount(offset),
               formatCount(file.size(), "byte"));
    const DType dtype = *options.dtype;
    const std::size_t available = file.size() - offset;
    const std::string holds =
        formatCount(available, "byte") + (offset > 0 ? " after the offset" : "");
    if (!options.shape && available % itemSize(dtype) != 0)
        refuse("It has {}, which is no whole number of {} values of {} bytes. Check 'dtype' and "
               "'offset'.",
               holds, dtypeName(dtype), itemSize(dtype));
    const Shape shape = options.shape.value_or(Shape{available / itemSize(dtype)});
    const std::size_t needed = byteCount(shape, itemSize(dtype));
    const std::string sizes =
        fmt::format("{} takes {}, and the file has {}", formatArrayType(dtype, shape),
                    formatCount(needed, "byte"), holds);
    if (needed > available)
        refuse("It is too short: {}. Check 'dtype', 'shape' and 'offset'.", sizes);

    ArrayBuilder builder(dtype, shape);
    file.read(offset, builder.bytes());
    LoadedArray loaded{std::move(builder).finish(), {}, "raw", {}, Origin::Raw};
    if (offset > 0)
        loaded.description += fmt::format(", from byte {}", formatCount(offset));
    if (needed < available)
        loaded.warnings.push_back(fmt::format("Only part of the file was read: {}.", sizes));
    return loaded;
}

LoadedArray readAs(Format format, const std::filesystem::path& path, InputFile& file,
                   const ReadOptions& options)
{
    switch (format) {
    case Format::Npy:
        return readNpy(
            [&file, offset = std::size_t{0}](std::span<std::byte> bytes) mutable {
                file.read(offset, bytes);
                offset += bytes.size();
            },
            file.size());
    case Format::Npz:
        return readNpz(path, options.key);
    case Format::Table:
        return readTable(file.readText(0, file.size()), options);
    case Format::Png:
        return readPng(file.readText(0, file.size()));
    case Format::Jpeg:
        return readJpeg(file.readText(0, file.size()));
    case Format::Tiff:
        return readTiff(path, options.key);
    case Format::Raw:
        break;
    }
    return readRaw(file, options);
}

void warnOfIdleOptions(Format format, const ReadOptions& options, LoadedArray& loaded)
{
    const auto warnIf = [&](bool idle, std::string_view option, std::string_view formats) {
        if (idle)
            loaded.warnings.push_back(
                fmt::format("'{}' was ignored, as it applies only to {}.", option, formats));
    };
    const bool table = format == Format::Table;
    warnIf(!options.key.empty() && !table && format != Format::Npz && format != Format::Tiff, "key",
           "npz files, tables and TIFF pages");
    warnIf(options.offset.value_or(0) > 0 && format != Format::Raw, "offset", "raw files");
    warnIf(!options.delimiter.empty() && !table, "delimiter", "tables");
    warnIf(!options.decimal.empty() && !table, "decimal", "tables");
    warnIf(options.header && !table, "header", "tables");
}

void applyConversions(const ReadOptions& options, LoadedArray& loaded)
{
    std::vector<std::string> words;
    for (const std::string& word : options.convert) {
        words.push_back(toLower(word) == "gray" ? "grey" : toLower(word));
        if (std::ranges::count(conversionNames(), words.back()) == 0)
            refuse("'{}' is no conversion. 'convert' takes {}.", excerpt(word),
                   joinWords(conversionNames(), "or"));
    }
    const auto asks = [&](const char* word) { return std::ranges::count(words, word) > 0; };
    for (const auto& [word, channels] : {std::pair("grey", 1), {"rgb", 3}, {"rgba", 4}}) {
        if (asks(word)) {
            loaded.array = withChannels(loaded.array, channels);
            loaded.description += fmt::format(", as {}", word);
            loaded.origin = Origin::Picture;
        }
    }
    if (asks("scale")) {
        if (!options.dtype)
            refuse("'scale' needs a 'dtype', whose range the values are stretched over.");
        loaded.array = scaleTo(loaded.array, *options.dtype);
        loaded.description += ", scaled";
    } else if (options.dtype) {
        const ConvertedArray converted = convert(loaded.array, *options.dtype);
        loaded.array = converted.array;
        loaded.clips = converted.clips && !asks("clip");
        loaded.drops = converted.drops && !asks("clip");
        std::ranges::copy(converted.warnings, std::back_inserter(loaded.warnings));
    }
}

} // namespace

LoadedArray readArray(const std::filesystem::path& path, const ReadOptions& options)
{
    try {
        InputFile file(path);
        const Format format = detectFormat(path, file.readText(0, telltaleSize), options);
        LoadedArray loaded = readAs(format, path, file, options);
        warnOfIdleOptions(format, options, loaded);
        if (options.shape && *options.shape != loaded.array.shape()) {
            loaded.array = loaded.array.reshaped(*options.shape);
            loaded.columnNames.clear();
        }
        applyConversions(options, loaded);
        return loaded;
    } catch (const Error& error) {
        throw aboutFile("read", path, error);
    } catch (const std::bad_alloc&) {
        throw aboutFile("read", path, {ErrorKind::Input, "There isn't enough free memory."});
    }
}

const std::vector<std::string>& conversionNames()
{
    static const std::vector<std::string> names{"grey", "rgb", "rgba", "scale", "clip"};
    return names;
}

std::string stampOf(const std::filesystem::path& path)
{
    // The time of the last change of status is the one date that no program can set.
    struct stat facts {};
    if (stat(path.c_str(), &facts) != 0)
        return {};
    return fmt::format("{} {} {} {}.{} {}.{}", facts.st_dev, facts.st_ino, facts.st_size,
                       facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec, facts.st_ctim.tv_sec,
                       facts.st_ctim.tv_nsec);
}

std::vector<std::string> listKeys(const std::filesystem::path& path, const ReadOptions& options)
{
    try {
        InputFile file(path);
        switch (detectFormat(path, file.readText(0, telltaleSize), options)) {
        case Format::Npz:
            return npzMembers(path);
        case Format::Tiff:
            return tiffPages(path);
        case Format::Table: {
            constexpr std::size_t enoughForNames = 4 << 20;
            return tableColumns(file.readText(0, enoughForNames), options);
        }
        default:
            return {};
        }
    } catch (const Error& error) {
        throw aboutFile("read", path, error);
    }
}

} // namespace kernelpad::io
