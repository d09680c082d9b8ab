#include <kernelpad/model/error.h>
#include <kernelpad/model/text.h>
#include <kernelpad/model/units.h>
#include <kernelpad/notebook/file.h>
#include <kernelpad/notebook/operations.h>
#include <kernelpad/notebook/toml_reader.h>
#include <kernelpad/notebook/toml_text.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

using namespace toml_reader;

class Parser {
public:
    explicit Parser(std::string_view text) : comments_(text) {}

    Notebook notebook(const Entry& root)
    {
        checkFormat(*root.node->as_table());
        if (const toml::table* lesson = root.node->as_table()->get_as<toml::table>("lesson"))
            fail(lesson->source(), "this is a lesson, not a notebook. Open its folder as a course, "
                                   "on the Learn page or with kernelpad-cli lesson's --course.");
        const Fields fields(root, "a notebook",
                            {"format", "title", "lesson", "notes", "params", "arrays", "program",
                             "steps", "checks", "variants", "sweep"});
        Notebook result;
        fields.read("lesson", result.lesson, &Entry::text);
        fields.read("title", result.title, &Entry::text);
        fields.read("notes", result.notes, &Entry::text);
        for (const char* key : {"format", "title", "lesson", "notes"})
            if (const Entry* entry = fields.find(key))
                takeComments(*entry, result.comments);
        if (const Entry* params = fields.find("params")) {
            result.params = definitions(*params);
            takeTableComments(*params, result.paramComments);
        }
        if (const Entry* arrays = fields.find("arrays"))
            for (const Entry& entry : arrays->entries())
                result.arrays.push_back(array(entry));
        if (const Entry* entry = fields.find("program"))
            result.program = program(*entry);
        if (const Entry* entry = fields.find("steps"))
            result.steps = steps(*entry, 1);
        if (const Entry* checks = fields.find("checks"))
            for (const Entry& entry : checks->elements())
                result.checks.push_back(check(entry));
        if (result.checks.size() > maxCells)
            fields.find("checks")->mustBe(formatCount(maxCells) + " or fewer");
        if (const Entry* variants = fields.find("variants"))
            for (const Entry& entry : variants->entries())
                result.variants.push_back(variant(entry));
        if (const Entry* entry = fields.find("sweep"))
            result.sweep = sweep(*entry);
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

    static std::vector<Definition> definitions(const Entry& table)
    {
        std::vector<Definition> all;
        for (const Entry& entry : table.entries())
            all.push_back({entry.name(), entry.expression()});
        return all;
    }

    ArrayDef array(const Entry& table)
    {
        const Fields fields(table, "an array",
                            {"dtype", "shape", "init", "seed", "values", "file", "key", "offset",
                             "delimiter", "decimal", "header", "convert", "reshape", "pad"});
        ArrayDef result{.name = table.name()};
        if (const Entry* dtype = fields.find("dtype")) {
            const std::string name = dtype->text();
            try {
                result.dtype = parseDType(name);
            } catch (const Error& error) {
                fail(dtype->node->source(), error.what());
            }
        }
        fields.read("shape", result.shape, &Entry::list, &Entry::expression);
        fields.read("init", result.init, &Entry::expression);
        fields.read("seed", result.seed, &Entry::count);
        fields.read("values", result.values, &Entry::setting, 0);
        fields.read("file", result.file, &Entry::text);
        fields.read("key", result.key, &Entry::expression);
        fields.read("offset", result.offset, &Entry::count);
        fields.read("delimiter", result.delimiter, &Entry::text);
        fields.read("decimal", result.decimal, &Entry::text);
        fields.read("header", result.header, &Entry::flag);
        fields.read("convert", result.convert, &Entry::list, &Entry::text);
        fields.read("reshape", result.reshape, &Entry::flag);
        fields.read("pad", result.pad, &Entry::count);
        takeTableComments(table, result.comments);
        return result;
    }

    ProgramDef program(const Entry& table)
    {
        const Fields fields(table, "the program", {"source", "files", "options", "defines"});
        ProgramDef result;
        fields.read("source", result.source, &Entry::text);
        fields.read("files", result.files, &Entry::list, &Entry::text);
        fields.read("options", result.options, &Entry::text);
        if (const Entry* defines = fields.find("defines"))
            result.defines = definitions(*defines);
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
            else
                all.push_back(table.has("op") ? operation(table) : launch(table));
            takeTableComments(table, all.back().comments);
        }
        return all;
    }

    Step loop(const Entry& table, std::size_t depth)
    {
        if (table.has("kernel") || table.has("op"))
            fail(table.node->source(),
                 "a step with 'repeat' is a loop, and only holds other steps. Put the line "
                 "[[steps.steps]] between 'repeat' and the keys of the step to repeat.");
        const Fields fields(table, "a loop", {"name", "repeat", "index", "swap", "while", "steps"});
        Step result;
        fields.read("name", result.name, &Entry::text);
        fields.read("repeat", result.repeat, &Entry::expression);
        fields.read("index", result.index, &Entry::text);
        fields.read("swap", result.swap, &Entry::list, &Entry::text);
        fields.read("while", result.condition, &Entry::expression);
        if (!result.repeat)
            fail(table.node->source(), "a loop needs 'repeat', the most passes that it may make.");
        if (const Entry* inner = fields.find("steps"))
            result.steps = steps(*inner, depth + 1);
        return result;
    }

    static Step launch(const Entry& table)
    {
        const Fields fields(table, "a step",
                            {"name", "kernel", "global", "local", "offset", "args", "bytes",
                             "flops", "timed", "op", "repeat"});
        Step result = commonToSteps(fields);
        fields.read("kernel", result.kernel, &Entry::text);
        fields.read("global", result.global, &Entry::list, &Entry::expression);
        fields.read("local", result.local, &Entry::list, &Entry::expression);
        fields.read("offset", result.offset, &Entry::list, &Entry::expression);
        return result;
    }

    static Step operation(const Entry& table)
    {
        if (table.has("kernel"))
            fail(table.node->source(), "a step has either 'kernel' or 'op', and this has both.");
        const Fields fields(table, "a step with 'op'",
                            {"name", "op", "args", "options", "bytes", "flops", "timed"});
        Step result = commonToSteps(fields);
        fields.read("op", result.op, &Entry::text);
        if (result.op.empty())
            fields.find("op")->mustBe(joinWords(namesOf(builtInOperations()), "or"));
        fields.read("options", result.options, &Entry::settings);
        return result;
    }

    static Step commonToSteps(const Fields& fields)
    {
        Step result;
        fields.read("name", result.name, &Entry::text);
        fields.read("args", result.args, &Entry::settings);
        fields.read("bytes", result.bytes, &Entry::expression);
        fields.read("flops", result.flops, &Entry::expression);
        fields.read("timed", result.timed, &Entry::flag);
        return result;
    }

    Check check(const Entry& table)
    {
        const Fields fields(table, "a check",
                            {"array", "value", "equals", "where", "rtol", "atol"});
        Check result;
        fields.read("array", result.array, &Entry::text);
        fields.read("value", result.value, &Entry::expression);
        fields.read("equals", result.equals, &Entry::expression);
        fields.read("where", result.where, &Entry::expression);
        fields.read("rtol", result.rtol, &Entry::expression);
        fields.read("atol", result.atol, &Entry::expression);
        takeTableComments(table, result.comments);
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
            result.params = definitions(*params);
            takeTableComments(*params, result.paramComments);
        }
        if (const Entry* entry = fields.find("program"))
            result.program = program(*entry);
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
    } catch (const Error& error) {
        throw Error(ErrorKind::Input, fmt::format("{}: {}", name, error.what()));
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
