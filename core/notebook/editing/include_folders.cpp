#include <kernelpad/model/source/source_outline.h>
#include <kernelpad/notebook/editing/include_folders.h>

#include <algorithm>

namespace kernelpad {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// The end of the word at `start`, which quotes may carry over blanks.
std::size_t endOfWord(std::string_view text, std::size_t start)
{
    std::size_t at = start;
    for (; at < text.size() && blanks.find(text[at]) == std::string_view::npos; ++at)
        if ((text[at] == '"' || text[at] == '\'') && (at == 0 || text[at - 1] != '\\'))
            at = std::min(text.find(text[at], at + 1), text.size() - 1);
    return at;
}

std::filesystem::path inFull(const std::filesystem::path& path)
{
    return (std::filesystem::current_path() / path / "").lexically_normal().parent_path();
}

} // namespace

std::filesystem::path includeBase(const ProgramDef& program)
{
    return program.files.empty() ? "" : std::filesystem::path(program.files.front()).parent_path();
}

std::string rebaseIncludeFolders(std::string_view options, const std::filesystem::path& from,
                                 const std::filesystem::path& to)
{
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = options.find_first_not_of(blanks); from != to && at < options.size();
         at = options.find_first_not_of(blanks, endOfWord(options, at))) {
        if (!options.substr(at).starts_with("-I"))
            continue;
        at = std::min(options.find_first_not_of(blanks, at + 2), options.size());
        std::string folder(options.substr(at, endOfWord(options, at) - at));
        if (folder.size() > 1 && (folder.front() == '"' || folder.front() == '\''))
            folder = folder.substr(1, folder.size() - 2);
        if (folder.empty() || std::filesystem::path(folder).is_absolute())
            continue;
        result += options.substr(copied, at - copied);
        result +=
            '"' + inFull(from / folder).lexically_proximate(inFull(to)).generic_string() + '"';
        copied = endOfWord(options, at);
    }
    return result.append(options.substr(copied));
}

void addIncludeFolder(std::string& options, const std::string& folder)
{
    options += (options.empty() ? "-I \"" : " -I \"") + folder + '"';
}

bool includesFrom(std::string_view source, const std::filesystem::path& folder)
{
    return std::ranges::any_of(outlineOf(source).directives, [&](const Directive& directive) {
        const std::string& name = directive.subject;
        std::error_code unreadable;
        return directive.kind == Directive::Kind::Include && name.size() > 2 &&
               std::filesystem::exists(folder / name.substr(1, name.size() - 2), unreadable);
    });
}

} // namespace kernelpad
