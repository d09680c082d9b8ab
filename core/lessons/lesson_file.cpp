// A lesson's file is a notebook with a [lesson] table below it. This takes the two apart, and puts
// them together again for students.

#include <kernelpad/lessons/lesson_table.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/file/file.h>

#include <fmt/core.h>

#include <sstream>

namespace kernelpad {
namespace {

using namespace toml_reader;

void requireFormat(const toml::table& root)
{
    const toml::table* table = root["lesson"].as_table();
    if (!table)
        fail(root.source(), "a lesson is a notebook that ends with a [lesson] table, and this file "
                            "has none.");
    const toml::node* format = table->get("format");
    const std::int64_t version = format ? format->value_exact<std::int64_t>().value_or(0) : 0;
    if (version < 1)
        fail(table->source(), fmt::format("[lesson] starts with 'format = {}'{}.", lessonFormat,
                                          format && format->is_string() ? ", without quotes" : ""));
    if (version > lessonFormat)
        fail(format->source(), fmt::format("this lesson has format {}, so it needs a newer "
                                           "Kernelpad: this one reads up to format {}.",
                                           version, lessonFormat));
}

struct Halves {
    std::string_view notebook;
    std::string lesson; ///< after empty lines in place of the notebook, to keep its line numbers
};

Halves split(std::string_view text)
{
    const toml::table root = parseToml(text);
    requireFormat(root);
    const std::size_t linesBefore = root.get("lesson")->source().begin.line - 1;
    std::size_t start = 0;
    for (std::size_t line = 0; line < linesBefore; ++line)
        start = text.find('\n', start) + 1;
    return {text.substr(0, start), std::string(linesBefore, '\n').append(text.substr(start))};
}

Lesson readLesson(const std::string& text, Notebook notebook)
{
    const toml::table root = parseToml(text);
    const toml::key key{""};
    const std::vector<Entry> entries = Entry{&key, &root}.entries();
    for (const Entry& entry : entries)
        if (entry.name() != "lesson")
            fail(entry.key->source(),
                 fmt::format("'{0}' stands below [lesson]. Move it up to the notebook, or if it is "
                             "the lesson's, write 'lesson.{0}'.",
                             entry.name()));
    return readLessonTable(entries.front(), std::move(notebook));
}

template <typename Action>
auto inFile(const std::string& name, Action action)
{
    try {
        return action();
    } catch (const Error& error) {
        throw inputError("{}: {}", name, error.what());
    }
}

} // namespace

Lesson parseLesson(std::string_view text, const std::string& name)
{
    const Halves halves = inFile(name, [&] { return split(text); });
    Notebook notebook = parseNotebook(halves.notebook, name);
    notebook.comments.erase("end"); // they are about the lesson
    return inFile(name, [&] { return readLesson(halves.lesson, std::move(notebook)); });
}

std::string studentsEdition(std::string_view text, const Case& measured, const Effort& reference)
{
    const Halves halves = split(text);
    Notebook notebook = withVariant(parseNotebook(halves.notebook, "The lesson"), "");
    // A teacher's comments may give the solution away.
    for (Comments* comments :
         {&notebook.comments, &notebook.paramComments, &notebook.program.comments,
          &notebook.python.comments, &notebook.sweep.comments})
        comments->clear();
    for (ArrayDef& array : notebook.arrays)
        array.comments.clear();
    for (Check& check : notebook.checks)
        check.comments.clear();
    for (const StepPath& path : allSteps(notebook))
        findStep(notebook, path)->comments.clear();

    toml::table root = parseToml(halves.lesson);
    toml::table& table = *root["lesson"].as_table();
    for (const char* key : {"solution", "solution_cells", "mistakes", "cases"})
        table.erase(key);
    const auto tableOf = [](const auto& entries) {
        toml::table made;
        for (const auto& [name, value] : entries)
            made.insert(name, value);
        return made;
    };
    table.insert_or_assign("format", lessonFormat);
    table.insert_or_assign("measured", tableOf(measured));
    table.insert_or_assign("reference", toml::table{{"spans", tableOf(reference.spans)},
                                                    {"traffic", tableOf(reference.traffic)},
                                                    {"seconds", reference.seconds}});
    std::ostringstream out;
    out << formatNotebook(notebook) << '\n'
        << toml::toml_formatter(root, toml::toml_formatter::default_flags &
                                          ~toml::format_flags::indentation)
        << '\n';
    return out.str();
}

} // namespace kernelpad
