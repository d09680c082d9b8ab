#pragma once

#include <kernelpad/notebook/notebook.h>

// The keys of each kind of cell. Reading and writing the file, following names, and the window's
// forms all work from these tables, so a new key is a member of its struct and an entry here.

namespace kernelpad {

/// One key of one cell.
struct Field {
    /// What the texts in the value are.
    enum class Holds {
        Text,
        Lines,      ///< text that is written line by line
        Word,       ///< text, for which a bare number may stand
        Name,       ///< the name of an array
        Expression, ///< which may be written as a bare number
    };
    /// How the window's form shows it. A rare field is behind "More" while it is empty.
    enum class Shown { Always, Rarely, Never };

    std::string key;
    /// Points into the cell. The file leaves out a value that is empty, 0, or a plain `true`.
    std::variant<std::string*, std::vector<std::string>*, std::optional<std::vector<std::string>>*,
                 std::int64_t*, std::optional<std::int64_t>*, bool*, std::optional<bool>*,
                 std::optional<DType>*, std::optional<Setting>*, std::vector<Setting>*,
                 std::vector<Definition>*>
        value;
    Holds holds = Holds::Text;
    Shown shown = Shown::Never; ///< also for a key that the cell's form treats in its own way
    const char* label = "";
    const char* placeholder = "";
    const char* help = "";
    /// Suggestions for a text. For a flag, the names of: left out, false and, if it differs, true.
    std::vector<std::string> choices;
};

// In the order of the file. A notebook's are only its top-level texts.

std::vector<Field> fieldsOf(Notebook& notebook);
std::vector<Field> fieldsOf(ControlDef& control);
std::vector<Field> fieldsOf(ArrayDef& array);
std::vector<Field> fieldsOf(ProgramDef& program);
std::vector<Field> fieldsOf(PythonDef& python);
std::vector<Field> fieldsOf(Step& step);
std::vector<Field> fieldsOf(Check& check);

} // namespace kernelpad
