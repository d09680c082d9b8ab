#pragma once

#include <kernelpad/model/source/source.h>
#include <kernelpad/notebook/notebook.h>

#include <functional>

// A notebook's Python, as text. Its functions are found by reading, so nothing here runs it.

namespace kernelpad {

struct PythonArgument {
    std::string name;
    bool hasDefault = false;
    bool isPositional = false; ///< it stands before a `/`, so it can't be passed by name

    bool operator==(const PythonArgument&) const = default;
};

/// A `def`, or a `lambda` that is given a name, at the top level. `*args` and `**more` are left
/// out.
struct PythonFunction {
    std::string name;
    std::vector<PythonArgument> args;

    bool operator==(const PythonFunction&) const = default;
};

struct PythonCode {
    std::vector<SourcePart> parts; ///< the files, and then the notebook's own source
    std::vector<PythonFunction> functions;

    /// Throws a Python error that lists the functions if there is none of this name.
    const PythonFunction& function(const std::string& name) const;
};

/// `overlays` are unsaved edits of files. Throws an Input error for a file that can't be read.
PythonCode readPython(const PythonDef& python, const std::filesystem::path& folder,
                      const std::map<std::filesystem::path, std::string>& overlays);

/// Of two with one name, the later one counts.
std::vector<PythonFunction> findFunctions(std::string_view text);

/// What an argument of a check's function takes.
struct CheckOperand {
    std::string name;
    bool before = false; ///< the argument is NAME_before
    bool after = false;  ///< it is NAME_after, which means the same as NAME
};

/// `isKnown` says whether a name is an array's or a parameter's.
CheckOperand checkOperandOf(const std::string& argument,
                            const std::function<bool(const std::string&)>& isKnown);

} // namespace kernelpad
