#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/source/source.h>
#include <kernelpad/model/source/source_scanner.h>

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

namespace kernelpad {

namespace fs = std::filesystem;

ProgramSource& ProgramSource::addText(std::string bytes, std::string name, fs::path folder)
{
    parts.push_back({std::move(name), std::move(bytes), std::move(folder), {}});
    return *this;
}

ProgramSource& ProgramSource::addFile(const fs::path& file, std::string name)
{
    const std::string* overlay = overlayOf(file);
    std::string bytes = overlay ? *overlay : readSourceFile(file);
    const fs::path full = fs::absolute(file);
    parts.push_back({name.empty() ? file.generic_string() : std::move(name), std::move(bytes),
                     full.parent_path(), full});
    return *this;
}

const std::string* ProgramSource::overlayOf(const fs::path& file) const
{
    for (const auto& [path, bytes] : overlays)
        if (identityOf(path) == identityOf(file))
            return &bytes;
    return nullptr;
}

std::vector<fs::path> AssembledSource::files() const
{
    std::vector<fs::path> paths;
    for (const SourcePart& source : sources)
        if (!source.file.empty() && std::ranges::find(paths, source.file) == paths.end())
            paths.push_back(source.file);
    return paths;
}

SourcePlace AssembledSource::locate(int line, int byteColumn) const
{
    if (line < 1 || spans.empty())
        return {};
    if (static_cast<std::size_t>(line) > lineStarts.size()) {
        line = static_cast<int>(lineStarts.size());
        byteColumn = 0;
    }
    const Span& span = *std::prev(std::ranges::upper_bound(spans, line, {}, &Span::firstLine));
    if (span.source < 0)
        return {};

    SourcePlace place{sources[static_cast<std::size_t>(span.source)].name,
                      span.sourceLine + line - span.firstLine, span.column};
    if (place.column == 0 && byteColumn > 0) {
        const std::string_view before =
            std::string_view(text).substr(lineStarts[static_cast<std::size_t>(line - 1)],
                                          static_cast<std::size_t>(byteColumn - 1));
        place.column = static_cast<int>(countCharacters(before.substr(0, before.find('\n')))) + 1;
    }
    return place;
}

fs::path identityOf(const fs::path& file)
{
    std::error_code error;
    const fs::path full = fs::absolute(file, error);
    const fs::path real = fs::weakly_canonical(full, error);
    return error ? full : real;
}

std::string readSourceFile(const fs::path& file)
{
    const auto unreadable = [&](const std::string& reason) {
        return inputError("The source file '{}' can't be read: {}.{}", file.string(), reason,
                          backslashHint(file.string()));
    };
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    if (error)
        throw unreadable(error == std::errc::not_supported ? "it is not an ordinary file"
                                                           : error.message());
    if (size > maxSourceBytes)
        throw unreadable(fmt::format("it holds {}, and a program may hold at most {}",
                                     formatBytes(size), formatBytes(maxSourceBytes)));

    std::ifstream stream(file, std::ios::binary);
    if (!stream)
        throw unreadable(std::generic_category().message(errno));
    std::string bytes(size, '\0');
    stream.read(bytes.data(), static_cast<std::streamsize>(size));
    bytes.resize(static_cast<std::size_t>(stream.gcount()));
    return bytes;
}

} // namespace kernelpad
