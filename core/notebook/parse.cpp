#include <kernelpad/model/error.h>
#include <kernelpad/model/text.h>
#include <kernelpad/model/units.h>
#include <kernelpad/notebook/file.h>
#include <kernelpad/notebook/toml_text.h>

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

namespace kernelpad {
namespace {

/// A fault at a line; parseNotebook adds the file's name.
[[noreturn]] void fail(const toml::source_region& where, const std::string& message)
{
    throw Error(ErrorKind::Input, fmt::format("line {}: {}", where.begin.line, message));
}

struct Entry {
    const toml::key* key;
    const toml::node* node;

    std::string name() const { return std::string(key->str()); }

    [[noreturn]] void mustBe(std::string_view what) const
    {
        fail(node->source(), fmt::format("'{}' must be {}.", key->str(), what));
    }

    template <typename T>
    T as(std::string_view what) const
    {
        const std::optional<T> value = node->value_exact<T>();
        if (!value)
            mustBe(what);
        return *value;
    }

    std::string text() const { return as<std::string>("text in quotes"); }
    bool flag() const { return as<bool>("true or false"); }

    std::int64_t count() const
    {
        const auto value = as<std::int64_t>("a whole number");
        if (value < 0)
            mustBe("zero or more");
        return value;
    }

    std::string expression() const
    {
        if (const auto* integer = node->as_integer())
            return std::to_string(integer->get());
        if (const auto* real = node->as_floating_point())
            return toml_text::spell(real->get());
        if (const auto* boolean = node->as_boolean())
            return boolean->get() ? "True" : "False";
        return as<std::string>("a number, or an expression in quotes");
    }

    /// The elements of a list; a lone value counts as a list of one.
    std::vector<Entry> elements() const
    {
        if (!node->is_array())
            return {*this};
        std::vector<Entry> all;
        for (const toml::node& element : *node->as_array())
            all.push_back({key, &element});
        return all;
    }

    std::vector<std::string> list(std::string (Entry::*read)() const) const
    {
        std::vector<std::string> all;
        for (const Entry& element : elements())
            all.push_back((element.*read)());
        return all;
    }

    /// The entries of a table, in the order of the file.
    std::vector<Entry> entries() const
    {
        if (!node->is_table())
            mustBe("a table");
        std::vector<Entry> all;
        for (const auto& [entryKey, entryNode] : *node->as_table())
            all.push_back({&entryKey, &entryNode});
        if (all.size() > maxCells)
            fail(node->source(), fmt::format("a table holds at most {} entries, and this has {}.",
                                             formatCount(maxCells), formatCount(all.size())));
        std::ranges::sort(all, [](const Entry& a, const Entry& b) {
            return a.key->source().begin < b.key->source().begin;
        });
        return all;
    }

    Setting setting(std::size_t depth = 0) const
    {
        if (depth > maxNesting)
            mustBe(fmt::format("nested at most {} deep", maxNesting));
        Setting result{.key = name()};
        if (node->is_table()) {
            result.kind = Setting::Kind::Table;
            for (const Entry& entry : entries())
                result.items.push_back(entry.setting(depth + 1));
        } else if (node->is_array()) {
            result.kind = Setting::Kind::List;
            for (const Entry& element : elements())
                result.items.emplace_back(element.setting(depth + 1)).key.clear();
        } else {
            result.text = expression();
        }
        return result;
    }
};

/// Hands out the entries of a table whose keys are fixed, and refuses any other key.
class Fields {
public:
    Fields(const Entry& table, std::string_view what, const std::vector<std::string>& keys)
        : entries_(table.entries())
    {
        for (const Entry& entry : entries_)
            if (std::ranges::find(keys, entry.name()) == keys.end())
                fail(entry.key->source(),
                     fmt::format("{} has no key '{}'. The nearest is '{}'; its keys are {}.", what,
                                 entry.name(), nearestName(entry.name(), keys), joinWords(keys)));
    }

    const Entry* find(std::string_view key) const
    {
        const auto found = std::ranges::find(entries_, key, &Entry::name);
        return found == entries_.end() ? nullptr : &*found;
    }

    template <typename Target, typename Read, typename... Extra>
    void read(std::string_view key, Target& target, Read how, Extra... extra) const
    {
        if (const Entry* entry = find(key))
            target = (entry->*how)(extra...);
    }

private:
    std::vector<Entry> entries_;
};

class Parser {
public:
    explicit Parser(std::string_view text) : comments_(text) {}

    Notebook notebook(const Entry& root)
    {
        checkFormat(*root.node->as_table());
        const Fields fields(
            root, "a notebook",
            {"format", "title", "notes", "params", "arrays", "program", "steps", "checks"});
        Notebook result;
        fields.read("title", result.title, &Entry::text);
        fields.read("notes", result.notes, &Entry::text);
        for (const char* key : {"format", "title", "notes"})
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
            fail(format->source(), fmt::format("'format' must be {}.", notebookFormat));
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

    void takeTableComments(const Entry& table, Comments& comments)
    {
        const std::size_t header = table.node->source().begin.line;
        const std::vector<Entry> entries = table.entries();
        // A table that a dotted key makes has no header of its own.
        if (table.node->as_table()->is_inline() || entries.empty() ||
            entries.front().key->source().begin.line != header)
            comments_.take(header, header, comments, "");
        for (const Entry& entry : entries)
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
                             "delimiter", "decimal", "reshape", "pad"});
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
            const bool isLoop = std::ranges::any_of(table.entries(), [](const Entry& entry) {
                return entry.name() == "repeat" || entry.name() == "steps";
            });
            all.push_back(isLoop ? loop(table, depth) : launch(table));
            takeTableComments(table, all.back().comments);
        }
        return all;
    }

    Step loop(const Entry& table, std::size_t depth)
    {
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
                             "flops", "timed", "repeat"});
        Step result;
        fields.read("name", result.name, &Entry::text);
        fields.read("kernel", result.kernel, &Entry::text);
        fields.read("global", result.global, &Entry::list, &Entry::expression);
        fields.read("local", result.local, &Entry::list, &Entry::expression);
        fields.read("offset", result.offset, &Entry::list, &Entry::expression);
        fields.read("bytes", result.bytes, &Entry::expression);
        fields.read("flops", result.flops, &Entry::expression);
        fields.read("timed", result.timed, &Entry::flag);
        if (const Entry* args = fields.find("args"))
            for (const Entry& entry : args->entries())
                result.args.push_back(entry.setting());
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

    toml_text::CommentIndex comments_;
    std::size_t stepCount_ = 0;
};

toml::table parseToml(std::string_view text)
{
    if (text.size() > maxNotebookBytes)
        throw Error(ErrorKind::Input,
                    fmt::format("it has {}, and a notebook may have {}. Keep large data in files.",
                                formatBytes(text.size()), formatBytes(maxNotebookBytes)));
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error(ErrorKind::Input, "it is UTF-16 text. Save it as UTF-8.");
    constexpr std::size_t mostKeys = 50 * maxCells;
    const toml_text::KeyCount count = toml_text::countKeys(text);
    if (count.keys > mostKeys)
        throw Error(ErrorKind::Input, fmt::format("it has {} keys, and a notebook may have {}.",
                                                  formatCount(count.keys), formatCount(mostKeys)));
    if (count.mostDots > 3 * maxNesting)
        throw Error(ErrorKind::Input,
                    fmt::format("its keys are nested more than {} deep.", maxNesting));
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        if (containsIgnoringCase(error.description(), "nested"))
            fail(error.source(), fmt::format("values must be nested at most {} deep.", maxNesting));
        if (containsIgnoringCase(error.description(), "utf-8"))
            fail(error.source(), "the text here or just after isn't UTF-8. Save it as UTF-8.");
        fail(error.source(),
             fmt::format("this is not valid TOML at column {} ({}). Text and expressions go in "
                         "straight quotes, and numbers take a decimal point.",
                         error.source().begin.column, error.description()));
    }
}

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
