#pragma once

#include <kernelpad/ui/document/document.h>

// Handing a source's own #define over to the notebook.

namespace kernelpad::ui {

/// A macro that the current variant's sources define as a whole number, and never undefine.
struct OfferedDefine {
    std::string name;
    std::string value;
    std::string source;    ///< the name of the first source that defines it
    bool isCertain = true; ///< false if other branches give it other values
    std::vector<std::filesystem::path> files;
};

std::vector<OfferedDefine> offeredDefines(const Document& document);

/// Puts the macro's #defines in these files under #ifndef, as an unsaved edit. Returns the new text
/// of those that changed. A file that is gone is left out.
Overlays guardDefine(Document& document, const std::string& name,
                     const std::vector<std::filesystem::path>& files);

} // namespace kernelpad::ui
