#include <kernelpad/intercept/launch_record.h>
#include <kernelpad/intercept/saved_source.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_options.h>

#include <algorithm>

namespace kernelpad::intercept {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

/// The headers go beside the source, each at its path from the folder in which it was found. If
/// that gives another program, as with an #include "../x.h", they are pasted in.
Files withHeaders(const std::string& text, const SortedOptions& options, const Files& given)
{
    const fs::path here = fs::current_path();
    ProgramSource source{.includePaths = options.includePaths, .options = options.known};
    source.addText(text, mainSource, here).includePaths.push_back(here);
    for (const auto& [name, bytes] : given)
        source.overlays[here / name] = bytes;
    const AssembledSource original = assemble(source);

    Files files{{mainSource, text}};
    for (const SourcePart& header : original.sources)
        for (const fs::path& root : source.includePaths)
            if (const fs::path path = header.file.lexically_relative(identityOf(root));
                !header.file.empty() && !path.empty() && *path.begin() != "..") {
                files.emplace(path.generic_string(), header.bytes);
                break;
            }

    const fs::path nowhere = "/nonexistent/capture";
    ProgramSource copy{.options = options.known};
    copy.addText(text, mainSource, nowhere);
    for (const auto& [name, bytes] : files)
        copy.overlays[nowhere / name] = bytes;
    const AssembledSource again = assemble(copy);
    const bool isWhole = std::ranges::all_of(
        again.files(), [&](const fs::path& file) { return copy.overlays.contains(file); });
    return isWhole && again.text == original.text ? files : Files{{mainSource, original.text}};
}

std::shared_ptr<const SavedSource> withDigest(SavedSource saved)
{
    saved.digest = std::hash<std::string>()(saved.options);
    for (const auto& entry : saved.files)
        saved.digest = saved.digest * 31 + std::hash<std::string>()(entry.second);
    return std::make_shared<const SavedSource>(std::move(saved));
}

} // namespace

std::shared_ptr<const SavedSource> saveSource(const std::string& text, const std::string& options,
                                              const Files& headers)
{
    SavedSource saved{{{mainSource, text}}, options};
    try {
        const SortedOptions sorted = sortOptions(options);
        saved.options = sorted.known;
        if (!sorted.unknown.empty())
            saved.notes = fmt::format("It was also built with {}, which Kernelpad doesn't pass on.",
                                      joinWords(sorted.unknown));
        if (text.find("include") != std::string::npos)
            saved.files = withHeaders(text, sorted, headers);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the notebook's build says the same
    }
    return withDigest(std::move(saved));
}

std::shared_ptr<const SavedSource>
linkSources(const std::vector<std::shared_ptr<const SavedSource>>& parts)
{
    SavedSource all;
    std::string text;
    for (const auto& part : parts) {
        text += part->files.at(mainSource) + '\n';
        all.files.insert(part->files.begin(), part->files.end());
        if (all.options.find(part->options) == std::string::npos)
            all.options += (all.options.empty() ? "" : " ") + part->options;
        all.notes = part->notes.empty() ? all.notes : part->notes;
    }
    all.files[mainSource] = text;
    return withDigest(std::move(all));
}

} // namespace kernelpad::intercept
