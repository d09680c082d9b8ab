#pragma once

#include <kernelpad/model/source/signature.h>
#include <kernelpad/notebook/problem.h>

#include <QStringList>

#include <functional>

// The cells of a notebook as values: what each shows, and what editing it does. The widgets know
// nothing else about notebooks.

namespace kernelpad::ui {

using Edit = std::function<void(Notebook&)>;

struct FieldSpec {
    enum class Kind {
        Line,   ///< applied at each keystroke
        Name,   ///< applied on Enter or on leaving it
        File,   ///< a Name with a button to choose a file
        Choice, ///< one of `choices`
        Text,   ///< several lines
        Code,   ///< several lines of OpenCL C
    };

    std::string key; ///< as in Place::field
    QString label;
    QString value;
    /// Throws an Error for text that can't even be stored.
    std::function<void(Notebook&, const std::string&)> apply;
    QString placeholder;
    QString help;
    QStringList choices; ///< for a Line, suggestions
    Kind kind = Kind::Line;
    bool rare = false; ///< behind "More" while it is empty
    bool guess = false;
    /// Its problems can come of what is typed into the next field, which they must not push away.
    bool problemsAfterNext = false;
};

struct CellAction {
    QString label;
    Edit edit;
};

struct CellSpec {
    Place place;
    QString title;
    QString summary;
    std::vector<FieldSpec> fields;
    std::vector<CellAction> actions;
    bool firstFieldInHeader = false;
    bool guess = false;
    bool hasSource = false; ///< that can be opened in the editor
};

/// In the order of the workflow. `kernels` give the steps their arguments.
std::vector<CellSpec> describeCells(const Notebook& notebook,
                                    const std::vector<KernelSignature>& kernels);

} // namespace kernelpad::ui
