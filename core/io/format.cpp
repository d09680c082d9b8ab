#include <kernelpad/io/format_functions.h>
#include <kernelpad/io/npy.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>

#include <QStringConverter>

namespace kernelpad::io {
namespace {

using namespace std::string_view_literals;

/// Null if no format has this extension.
const Format* formatNamed(const std::string& extension)
{
    for (const Format& format : formats())
        if (std::ranges::count(format.extensions, extension) > 0)
            return &format;
    return nullptr;
}

/// Formats of text that would pass for a table, and give wrong numbers.
constexpr std::array<std::string_view, 11> foreignTextExtensions{
    "mtx", "pam", "obj", "ply", "stl", "off", "vtk", "json", "xml", "arff", "nrrd"};

/// Formats that are known by their first bytes, whatever the file is called.
constexpr std::pair<std::string_view, std::string_view> foreignSignatures[] = {
    {"%%MatrixMarket", "Matrix Market"},
    {"# vtk DataFile", "VTK"},
    {"NRRD000", "NRRD"},
    {"\x0e\x03\x13\x01", "HDF4"},
    {"CDF\1", "netCDF-3"},
    {"CDF\2", "netCDF-3"},
    {"CDF\5", "netCDF-3"},
    {"P7\n", "PAM"},
    {"SIMPLE  =", "FITS"},
    {"\x1f\x8b\x08", "gzip"},
    {"RIFF", "WAV, AVI or WebP"},
    {"GIF8", "GIF"}};

/// Empty if the file has no such signature.
std::string_view foreignFormatOf(std::string_view start, bool isNamedTable)
{
    for (const auto& [signature, name] : foreignSignatures)
        if (start.starts_with(signature) && !(isNamedTable && signature.size() < 8))
            return name;
    return {};
}

/// Null if the first bytes are those of no format.
const Format* formatStarting(std::string_view start, bool isNamedTable)
{
    for (const Format& format : formats()) {
        for (const std::string_view signature : format.signatures)
            if (start.starts_with(signature))
                return &format;
        if (format.resembles && !isNamedTable && format.resembles(start))
            return &format;
    }
    return nullptr;
}

[[noreturn]] void refuseForeign(std::string_view format)
{
    throw inputError("Kernelpad doesn't read {} files. Save the values as npy, HDF5, CSV, PNG or "
                     "TIFF. If they are bare numbers, give the length of the header as 'offset', "
                     "which may be 0.",
                     format);
}

bool hasControlBytes(std::string_view bytes)
{
    return std::ranges::any_of(bytes,
                               [](char byte) { return static_cast<unsigned char>(byte) < '\t'; });
}

} // namespace

const std::vector<Format>& formats()
{
    // clang-format off
    static const std::vector<Format> all{
        {.title = "NumPy array", .extensions = {"npy"}, .signatures = {npySignature},
         .read = readNpy, .listKeys = npyFields, .write = writeNpy},

        {.title = "NumPy archive", .extensions = {"npz"}, .signatures = {"PK\3\4", "PK\5\6"},
         .options = {.needsKey = true},
         .read = readNpz, .listKeys = npzMembers, .write = writeNpz, .holdsSeveral = true},

        {.title = "HDF5", .extensions = {"h5", "hdf5", "hdf", "nxs", "nc"},
         .signatures = {"\x89HDF\r\n\x1a\n"}, .mayLackSignature = true,
         .options = {.needsKey = true}, .read = readHdf5, .listKeys = hdf5Datasets},

        {.title = "MATLAB", .extensions = {"mat"},
         .signatures = {"MATLAB 5.0 MAT-file", "MATLAB 7.3 MAT-file"}, .mayLackSignature = true,
         .options = {.needsKey = true}, .read = readMatlab, .listKeys = matlabVariables},

        {.title = "Table", .extensions = {"csv", "tsv", "txt"}, .options = {.table = true},
         .read = readTable, .listKeys = tableColumns, .write = writeCsv, .holdsSeveral = true},

        {.title = "Picture", .extensions = {"png"}, .signatures = {"\x89PNG\r\n\x1a\n"},
         .options = {.channels = true}, .read = readPng, .write = writePng},

        {.title = "JPEG", .extensions = {"jpg", "jpeg"}, .signatures = {"\xff\xd8\xff"},
         .options = {.channels = true}, .read = readJpeg},

        {.title = "TIFF", .extensions = {"tif", "tiff"},
         .signatures = {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, .options = {.channels = true},
         .read = readTiff, .listKeys = tiffPages},

        {.title = "BMP", .extensions = {"bmp"}, .resembles = resemblesBmp,
         .options = {.channels = true}, .read = readBmp},

        {.title = "Netpbm", .extensions = {"pgm", "ppm", "pbm", "pnm"}, .resembles = resemblesNetpbm,
         .options = {.channels = true}, .read = readNetpbm},

        {.title = "Raw bytes", .extensions = {"raw", "bin"},
         .options = {.offset = true, .needsDType = true}, .read = readRaw}};
    // clang-format on
    return all;
}

std::string extensionOf(const std::filesystem::path& path)
{
    const std::string extension = toLower(path.extension().string());
    return extension.empty() ? extension : extension.substr(1);
}

const Format& detectFormat(InputFile& file, const ReadOptions& options)
{
    const std::string start = file.readText(0, 4096);
    const std::string extension = extensionOf(file.path());
    const Format* named = formatNamed(extension);
    const Format& raw = *formatNamed("raw");
    const Format& table = *formatNamed("csv");
    // Raw numbers can begin with any bytes, a signature's among them.
    if (named ? named == &raw && options.dtype : options.offset.has_value())
        return raw;
    if (const Format* found = formatStarting(start, named == &table))
        return *found;
    if (start.empty())
        throw inputError("It is empty. Save or export it again.");

    const bool text =
        !hasControlBytes(start) || QStringConverter::encodingForData(std::string_view(start));
    if (const std::string_view name = foreignFormatOf(start, named == &table); !name.empty())
        refuseForeign(name);
    // Any other binary format has a header or compression, and as raw bytes would be wrong numbers.
    const bool mayBeRaw = extension.empty() || extension == "dat";
    if (text ? std::ranges::count(foreignTextExtensions, extension) > 0 : !named && !mayBeRaw)
        refuseForeign('.' + excerpt(extension));
    if (text && extension == "mat") {
        // Octave's own text has the sizes of several variables among their values.
        if (start.starts_with("# Created by Octave"))
            throw inputError("It is in Octave's text format. Save it again with save -v7.");
        return table; // as save -ascii writes it
    }
    if (!named)
        return text ? table : raw;
    if (named == &raw || (text ? named == &table : named->mayLackSignature))
        return *named;
    if (named == &table)
        throw inputError(
            "It has NUL or other control bytes, which a table doesn't. Save it again as UTF-8 "
            "text or, if it holds bare numbers, give it the extension .raw.");
    throw inputError(
        "It isn't the {} file that its name says: it starts with '{}'. Give it the extension "
        "of its real format, which is .raw for bare numbers.",
        extension, excerpt(start));
}

FormatOptions optionsByName(const std::filesystem::path& path)
{
    const Format* named = formatNamed(extensionOf(path));
    return named ? named->options : FormatOptions{.offset = true, .table = true};
}

FormatOptions optionsByContent(const std::filesystem::path& path, const ReadOptions& options)
{
    try {
        InputFile file(path);
        FormatOptions found = detectFormat(file, options).options;
        found.offset |= optionsByName(path).offset;
        return found;
    } catch (const Error&) {
        return optionsByName(path);
    }
}

const Format* formatToWrite(const std::filesystem::path& path)
{
    const Format* named = formatNamed(extensionOf(path));
    return named && named->write && named->extensions.front() == extensionOf(path) ? named
                                                                                   : nullptr;
}

std::vector<std::string> readableExtensions()
{
    std::vector<std::string> names;
    for (const Format& format : formats())
        names.insert(names.end(), format.extensions.begin(), format.extensions.end());
    names.emplace_back("dat"); // a table or raw, as its content says
    return names;
}

std::vector<std::string> writableExtensions()
{
    std::vector<std::string> names;
    for (const Format& format : formats())
        if (format.write)
            names.push_back(format.extensions.front());
    return names;
}

} // namespace kernelpad::io
