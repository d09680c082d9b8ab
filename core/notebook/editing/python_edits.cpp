#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/notebook/editing/python_edits.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/python/python_code.h>

#include <fmt/ranges.h>

namespace kernelpad {
namespace {

/// Returns its name, which is like `wish`. `body` is its one statement.
std::string addPythonFunction(Notebook& notebook, const std::string& wish,
                              const std::vector<std::string>& arguments, const std::string& body)
{
    std::string& source = notebook.python.source;
    const std::vector<PythonFunction> known = findFunctions(source);
    std::string name = wish;
    for (int number = 2; findNamed(known, name); ++number)
        name = wish + std::to_string(number);
    source += fmt::format("{}\n\ndef {}({}):\n    {}\n",
                          source.empty()           ? "import numpy as np\n"
                          : source.ends_with('\n') ? ""
                                                   : "\n",
                          name, fmt::join(arguments, ", "), body);
    return name;
}

} // namespace

void fillByPython(Notebook& notebook, std::size_t array)
{
    ArrayDef& own = notebook.arrays[array];
    const std::string lengths =
        fmt::to_string(fmt::join(own.shape.value_or(std::vector<std::string>()), ", "));
    std::vector<std::string> arguments = namesOf(notebook.params);
    std::ranges::copy(namesOf(notebook.arrays), std::back_inserter(arguments));
    std::erase_if(arguments,
                  [&](const std::string& name) { return findMentions(lengths, name).empty(); });
    own.python = addPythonFunction(notebook, "make_" + own.name, arguments,
                                   fmt::format("return np.zeros([{}])", lengths));
}

void addPythonStep(Notebook& notebook)
{
    std::vector<std::string> arrays;
    if (!notebook.arrays.empty())
        arrays = {notebook.arrays.back().name};
    const std::string name = addPythonFunction(notebook, "update", arrays,
                                               arrays.empty() ? "pass" : "return " + arrays[0]);
    notebook.steps.push_back({.kind = PythonStep{name, arrays}});
}

void checkByPython(Notebook& notebook, std::size_t check)
{
    constexpr std::size_t mostArguments = 6;
    Check& own = notebook.checks[check];
    std::vector<std::string> arguments;
    for (const ArrayDef& array : notebook.arrays)
        if (!array.isOutput() && arguments.size() < mostArguments)
            arguments.push_back(array.name + (array.name == own.array ? "_before" : ""));
    const std::string subject = own.array.empty() ? "value" : own.array;
    own.equals.clear();
    own.python = addPythonFunction(
        notebook, "expected_" + subject, arguments,
        fmt::format(R"(raise NotImplementedError("return what {} should be"))", subject));
}

} // namespace kernelpad
