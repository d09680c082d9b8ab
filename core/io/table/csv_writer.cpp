#include <kernelpad/io/format_functions.h>
#include <kernelpad/io/table/cell.h>
#include <kernelpad/io/table/number_header.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>

#include <charconv>
#include <cmath>
#include <utility>

namespace kernelpad::io {
namespace {

std::size_t columnCount(const Array& array)
{
    return array.shape().size() < 2 ? 1 : array.shape().back();
}

std::size_t rowCount(const Array& array)
{
    return array.size() == 0 ? 0 : array.size() / columnCount(array);
}

/// Floats of every width get the digits of their exact double, so that a reader which isn't told
/// the dtype still gets equal values.
template <typename T>
void appendValue(std::string& text, T value)
{
    if constexpr (isComplexType<T>) {
        appendValue(text, value.real());
        if (!std::signbit(value.imag()) || std::isnan(value.imag()))
            text += '+';
        appendValue(text, value.imag());
        text += 'j';
    } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, double>) {
        std::array<char, 32> digits{};
        if (std::isnan(static_cast<double>(value)))
            text += "nan";
        else
            text.append(digits.data(),
                        std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
    } else {
        appendValue(text, static_cast<double>(value));
    }
}

/// A spreadsheet takes a cell for text if an apostrophe leads it.
std::string nameCell(std::string_view name)
{
    const std::string_view bare = trim(name);
    const bool guarded = bare.find_first_of("=+-@'") == 0 || guessCell(bare).kind != CellKind::Text;
    std::string cell = guarded ? "'" : "";
    for (const char letter : bare)
        cell.append(letter == '"' ? 2 : 1, letter);
    const bool plain = cell.find_first_of("\",;|\t\r\n #%/`") == std::string::npos;
    return plain ? cell : '"' + cell + '"';
}

std::string headerRow(const std::vector<NamedArray>& arrays)
{
    std::string text;
    for (const auto& [name, array] : arrays) {
        if (rowCount(array) != rowCount(arrays.front().array))
            throw inputError(
                "The arrays of a CSV file stand side by side, but '{}' has {} and '{}' has {}. "
                "Save them as .npz, or one by one.",
                excerpt(arrays.front().name), formatCount(rowCount(arrays.front().array), "row"),
                excerpt(name), formatCount(rowCount(array)));
        const std::size_t columns = array.size() == 0 ? 1 : columnCount(array);
        for (std::size_t column = 0; column < columns; ++column)
            text += nameCell(columns == 1 ? name : fmt::format("{}[{}]", name, column)) + ',';
    }
    text.back() = '\n';
    return text;
}

std::string keptHeader(const std::vector<std::string>& header, const Array& array)
{
    if (header.empty())
        return {};
    if (header.size() != columnCount(array))
        throw inputError("The table has {} with names, and the array has {}. Save to another file.",
                         formatCount(header.size(), "column"), formatCount(columnCount(array)));
    const bool isNumbers = std::ranges::all_of(header, isWhole);
    std::string text;
    for (const std::string& name : header)
        text += (isNumbers ? name : nameCell(name)) + ',';
    text.back() = '\n';
    return text;
}

/// Floats that happen to be whole get a decimal point in the first row, if the reader could
/// otherwise take that for a header of numbers.
void markAsValues(std::string& rows)
{
    if (rows.find_first_not_of("0123456789,") != rows.find('\n'))
        return;
    bool isPlain = false;
    try {
        isPlain = findLayout(rows, ',', std::nullopt).warnings.empty();
    } catch (const Error&) {
        isPlain = false;
    }
    if (!isPlain)
        rows.insert(rows.find(','), ".0");
}

} // namespace

std::vector<std::string> writeCsv(const Writing& to)
{
    const std::vector<NamedArray>& arrays = to.arrays;
    const Array& first = arrays.front().array;
    std::string text = arrays.size() > 1 ? headerRow(arrays) : keptHeader(to.header, first);
    bool startsBareMatrix = text.empty() && !isInteger(first.dtype()) && columnCount(first) > 1;
    const auto flush = [&] {
        if (std::exchange(startsBareMatrix, false) && !text.empty())
            markAsValues(text);
        to.sink(text);
        text.clear();
    };
    const std::size_t rows = rowCount(first);
    for (std::size_t row = 0; row < rows; ++row) {
        for (const NamedArray& named : arrays) {
            const std::size_t columns = columnCount(named.array);
            named.array.visit([&](auto values) {
                for (const auto& value : values.subspan(row * columns, columns)) {
                    if (text.size() > 1 << 20)
                        flush();
                    appendValue(text, value);
                    text += ',';
                }
            });
        }
        text.back() = '\n';
    }
    flush();

    std::vector<std::string> warnings;
    for (const auto& [name, array] : arrays)
        if (array.shape().size() > 2 || array.size() == 0)
            warnings.push_back(fmt::format(
                "A table can't keep the shape {} of '{}', so it was saved as {} of {}. Save it as "
                "npy to keep the shape.",
                formatShape(array.shape()), excerpt(name), formatCount(rows, "row"),
                formatCount(columnCount(array), "value")));
    return warnings;
}

} // namespace kernelpad::io
