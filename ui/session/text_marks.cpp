#include <kernelpad/notebook/file/lines.h>
#include <kernelpad/ui/document/document.h>
#include <kernelpad/ui/session/status.h>
#include <kernelpad/ui/session/text_marks.h>

namespace kernelpad::ui {

std::vector<Diagnostic> textMarks(const Document& document, const NotebookState& state)
{
    if (std::optional<Diagnostic> fault = document.textFault()) {
        fault->line = std::max(fault->line, 1);
        return {*fault};
    }
    const Notebook& notebook = document.notebook();
    std::vector<Diagnostic> marks; // until the end, each line is relative to its place's line
    std::vector<Place> places;
    const auto addInCode = [&](Diagnostic mark, Place::Section section, const std::string& code) {
        // Code of several lines starts on the line after its key.
        if (code.find('\n') == std::string::npos)
            mark.line = mark.column = 0;
        marks.push_back(std::move(mark));
        places.push_back({section, {}, "source"});
    };
    for (const Diagnostic& mark :
         state.build ? state.build->diagnostics : std::vector<Diagnostic>())
        if (mark.file == inlineSourceName)
            addInCode(mark, Place::Section::Program, notebook.program.source);
    const bool showsBuild = std::ranges::count(marks, Severity::Error, &Diagnostic::severity) > 0;
    const auto add = [&](const std::vector<Problem>& problems, Severity severity) {
        for (const Problem& problem : problems) {
            if (problem.raisedAt && problem.raisedAt->file == inlinePythonName) {
                addInCode(*problem.raisedAt, Place::Section::Python, notebook.python.source);
            } else if (problem.kind != ErrorKind::Build || !showsBuild) {
                marks.push_back({.severity = severity, .message = problem.message});
                places.push_back(problem.place);
            }
        }
    };
    add(errorsOf(notebook, state), Severity::Error);
    add(warningsOf(notebook, state), Severity::Warning);
    if (marks.empty())
        return marks;

    try {
        const std::vector<int> lines =
            linesOfPlaces(document.text(), document.variant(), notebook, places);
        for (std::size_t i = 0; i < marks.size(); ++i) {
            marks[i].file = notebookTextName;
            marks[i].line += lines[i];
        }
    } catch (const Error& error) { // the cells have made it larger than a file may be
        return {{.file = notebookTextName, .line = 1, .message = error.what()}};
    }
    return marks;
}

} // namespace kernelpad::ui
