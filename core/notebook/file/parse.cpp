#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/fields.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/file/toml_reader.h>
#include <kernelpad/notebook/file/toml_text.h>
#include <kernelpad/notebook/operations/operations.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

using namespace toml_reader;

// How a value of each type is read.

// clang-format off
using Reading = std::string (Entry::*)() const;
void take(const Entry& entry, Reading how, std::string& text) { text = (entry.*how)(); }
void take(const Entry& entry, Reading how, std::vector<std::string>& list) { list = entry.list(how); }
void take(const Entry& entry, Reading, std::int64_t& count) { count = entry.count(); }
void take(const Entry& entry, Reading, bool& flag) { flag = entry.flag(); }
void take(const Entry& entry, Reading, Setting& setting) { setting = entry.setting(); }
void take(const Entry& entry, Reading, std::vector<Setting>& table) { table = entry.settings(); }
// clang-format on

void take(const Entry& table, Reading, std::vector<Definition>& definitions)
{
    for (const Entry& entry : table.entries())
        definitions.push_back({entry.name(), entry.expression()});
}

void take(const Entry& entry, Reading, DType& dtype)
{
    const std::string name = entry.text();
    try {
        dtype = parseDType(name);
    } catch (const Error& error) {
        fail(entry.node->source(), error.what());
    }
}

template <typename T>
void take(const Entry& entry, Reading how, std::optional<T>& value)
{
    take(entry, how, value.emplace());
}

/// Reads a cell's fields. The table may also have the keys `others`, which are the caller's to
/// read.
Fields readFields(const Entry& table, std::string_view what, const std::vector<Field>& fields,
                  std::vector<std::string> others = {})
{
    std::ranges::transform(fields, std::inserter(others, others.begin()), &Field::key);
    Fields entries(table, what, others);
    for (const Field& field : fields) {
        const Reading how =
            field.holds == Field::Holds::Expression || field.holds == Field::Holds::Word
                ? &Entry::expression
                : &Entry::text;
        if (const Entry* entry = entries.find(field.key))
            std::visit([&](auto* value) { take(*entry, how, *value); }, field.value);
    }
    return entries;
}

class Parser {
public:
    explicit Parser(std::string_view text) : comments_(text) {}

    Notebook notebook(const Entry& root)
    {
        checkFormat(*root.node->as_table());
        if (const toml::table* lesson = root.node->as_table()->get_as<toml::table>("lesson"))
            fail(lesson->source(), "this is a lesson, not a notebook. Open its folder as a course, "
                                   "on the Learn page or with kernelpad-cli lesson's --course.");
        Notebook result;
        const Fields fields = readFields(root, "a notebook", fieldsOf(result),
                                         {"format", "params", "controls", "arrays", "program",
                                          "python", "steps", "checks", "variants", "sweep"});
        for (const Entry& entry : root.entries())
            if (entry.node->is_value())
                takeComments(entry, result.comments);
        if (const Entry* params = fields.find("params")) {
            take(*params, {}, result.params);
            takeTableComments(*params, result.paramComments);
        }
        if (const Entry* controls = fields.find("controls"))
            for (const Entry& entry : controls->entries())
                result.controls.push_back(cell(entry, "a control", ControlDef{entry.name()}));
        if (const Entry* arrays = fields.find("arrays"))
            for (const Entry& entry : arrays->entries())
                result.arrays.push_back(cell(entry, "an array", ArrayDef{.name = entry.name()}));
        if (const Entry* entry = fields.find("program"))
            result.program = cell<ProgramDef>(*entry, "the program");
        if (const Entry* entry = fields.find("python"))
            result.python = cell<PythonDef>(*entry, "the Python");
        if (const Entry* entry = fields.find("steps"))
            result.steps = steps(*entry, 1);
        if (const Entry* checks = fields.find("checks"))
            for (const Entry& entry : checks->elements())
                result.checks.push_back(cell<Check>(entry, "a check"));
        if (result.checks.size() > maxCells)
            fields.find("checks")->mustBe(formatCount(maxCells) + " or fewer");
        if (const Entry* variants = fields.find("variants"))
            for (const Entry& entry : variants->entries())
                result.variants.push_back(variant(entry));
        if (const Entry* entry = fields.find("sweep"))
            result.sweep = sweep(*entry);
        if (const Entry* controls = fields.find("controls"))
            requireParams(*controls, result);
        comments_.take(0, SIZE_MAX, result.comments, "end");
        return result;
    }

private:
    static void checkFormat(const toml::table& root)
    {
        const toml::node* format = root.get("format");
        if (!format)
            fail(root.source(), fmt::format("a notebook starts with 'format = {}', and this file "
                                            "has no such line.",
                                            notebookFormat));
        const std::int64_t version = format->value_exact<std::int64_t>().value_or(0);
        if (version < 1)
            fail(format->source(),
                 fmt::format("'format' must be {}, without quotes.", notebookFormat));
        if (version > notebookFormat)
            fail(format->source(),
                 fmt::format("this notebook has format {}, so it needs a newer Kernelpad: this one "
                             "reads up to format {}.",
                             version, notebookFormat));
    }

    static void requireParams(const Entry& controls, const Notebook& notebook)
    {
        for (const Entry& entry : controls.entries())
            if (!hasParamAnywhere(notebook, entry.name()))
                fail(entry.key->source(),
                     fmt::format("there is no parameter '{}' to control.{}", entry.name(),
                                 didYouMean(entry.name(), namesOf(notebook.params))));
    }

    void takeComments(const Entry& entry, Comments& comments)
    {
        std::size_t last = entry.node->source().end.line;
        if (entry.node->is_table()) {
            last = entry.key->source().begin.line;
            for (const Entry& inner : entry.entries())
                last = std::max<std::size_t>(last, inner.node->source().end.line);
        }
        comments_.take(entry.key->source().begin.line, last, comments, entry.name());
    }

    void takeHeaderComments(const Entry& table, Comments& comments)
    {
        const std::size_t header = table.node->source().begin.line;
        const std::vector<Entry> entries = table.entries();
        // A table that a dotted key makes has no header of its own.
        if (table.node->as_table()->is_inline() || entries.empty() ||
            entries.front().key->source().begin.line != header)
            comments_.take(header, header, comments, "");
    }

    void takeTableComments(const Entry& table, Comments& comments)
    {
        takeHeaderComments(table, comments);
        for (const Entry& entry : table.entries())
            if (entry.name() != "steps" || !entry.node->is_array_of_tables())
                takeComments(entry, comments);
    }

    template <typename Cell>
    Cell cell(const Entry& table, std::string_view what, Cell result = {})
    {
        readFields(table, what, fieldsOf(result));
        takeTableComments(table, result.comments);
        return result;
    }

    std::vector<Step> steps(const Entry& list, std::size_t depth)
    {
        if (depth > maxNesting)
            list.mustBe(fmt::format("nested at most {} deep", maxNesting));
        std::vector<Step> all;
        for (const Entry& table : list.elements()) {
            if (++stepCount_ > maxCells)
                table.mustBe(formatCount(maxCells) + " or fewer; a loop can repeat them");
            if (table.has("repeat") || table.has("steps"))
                all.push_back(loop(table, depth));
            else if (table.has("python"))
                all.push_back(call(table));
            else
                all.push_back(table.has("op") ? operation(table) : launch(table));
            takeTableComments(table, all.back().comments);
        }
        return all;
    }

    Step loop(const Entry& table, std::size_t depth)
    {
        if (table.has("kernel") || table.has("op") || table.has("python"))
            fail(table.node->source(),
                 "a step with 'repeat' is a loop, and only holds other steps. Put the line "
                 "[[steps.steps]] between 'repeat' and the keys of the step to repeat.");
        Step result{.kind = LoopStep()};
        const Fields fields = readFields(table, "a loop", fieldsOf(result), {"steps"});
        if (!table.has("repeat"))
            fail(table.node->source(), "a loop needs 'repeat', the most passes that it may make.");
        if (const Entry* inner = fields.find("steps"))
            result.as<LoopStep>()->steps = steps(*inner, depth + 1);
        return result;
    }

    static Step launch(const Entry& table)
    {
        Step result;
        readFields(table, "a step", fieldsOf(result), {"op", "python", "repeat"});
        return result;
    }

    static Step call(const Entry& table)
    {
        if (table.has("kernel") || table.has("op"))
            fail(table.node->source(), "a step has only one of 'kernel', 'op' and 'python'.");
        Step result{.kind = PythonStep()};
        readFields(table, "a step with 'python'", fieldsOf(result));
        return result;
    }

    static Step operation(const Entry& table)
    {
        if (table.has("kernel"))
            fail(table.node->source(), "a step has either 'kernel' or 'op', and this has both.");
        Step result{.kind = OperationStep()};
        const Fields fields = readFields(table, "a step with 'op'", fieldsOf(result));
        if (result.as<OperationStep>()->op.empty())
            fields.find("op")->mustBe(joinWords(namesOf(builtInOperations()), "or"));
        return result;
    }

    VariantDef variant(const Entry& table)
    {
        const Fields fields(table, "a variant", {"params", "program", "steps"});
        VariantDef result{.name = table.name()};
        if (result.name.empty())
            fail(table.key->source(), "a variant needs a name, as in [variants.tiled].");
        takeHeaderComments(table, result.comments);
        if (const Entry* params = fields.find("params")) {
            take(*params, {}, result.params);
            takeTableComments(*params, result.paramComments);
        }
        if (const Entry* entry = fields.find("program"))
            result.program = cell<ProgramDef>(*entry, "the program");
        if (const Entry* entry = fields.find("steps")) {
            stepCount_ = 0;
            result.steps = steps(*entry, 1);
            if (result.steps->empty())
                takeComments(*entry, result.comments);
        }
        return result;
    }

    SweepDef sweep(const Entry& table)
    {
        SweepDef result;
        for (const Entry& entry : table.entries()) {
            if (entry.name() == "where")
                result.where = entry.expression();
            else if (entry.elements().size() > maxCells)
                entry.mustBe(formatCount(maxCells) + " values or fewer");
            else
                result.axes.push_back({entry.name(), entry.list(&Entry::expression)});
        }
        takeTableComments(table, result.comments);
        return result;
    }

    toml_text::CommentIndex comments_;
    std::size_t stepCount_ = 0;
};

} // namespace

Notebook parseNotebook(std::string_view text, const std::string& name)
{
    try {
        const toml::table root = parseToml(text);
        const toml::key key{name};
        return Parser(text).notebook({&key, &root});
    } catch (const LineError& error) {
        throw LineError(name + ": ", error.line(), error.cause());
    } catch (const Error& error) {
        throw inputError("{}: {}", name, error.what());
    }
}

Setting parseSetting(std::string key, std::string_view text)
{
    text = trim(text);
    if (!text.starts_with('[') && !text.starts_with('{'))
        return {.key = std::move(key), .text = std::string(text)};
    try {
        const toml::table root = parseToml("value = " + std::string(text));
        const toml::key name{key};
        return Entry{&name, root.get("value")}.setting();
    } catch (const Error&) {
        throw Error(ErrorKind::Input,
                    R"(A list looks like [1, 2.5, "n"] and a table like { x = 1, y = "n / 2" }, )"
                    "with names and expressions in quotes.");
    }
}

} // namespace kernelpad
