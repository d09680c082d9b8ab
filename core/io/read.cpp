#include <kernelpad/io/format.h>
#include <kernelpad/io/input_file.h>
#include <kernelpad/io/keys.h>
#include <kernelpad/model/arrays/convert.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/text.h>

namespace kernelpad::io {
namespace {

void warnOfIdleOptions(const Format& format, const ReadOptions& options, LoadedArray& loaded)
{
    const auto warnIf = [&](bool idle, std::string_view option, std::string_view formats) {
        if (idle)
            loaded.warnings.push_back(
                fmt::format("'{}' was ignored, as it applies only to {}.", option, formats));
    };
    const bool table = format.options.table;
    warnIf(!options.key.empty() && !format.listKeys, "key",
           "files of several arrays, columns, fields or pages");
    warnIf(options.offset.value_or(0) > 0 && !format.options.offset, "offset", "raw files");
    warnIf(!options.delimiter.empty() && !table, "delimiter", "tables");
    warnIf(!options.decimal.empty() && !table, "decimal", "tables");
    warnIf(options.header && !table, "header", "tables");
}

/// Converting the bytes of records would give numbers that mean nothing. If all their fields have
/// the wanted type already, a record is a row of that type.
void keepRecordsUnconverted(const ReadOptions& options, LoadedArray& loaded)
{
    if (loaded.fields.empty() ||
        (options.dtype.value_or(DType::UInt8) == DType::UInt8 && options.convert.empty()))
        return;
    const DType wanted = options.dtype.value_or(DType::UInt8);
    const auto isLane = [wanted](const RecordField& field) {
        return field.dtype == wanted && field.offset % itemSize(wanted) == 0;
    };
    if (Shape shape = loaded.array.shape(); options.convert.empty() &&
                                            shape.back() % itemSize(wanted) == 0 &&
                                            std::ranges::all_of(loaded.fields, isLane)) {
        shape.back() /= itemSize(wanted);
        const auto bytes = std::make_shared<const Array>(loaded.array);
        loaded.array = {wanted, shape, {bytes, bytes->bytes().data()}};
        return;
    }
    throw inputError("It holds records with the fields {}, which can't be converted as a whole. "
                     "Choose a field with 'key', or leave out '{}'.",
                     listNames(listOf(loaded.fields, &RecordField::name)),
                     options.convert.empty() ? "dtype" : "convert");
}

/// The shape of records may leave out the axis of their bytes.
void applyShape(Shape shape, LoadedArray& loaded)
{
    if (!loaded.fields.empty()) {
        const std::size_t recordSize = loaded.array.shape().back();
        const bool endsInRecord = !shape.empty() && shape.back() == recordSize &&
                                  elementCount(shape) == loaded.array.size();
        if (!endsInRecord && recordSize > 0 &&
            elementCount(shape) == loaded.array.size() / recordSize)
            shape.push_back(recordSize);
        else if (!endsInRecord)
            loaded.fields.clear();
    }
    loaded.array = loaded.array.reshaped(std::move(shape));
    loaded.columnNames.clear();
}

void applyConversions(const ReadOptions& options, LoadedArray& loaded)
{
    std::vector<std::string> words;
    for (const std::string& word : options.convert) {
        words.push_back(toLower(word) == "gray" ? "grey" : toLower(word));
        if (std::ranges::count(conversionNames(), words.back()) == 0)
            throw inputError("'{}' is no conversion. 'convert' takes {}.", excerpt(word),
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
            throw inputError("'scale' needs a 'dtype', whose range the values are stretched over.");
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
        const Format& format = detectFormat(file, options);
        LoadedArray loaded = format.read(file, options);
        warnOfIdleOptions(format, options, loaded);
        keepRecordsUnconverted(options, loaded);
        if (options.shape && *options.shape != loaded.array.shape())
            applyShape(*options.shape, loaded);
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

std::vector<std::string> listKeys(const std::filesystem::path& path, const ReadOptions& options)
{
    try {
        InputFile file(path);
        const Format& format = detectFormat(file, options);
        return format.listKeys ? format.listKeys(file, options) : std::vector<std::string>();
    } catch (const Error& error) {
        throw aboutFile("read", path, error);
    }
}

} // namespace kernelpad::io
