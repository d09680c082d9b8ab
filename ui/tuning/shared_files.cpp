#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/ui/theme/widgets.h>
#include <kernelpad/ui/tuning/shared_files.h>

#include <QRegularExpression>

#include <ranges>

namespace kernelpad::ui {
namespace {

namespace fs = std::filesystem;

/// The names of the files that a source includes, without their folders, as views into it.
std::vector<std::string_view> includedNames(std::string_view source)
{
    std::vector<std::string_view> names;
    for (SourceScanner scanner(source); scanner.next();) {
        if (scanner.directive() != "include" || scanner.tokens().size() < 3)
            continue;
        const std::string_view last = scanner.tokens().back();
        const std::size_t start = scanner.offsetOf(scanner.token(2));
        const std::string_view path =
            source.substr(start, scanner.offsetOf(last) + last.size() - 1 - start);
        names.push_back(path.substr(path.find_last_of("/\"<") + 1));
    }
    return names;
}

/// The program's files, and those of `texts` that they include. A header is known by its name.
std::set<fs::path> filesOf(const ProgramDef& program, const Document& document,
                           const Overlays& texts)
{
    std::set<fs::path> files;
    std::vector<std::string_view> unread{program.source};
    const auto add = [&](const fs::path& file) {
        if (files.insert(file).second && texts.contains(file))
            unread.push_back(texts.at(file));
    };
    for (const std::string& name : program.files)
        add(document.resolve(name));
    for (std::size_t next = 0; next < unread.size();)
        for (const std::string_view name : includedNames(unread[next++]))
            for (const auto& entry : texts)
                if (entry.first.filename() == name)
                    add(entry.first);
    return files;
}

using Copies = std::map<fs::path, fs::path>;

std::string withCopiesIncluded(const std::string& source, const Copies& copies)
{
    std::string changed = source;
    const std::vector<std::string_view> names = includedNames(source);
    for (const std::string_view name : names | std::views::reverse) {
        const auto copy = std::ranges::find_if(
            copies, [&](const auto& entry) { return entry.first.filename() == name; });
        if (copy != copies.end())
            changed.replace(static_cast<std::size_t>(name.data() - source.data()), name.size(),
                            copy->second.filename().string());
    }
    return changed;
}

Copies planCopies(const Document& document, const fs::path& file)
{
    const Overlays texts = document.sourceTexts();
    const auto shared = sharedFiles(document);
    const std::string tag = qt(variantTitle(document.variant()))
                                .replace(QRegularExpression("[^A-Za-z0-9]+"), "_")
                                .toStdString();
    const auto copyOf = [&](const fs::path& original) {
        fs::path copy = unusedSibling(original, tag);
        // The copy for another variant may not have been saved yet.
        for (int count = 2; texts.contains(copy) && !texts.at(copy).empty(); ++count)
            copy = unusedSibling(original, tag + std::to_string(count));
        return copy;
    };
    Copies copies{{file, copyOf(file)}};
    for (std::size_t known = 0; std::exchange(known, copies.size()) != copies.size();)
        for (const Document::Source& source : document.sources())
            if (shared.contains(source.file) && !copies.contains(source.file) &&
                withCopiesIncluded(source.bytes, copies) != source.bytes)
                copies[source.file] = copyOf(source.file);
    return copies;
}

} // namespace

std::map<fs::path, QStringList> sharedFiles(const Document& document)
{
    const Notebook& whole = document.whole();
    std::map<fs::path, QStringList> shared;
    if (whole.variants.empty())
        return shared;
    const auto programOf = [&](const std::string& name) {
        const VariantDef* variant = findNamed(whole.variants, name);
        return variant && variant->program ? &*variant->program : &whole.program;
    };
    const Overlays texts = document.sourceTexts();
    // Variants that share the whole program are meant to change together.
    for (const std::string& name : variantNames(whole))
        if (programOf(name) != programOf(document.variant()))
            for (const fs::path& file : filesOf(*programOf(name), document, texts))
                shared[file] << qt(variantTitle(name));
    return shared;
}

fs::path makeOwnCopy(Document& document, const fs::path& file)
{
    const Copies copies = planCopies(document, file);
    const std::vector<Document::Source> sources = document.sources();
    const QString label = QObject::tr("Copy %1").arg(qt(file.filename().string()));
    document.undoStack().beginMacro(label);
    for (const Document::Source& source : sources) {
        const std::string bytes = withCopiesIncluded(source.bytes, copies);
        if (const auto copy = copies.find(source.file); copy != copies.end())
            document.editSource(copy->second, bytes.empty() ? "\n" : bytes);
        else
            document.editSource(source.file, bytes);
    }
    document.edit(label, [&](Notebook& notebook) {
        for (std::string& name : notebook.program.files)
            if (const auto copy = copies.find(document.resolve(name)); copy != copies.end())
                name = fs::path(name).replace_filename(copy->second.filename()).generic_string();
    });
    document.undoStack().endMacro();
    // The copies take their originals' tabs at once, and not only after the next build.
    std::vector<SourcePart> parts;
    for (const Document::Source& source : sources) {
        const fs::path now = copies.contains(source.file) ? copies.at(source.file) : source.file;
        parts.push_back(
            {.name = fs::path(source.name).replace_filename(now.filename()), .file = now});
    }
    document.setBuiltSources(parts);
    return copies.at(file);
}

} // namespace kernelpad::ui
