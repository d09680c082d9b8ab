#include <kernelpad/notebook/file.h>
#include <kernelpad/notebook/toml_text.h>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace kernelpad {
namespace {

bool isControl(char c)
{
    return static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
}

std::string escaped(std::string_view text, bool keepLines)
{
    std::string result;
    for (const char c : text) {
        if (c == '"' || c == '\\')
            result += {'\\', c};
        else if (c == '\r')
            result += "\\r";
        else if (isControl(c) && !(keepLines && (c == '\n' || c == '\t')))
            result += fmt::format("\\u{:04X}", static_cast<int>(c));
        else
            result += c;
    }
    return result;
}

std::string inQuotes(std::string_view text)
{
    return '"' + escaped(text, false) + '"';
}

/// Source and notes: line by line and, where TOML can, unescaped, so that a diff reads well.
std::string block(std::string_view text)
{
    if (text.find('\n') == std::string_view::npos)
        return inQuotes(text);
    const bool literal =
        text.find("'''") == std::string_view::npos && !text.ends_with('\'') &&
        std::ranges::none_of(text, [](char c) { return isControl(c) && c != '\n' && c != '\t'; });
    return literal ? fmt::format("'''\n{}'''", text)
                   : fmt::format("\"\"\"\n{}\"\"\"", escaped(text, true));
}

/// Bare where the parser would give the same text back, and otherwise in quotes.
std::string expression(std::string_view text)
{
    if (text == "True" || text == "False")
        return text == "True" ? "true" : "false";
    std::int64_t integer = 0;
    double real = 0;
    std::from_chars(text.data(), text.data() + text.size(), integer);
    std::from_chars(text.data(), text.data() + text.size(), real);
    const bool isNumber = text == std::to_string(integer) || text == toml_text::spell(real);
    return isNumber ? std::string(text) : inQuotes(text);
}

std::string keyOf(std::string_view name)
{
    constexpr std::string_view bare =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    const bool isBare = !name.empty() && name.find_first_not_of(bare) == std::string_view::npos;
    return isBare ? std::string(name) : inQuotes(name);
}

template <typename Item, typename Spell>
std::string joined(const std::vector<Item>& items, Spell spell)
{
    std::string result;
    for (const Item& item : items)
        result += (result.empty() ? "" : ", ") + spell(item);
    return result;
}

std::string valueOf(const Setting& setting);

std::string tableOf(const std::vector<Setting>& settings)
{
    const auto entry = [](const Setting& item) { return keyOf(item.key) + " = " + valueOf(item); };
    return settings.empty() ? "{}" : "{ " + joined(settings, entry) + " }";
}

std::string valueOf(const Setting& setting)
{
    if (setting.kind == Setting::Kind::Text)
        return expression(setting.text);
    return setting.kind == Setting::Kind::Table ? tableOf(setting.items)
                                                : "[" + joined(setting.items, valueOf) + "]";
}

/// Literal values, with a line for each row.
std::string rowsOf(const Setting& values)
{
    if (values.kind != Setting::Kind::List || values.items.empty() ||
        values.items.front().kind != Setting::Kind::List)
        return valueOf(values);
    std::string result = "[\n";
    for (const Setting& row : values.items)
        result += "    " + valueOf(row) + ",\n";
    return result + "]";
}

/// Writes one table's lines, each with its comments. Keys at their default are left out.
class Table {
public:
    Table(std::string& out, const Comments& comments, std::size_t depth = 0)
        : out_(out), comments_(comments), indent_(2 * depth, ' ')
    {
    }

    /// `key` is where its comments are.
    void header(const std::string& text, const std::string& key = "")
    {
        out_ += '\n';
        line(key, text);
    }

    void put(const std::string& key, const std::string& value)
    {
        line(key, keyOf(key) + " = " + value);
    }

    void put(const std::string& key, const std::string& text,
             std::string (*spell)(std::string_view))
    {
        if (!text.empty())
            put(key, spell(text));
    }

    void put(const std::string& key, const std::vector<std::string>& list,
             std::string (*spell)(std::string_view))
    {
        if (!list.empty())
            put(key, "[" + joined(list, spell) + "]");
    }

    void commentsAbove(const std::string& key)
    {
        if (const auto comment = comments_.find(key); comment != comments_.end())
            for (const std::string& text : comment->second.above)
                out_ += indent_ + text + '\n';
    }

private:
    void line(const std::string& key, const std::string& text)
    {
        commentsAbove(key);
        out_ += indent_ + text;
        const auto comment = comments_.find(key);
        if (comment != comments_.end() && !comment->second.beside.empty())
            out_ += "  " + comment->second.beside;
        out_ += '\n';
    }

    std::string& out_;
    const Comments& comments_;
    std::string indent_;
};

void writeArray(std::string& out, const ArrayDef& array)
{
    Table table(out, array.comments);
    table.header("[arrays." + keyOf(array.name) + "]");
    if (array.dtype)
        table.put("dtype", inQuotes(dtypeName(*array.dtype)));
    if (array.shape)
        table.put("shape", "[" + joined(*array.shape, expression) + "]");
    table.put("init", array.init, expression);
    if (array.seed)
        table.put("seed", std::to_string(*array.seed));
    if (array.values)
        table.put("values", rowsOf(*array.values));
    table.put("file", array.file, inQuotes);
    table.put("key", array.key, inQuotes);
    if (array.offset)
        table.put("offset", std::to_string(*array.offset));
    table.put("delimiter", array.delimiter, inQuotes);
    table.put("decimal", array.decimal, inQuotes);
    if (array.header)
        table.put("header", *array.header ? "true" : "false");
    if (!array.convert.empty())
        table.put("convert", "[" + joined(array.convert, inQuotes) + "]");
    if (array.reshape)
        table.put("reshape", *array.reshape ? "true" : "false");
    if (array.pad != 0)
        table.put("pad", std::to_string(array.pad));
}

void writeParams(std::string& out, const std::vector<Definition>& params, const Comments& comments,
                 const std::string& name)
{
    Table table(out, comments);
    if (!params.empty())
        table.header("[" + name + "]");
    for (const Definition& param : params)
        table.put(param.name, expression(param.value));
}

void writeProgram(std::string& out, const ProgramDef& program, const std::string& name)
{
    Table table(out, program.comments);
    table.header("[" + name + "]");
    table.put("files", program.files, inQuotes);
    table.put("options", program.options, inQuotes);
    const auto define = [](const Definition& item) {
        return keyOf(item.name) + " = " + expression(item.value);
    };
    if (!program.defines.empty())
        table.put("defines", "{ " + joined(program.defines, define) + " }");
    table.put("source", program.source, block);
}

bool hasLines(const Setting& setting)
{
    return setting.text.find('\n') != std::string::npos;
}

/// Code of several lines reads badly in an inline table, so such options get a table of their own.
void writeOptionTable(std::string& out, const Step& step, const std::string& name,
                      std::size_t depth)
{
    Table(out, step.comments, depth).header("[" + name + ".options]", "options");
    const Comments none;
    Table table(out, none, depth);
    for (const Setting& option : step.options)
        table.put(option.key, hasLines(option) ? block(option.text) : valueOf(option));
}

void writeSteps(std::string& out, const std::vector<Step>& steps, const std::string& name,
                std::size_t depth)
{
    for (const Step& step : steps) {
        Table table(out, step.comments, depth);
        table.header("[[" + name + "]]");
        table.put("name", step.name, inQuotes);
        if (step.isLoop()) {
            table.put("repeat", expression(*step.repeat));
            table.put("index", step.index, inQuotes);
            table.put("swap", step.swap, inQuotes);
            table.put("while", step.condition, expression);
            writeSteps(out, step.steps, name + ".steps", depth + 1);
            continue;
        }
        table.put("op", step.op, inQuotes);
        table.put("kernel", step.kernel, inQuotes);
        table.put("global", step.global, expression);
        table.put("local", step.local, expression);
        table.put("offset", step.offset, expression);
        if (!step.args.empty())
            table.put("args", tableOf(step.args));
        const bool optionsHaveLines = std::ranges::any_of(step.options, hasLines);
        if (!step.options.empty() && !optionsHaveLines)
            table.put("options", tableOf(step.options));
        table.put("bytes", step.bytes, expression);
        table.put("flops", step.flops, expression);
        if (!step.timed)
            table.put("timed", "false");
        if (optionsHaveLines)
            writeOptionTable(out, step, name, depth);
    }
}

void writeCheck(std::string& out, const Check& check)
{
    Table table(out, check.comments);
    table.header("[[checks]]");
    table.put("array", check.array, inQuotes);
    table.put("value", check.value, expression);
    table.put("equals", check.equals, expression);
    table.put("where", check.where, expression);
    table.put("rtol", check.rtol, expression);
    table.put("atol", check.atol, expression);
}

void writeVariant(std::string& out, const VariantDef& variant)
{
    const std::string name = "variants." + keyOf(variant.name);
    Table table(out, variant.comments);
    table.header("[" + name + "]");
    if (variant.steps && variant.steps->empty())
        table.put("steps", "[]");
    writeParams(out, variant.params, variant.paramComments, name + ".params");
    if (variant.program)
        writeProgram(out, *variant.program, name + ".program");
    if (variant.steps)
        writeSteps(out, *variant.steps, name + ".steps", 0);
}

void writeSweep(std::string& out, const SweepDef& sweep)
{
    Table table(out, sweep.comments);
    table.header("[sweep]");
    for (const SweepAxis& axis : sweep.axes)
        table.put(axis.name, "[" + joined(axis.values, expression) + "]");
    table.put("where", sweep.where, expression);
}

} // namespace

std::string formatNotebook(const Notebook& notebook)
{
    std::string out;
    Table top(out, notebook.comments);
    top.put("format", std::to_string(notebookFormat));
    top.put("title", notebook.title, inQuotes);
    top.put("lesson", notebook.lesson, inQuotes);
    top.put("notes", notebook.notes, block);
    writeParams(out, notebook.params, notebook.paramComments, "params");
    for (const ArrayDef& array : notebook.arrays)
        writeArray(out, array);
    if (notebook.program != ProgramDef{})
        writeProgram(out, notebook.program, "program");
    writeSteps(out, notebook.steps, "steps", 0);
    for (const Check& check : notebook.checks)
        writeCheck(out, check);
    for (const VariantDef& variant : notebook.variants)
        writeVariant(out, variant);
    if (notebook.sweep != SweepDef{})
        writeSweep(out, notebook.sweep);
    if (notebook.comments.contains("end"))
        out += '\n';
    top.commentsAbove("end");
    return out;
}

std::string formatSetting(const Setting& setting)
{
    return setting.kind == Setting::Kind::Text ? setting.text : valueOf(setting);
}

} // namespace kernelpad
