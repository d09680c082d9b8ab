#include <kernelpad/io/format.h>
#include <kernelpad/io/input_file.h>
#include <kernelpad/io/npy.h>
#include <kernelpad/model/text.h>

#include <QStringConverter>

namespace kernelpad::io {
namespace {

using namespace std::string_view_literals;
using Clue = std::pair<std::string_view, Format>;

constexpr std::array signatures{
    Clue{npySignature, Format::Npy},    Clue{"PK\3\4", Format::Npz},
    Clue{"PK\5\6", Format::Npz},        Clue{"\x89PNG\r\n\x1a\n", Format::Png},
    Clue{"\xff\xd8\xff", Format::Jpeg}, Clue{"II*\0"sv, Format::Tiff},
    Clue{"MM\0*"sv, Format::Tiff},      Clue{"II+\0"sv, Format::Tiff},
    Clue{"MM\0+"sv, Format::Tiff}};

constexpr std::array extensions{
    Clue{"npy", Format::Npy},   Clue{"npz", Format::Npz},   Clue{"csv", Format::Table},
    Clue{"tsv", Format::Table}, Clue{"txt", Format::Table}, Clue{"png", Format::Png},
    Clue{"jpg", Format::Jpeg},  Clue{"jpeg", Format::Jpeg}, Clue{"tif", Format::Tiff},
    Clue{"tiff", Format::Tiff}, Clue{"raw", Format::Raw},   Clue{"bin", Format::Raw}};

/// Formats of text that would pass for a table, and give wrong numbers.
constexpr std::array<std::string_view, 15> foreignTextExtensions{
    "mtx", "pbm", "pgm", "ppm",  "pnm", "pam",  "obj", "ply",
    "stl", "off", "vtk", "json", "xml", "arff", "nrrd"};

/// Formats that are known by their first bytes, whatever the file is called.
constexpr std::pair<std::string_view, std::string_view> foreignSignatures[] = {
    {"%%MatrixMarket", "Matrix Market"},
    {"# vtk DataFile", "VTK"},
    {"NRRD000", "NRRD"},
    {"\x89HDF\r\n", "HDF5"},
    {"MATLAB ", "MATLAB"},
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
    const bool isNetpbm = start.size() > 2 && start[0] == 'P' && start[1] >= '1' &&
                          start[1] <= '7' && trim(start.substr(2, 1)).empty();
    return isNetpbm && !isNamedTable ? "Netpbm" : "";
}

[[noreturn]] void refuseForeign(std::string_view format)
{
    refuse("Kernelpad doesn't read {} files. Save the values as npy, CSV, PNG or TIFF. If they are "
           "bare numbers, give the length of the header as 'offset', which may be 0.",
           format);
}

bool hasControlBytes(std::string_view bytes)
{
    return std::ranges::any_of(bytes,
                               [](char byte) { return static_cast<unsigned char>(byte) < '\t'; });
}

} // namespace

std::string extensionOf(const std::filesystem::path& path)
{
    const std::string extension = toLower(path.extension().string());
    return extension.empty() ? extension : extension.substr(1);
}

Format detectFormat(const std::filesystem::path& path, std::string_view start,
                    const ReadOptions& options)
{
    const std::string extension = extensionOf(path);
    const auto* named = std::ranges::find(extensions, extension, &Clue::first);
    const bool known = named != extensions.end();
    // Raw numbers can begin with any bytes, a signature's among them.
    if (known ? named->second == Format::Raw && options.dtype : options.offset.has_value())
        return Format::Raw;
    for (const auto& [signature, format] : signatures)
        if (start.starts_with(signature))
            return format;
    if (start.empty())
        refuse("It is empty. Save or export it again.");

    const bool text = !hasControlBytes(start) || QStringConverter::encodingForData(start);
    if (const std::string_view name =
            foreignFormatOf(start, known && named->second == Format::Table);
        !name.empty())
        refuseForeign(name);
    // Any other binary format has a header or compression, and as raw bytes would be wrong numbers.
    const bool mayBeRaw = extension.empty() || extension == "dat";
    if (text ? std::ranges::count(foreignTextExtensions, extension) > 0 : !known && !mayBeRaw)
        refuseForeign('.' + excerpt(extension));
    if (!known)
        return text ? Format::Table : Format::Raw;
    if (named->second == Format::Raw || (named->second == Format::Table && text))
        return named->second;
    if (named->second == Format::Table)
        refuse("It has NUL or other control bytes, which a table doesn't. Save it again as UTF-8 "
               "text or, if it holds bare numbers, give it the extension .raw.");
    refuse("It isn't the {} file that its name says: it starts with '{}'. Give it the extension "
           "of its real format, which is .raw for bare numbers.",
           extension, excerpt(start));
}

std::vector<std::string> readableExtensions()
{
    std::vector<std::string> names;
    names.reserve(extensions.size() + 1);
    for (const Clue& clue : extensions)
        names.emplace_back(clue.first);
    names.emplace_back("dat"); // a table or raw, as its content says
    return names;
}

} // namespace kernelpad::io
