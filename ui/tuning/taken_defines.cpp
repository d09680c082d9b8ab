#include <kernelpad/model/source/source_defines.h>
#include <kernelpad/ui/tuning/taken_defines.h>

namespace kernelpad::ui {

std::vector<OfferedDefine> offeredDefines(const Document& document)
{
    std::vector<OfferedDefine> offers;
    std::map<std::string, std::size_t> indices;
    std::set<std::string> undefined;
    for (const Document::Source& source : document.sources()) {
        if (source.isPython)
            continue;
        for (const SourceDefine& define : definesIn(source.bytes)) {
            if (define.undefines)
                undefined.insert(define.name);
            const auto [entry, isNew] = indices.try_emplace(define.name, offers.size());
            if (isNew)
                offers.push_back({define.name, {}, source.name});
            OfferedDefine& offer = offers[entry->second];
            if (offer.value.empty() && define.isNumber())
                offer.value = define.value;
            offer.isCertain = offer.isCertain && define.isNumber() && define.value == offer.value;
            if (!source.file.empty())
                offer.files.push_back(source.file);
        }
    }
    std::erase_if(offers, [&](const OfferedDefine& offer) {
        return offer.value.empty() || undefined.contains(offer.name);
    });
    return offers;
}

Overlays guardDefine(Document& document, const std::string& name,
                     const std::vector<std::filesystem::path>& files)
{
    Overlays edited;
    for (const std::filesystem::path& each : files) {
        const std::filesystem::path file = document.resolve(each.string());
        std::optional<std::string> text = valueAt(document.sourceTexts(), file);
        // The document has yet to read the headers of a variant that it hasn't shown.
        try {
            text = text ? *text : readSourceFile(file);
        } catch (const Error&) {
            continue;
        }
        if (const std::string guarded = withDefineGuarded(*text, name); guarded != *text)
            document.editSource(file, edited[file] = guarded);
    }
    return edited;
}

} // namespace kernelpad::ui
