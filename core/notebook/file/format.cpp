#include <kernelpad/notebook/editing/variants.h>
#include <kernelpad/notebook/fields.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/file/toml_text.h>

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

// How a value of each type is written.

using Spelling = std::string (*)(std::string_view);

// clang-format off
std::string spelt(const std::string& text, Spelling how) { return how(text); }
std::string spelt(const std::vector<std::string>& list, Spelling how) { return "[" + joined(list, how) + "]"; }
std::string spelt(std::int64_t count, Spelling) { return std::to_string(count); }
std::string spelt(bool flag, Spelling) { return flag ? "true" : "false"; }
std::string spelt(DType dtype, Spelling) { return inQuotes(dtypeName(dtype)); }
std::string spelt(const Setting& values, Spelling) { return rowsOf(values); }
std::string spelt(const std::vector<Setting>& table, Spelling) { return tableOf(table); }
// clang-format on

std::string spelt(const std::vector<Definition>& definitions, Spelling how)
{
    const auto entry = [&](const Definition& item) {
        return keyOf(item.name) + " = " + how(item.value);
    };
    return "{ " + joined(definitions, entry) + " }";
}

template <typename T>
std::string spelt(const std::optional<T>& value, Spelling how)
{
    return spelt(*value, how);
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

    void put(const std::vector<Field>& fields)
    {
        for (const Field& field : fields) {
            const Spelling how = field.holds == Field::Holds::Expression ? expression
                                 : field.holds == Field::Holds::Lines    ? block
                                                                         : inQuotes;
            const auto write = [&]<typename T>(T* value) {
                const bool isDefault = (*value == T()) != std::is_same_v<T, bool>;
                // Without these, a step would be read back as one of another kind.
                if (!isDefault || field.key == "repeat" ||
                    (field.key == "python" && field.shown == Field::Shown::Always))
                    put(field.key, spelt(*value, how));
            };
            std::visit(write, field.value);
        }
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

template <typename Cell>
void writeCell(std::string& out, const std::string& header, Cell cell, std::size_t depth = 0)
{
    Table table(out, cell.comments, depth);
    table.header(header);
    table.put(fieldsOf(cell));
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
    for (const Setting& option : step.as<OperationStep>()->options)
        table.put(option.key, hasLines(option) ? block(option.text) : valueOf(option));
}

void writeSteps(std::string& out, const std::vector<Step>& steps, const std::string& name,
                std::size_t depth)
{
    for (const Step& step : steps) {
        Step head = step;
        auto* operation = head.as<OperationStep>();
        const bool optionsHaveLines =
            operation && std::ranges::any_of(operation->options, hasLines);
        if (optionsHaveLines)
            operation->options.clear();
        writeCell(out, "[[" + name + "]]", std::move(head), depth);
        if (optionsHaveLines)
            writeOptionTable(out, step, name, depth);
        if (const auto* loop = step.as<LoopStep>())
            writeSteps(out, loop->steps, name + ".steps", depth + 1);
    }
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
        writeCell(out, "[" + name + ".program]", *variant.program);
    if (variant.steps)
        writeSteps(out, *variant.steps, name + ".steps", 0);
}

void writeSweep(std::string& out, const SweepDef& sweep)
{
    Table table(out, sweep.comments);
    table.header("[sweep]");
    for (const SweepAxis& axis : sweep.axes)
        table.put(axis.name, spelt(axis.values, expression));
    if (!sweep.where.empty())
        table.put("where", expression(sweep.where));
}

} // namespace

std::string formatNotebook(Notebook notebook)
{
    std::string out;
    Table top(out, notebook.comments);
    top.put("format", std::to_string(notebookFormat));
    top.put(fieldsOf(notebook));
    writeParams(out, notebook.params, notebook.paramComments, "params");
    for (const ControlDef& control : notebook.controls)
        if (hasParamAnywhere(notebook, control.name))
            writeCell(out, "[controls." + keyOf(control.name) + "]", control);
    for (const ArrayDef& array : notebook.arrays)
        writeCell(out, "[arrays." + keyOf(array.name) + "]", array);
    if (notebook.program != ProgramDef{})
        writeCell(out, "[program]", notebook.program);
    if (notebook.python != PythonDef{})
        writeCell(out, "[python]", notebook.python);
    writeSteps(out, notebook.steps, "steps", 0);
    for (const Check& check : notebook.checks)
        writeCell(out, "[[checks]]", check);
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
