#pragma once

#include <kernelpad/model/source/signature.h>
#include <kernelpad/notebook/problem.h>
#include <kernelpad/notebook/python/python_code.h>

#include <QStringList>

#include <functional>

// The cells of a notebook as values: what each shows, and what editing it does. The widgets know
// nothing else about notebooks.

namespace kernelpad::ui {

using Edit = std::function<void(Notebook&)>;

/// One field of a cell's form: what it shows, and how its text is stored in the notebook.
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
    bool rare = false; ///< folded away under "More": a choice always, others while empty
    bool guess = false;
    /// Shows its problems below the next field. Typing there can cause them, and must not move it.
    bool problemsAfterNext = false;
};

/// An entry of a cell's menu.
struct CellAction {
    QString label;
    Edit edit;
};

/// One cell: its header, its form and its menu.
struct CellSpec {
    Place place;
    QString title;
    QString summary;
    std::vector<FieldSpec> fields;
    std::vector<CellAction> actions;
    bool firstFieldInHeader = false;
    bool guess = false;
    bool hasSource = false;            ///< that can be opened in the editor
    std::optional<ControlDef> control; ///< of a parameter that has one
};

/// All the cells, in the order of the workflow. `kernels` give the steps their arguments.
std::vector<CellSpec> describeCells(const Notebook& notebook,
                                    const std::vector<KernelSignature>& kernels,
                                    const std::vector<PythonFunction>& functions = {});

} // namespace kernelpad::ui
