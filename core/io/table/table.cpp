#include <kernelpad/io/format_functions.h>
#include <kernelpad/io/keys.h>
#include <kernelpad/io/table/dialect.h>
#include <kernelpad/io/table/values.h>

#include <QStringDecoder>

#include <map>

namespace kernelpad::io {
namespace {

/// UTF-8 with \n line ends.
std::string toText(std::string bytes)
{
    if (const auto marked = QStringConverter::encodingForData(bytes))
        bytes = QString(QStringDecoder(*marked)(QByteArrayView(bytes))).toStdString();
    std::size_t length = bytes.find('\r');
    if (length == std::string::npos)
        return bytes;
    for (std::size_t at = length; at < bytes.size();) {
        // Windows turns the \r\n of a careless program into \r\r\n.
        const std::string_view rest = std::string_view(bytes).substr(at);
        at += rest.starts_with("\r\n") ? 2 : rest.starts_with("\r\r\n") ? 3 : 1;
        bytes[length++] = '\n';
        const std::size_t count = std::min(bytes.find('\r', at), bytes.size()) - at;
        std::char_traits<char>::move(&bytes[length], &bytes[at], count);
        length += count;
        at += count;
    }
    bytes.resize(length);
    return bytes;
}

/// Blanks out a first line such as "sep=;", which tells Excel the delimiter, and returns that.
std::string takeDelimiterLine(std::string& text)
{
    if (!text.starts_with("sep=") || text.find('\n') != 5)
        return {};
    std::string delimiter = text.substr(4, 1);
    text.replace(0, 5, 5, ' ');
    return delimiter;
}

/// All but the decimal mark, which can take the whole text to find. It refers to `text`.
TableForm findForm(std::string& text, const ReadOptions& options,
                   std::vector<std::string>& warnings)
{
    const std::string declared = takeDelimiterLine(text);
    TableForm form;
    form.decimal = parseDecimalMark(options.decimal);
    form.delimiter = parseDelimiter(options.delimiter.empty() ? declared : options.delimiter);
    if (form.delimiter == 0)
        form.delimiter = findDelimiter(text, form.decimal, warnings);
    form.layout = findLayout(text, form.delimiter, options.header);
    return form;
}

std::vector<std::string> columnKeys(const TableLayout& layout)
{
    const bool lastUnused = layout.name(layout.width - 1).empty();
    std::vector<std::string> keys = numberedKeys(lastUnused ? layout.leastWidth : layout.width);
    std::map<std::string_view, std::size_t> uses;
    for (std::size_t column = 0; column < keys.size(); ++column)
        ++uses[layout.name(column)];
    for (std::size_t column = 0; column < keys.size(); ++column)
        if (const std::string_view name = layout.name(column); !name.empty() && uses[name] == 1)
            keys[column] = name;
    return keys;
}

std::optional<std::size_t> chooseColumn(const TableLayout& layout, const std::string& key)
{
    if (key.empty())
        return std::nullopt;
    for (const std::vector<std::string>& names : layout.headers)
        if (const auto column = findName(names, key))
            return column;
    return requireKey(columnKeys(layout), key, "column");
}

std::string describe(const TableForm& form, std::optional<std::size_t> column)
{
    std::string text = "table";
    if (const std::string_view name = delimiterName(form.delimiter); !name.empty())
        text += fmt::format(", {}", name);
    if (form.decimal == ',')
        text += ", decimal commas";
    if (form.layout.headerLine > 0)
        text += fmt::format(", header on line {}", form.layout.headerLine);
    else if (form.layout.bodyLine > 1)
        text += fmt::format(", values from line {}", form.layout.bodyLine);
    if (column)
        text += fmt::format(", column '{}'", excerpt(form.layout.label(*column)));
    return text;
}

} // namespace

LoadedArray readTable(InputFile& file, const ReadOptions& options)
{
    std::string text = toText(file.readAll());
    std::vector<std::string> warnings;
    TableForm form = findForm(text, options, warnings);
    const std::optional<std::size_t> column = chooseColumn(form.layout, options.key);
    if (form.decimal == 0)
        form.decimal = findDecimalMark(form.layout, form.delimiter, warnings);
    std::ranges::copy(form.layout.warnings, std::back_inserter(warnings));

    LoadedArray loaded = readValues(form, column, options.dtype);
    loaded.warnings.insert(loaded.warnings.begin(), warnings.begin(), warnings.end());
    loaded.description = describe(form, column);
    loaded.origin = Origin::Table;
    const TableLayout& layout = form.layout;
    if (layout.headerLine > 0)
        loaded.header = layout.headers.front();
    const bool hasComments =
        std::ranges::any_of(std::array{"\n#", " #", "\n%", "\n//"}, [&](const char* mark) {
            return layout.body.find(mark) != std::string_view::npos;
        });
    const Shape& shape = loaded.array.shape();
    loaded.hasMore = layout.bodyLine > (layout.headerLine > 0 ? 2 : 1) || hasComments ||
                     layout.body.end() != std::string_view(text).end() ||
                     (shape.size() > 1 ? shape[1] : 1) < layout.leastWidth;
    return loaded;
}

std::vector<std::string> tableColumns(InputFile& file, const ReadOptions& options)
{
    constexpr std::size_t enoughForNames = 4 << 20;
    std::string text = toText(file.readText(0, enoughForNames));
    std::vector<std::string> warnings;
    return columnKeys(findForm(text, options, warnings).layout);
}

} // namespace kernelpad::io
