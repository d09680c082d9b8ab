#include <kernelpad/io/input_file.h>
#include <kernelpad/io/keys.h>
#include <kernelpad/io/scan.h>
#include <kernelpad/io/table/cell.h>
#include <kernelpad/io/table/values.h>
#include <kernelpad/model/arrays/convert.h>
#include <kernelpad/model/basics/units.h>

#include <QRegularExpression>

#include <cmath>
#include <cstring>

namespace kernelpad::io {
namespace {

/// Cells of one kind: how many there are, and the first.
struct Tally {
    std::size_t count = 0;
    std::string_view first;

    void add(std::string_view cell)
    {
        if (count++ == 0)
            first = cell;
    }

    void add(const Tally& other)
    {
        if (other.count > 0 && (count == 0 || other.first.data() < first.data()))
            first = other.first;
        count += other.count;
    }
};

struct Column {
    bool hasNumbers = false;
    Tally empty;
    Tally missing;
    Tally text;
};

/// What the double at `index` can't hold of its cell.
template <typename T>
struct Extra {
    std::size_t index;
    T value;
};

/// A number with the wrong decimal mark, in brackets, or with a unit or a currency, is a fault and
/// not a label.
bool isSpoiltNumber(std::string_view text)
{
    static const QRegularExpression dressed(
        R"(^[\[{( ]*[-+]?\p{Sc}? ?(?<number>[-+]?[\d.,' ]*\d(?:[eE][-+]?\d+)?))"
        R"((?:[\]})].*|\s*[%‰°\p{Sc}]\D?|\s[^\d\s]{1,5}|[a-zµ][A-Za-z/]{0,3})?$)");
    const QString number = dressed.match(QString::fromStdString(excerpt(text))).captured("number");
    return guessCell(number.toStdString()).isNumber();
}

/// No more rows than lines, nor than the text has room for.
std::size_t mostRows(const TableLayout& layout)
{
    // Blocks of a fixed size become vector code. What is left over is taken to be all line ends.
    constexpr std::size_t block = 64;
    std::size_t lines = 1 + layout.body.size() % block;
    for (std::size_t first = 0; first + block <= layout.body.size(); first += block) {
        std::uint8_t ends = 0;
        for (std::size_t i = 0; i < block; ++i)
            ends += layout.body[first + i] == '\n';
        lines += ends;
    }
    return std::min(lines, (layout.body.size() + 1) / layout.leastWidth);
}

/// Parses every chosen column, and only then judges which of them hold numbers.
class ValueReader {
public:
    ValueReader(const TableForm& form, std::optional<std::size_t> column,
                std::optional<DType> wanted)
        : form_(form), layout_(form.layout), chosen_(column.has_value()),
          firstColumn_(column.value_or(0)), columns_(column ? 1 : layout_.width), wanted_(wanted),
          builder_(DType::Float64, {mostRows(layout_), columns_.size()}),
          values_(builder_.values<double>())
    {
    }

    LoadedArray read() &&
    {
        RowReader reader(layout_.body, form_.delimiter, layout_.bodyLine);
        takePlainRows(reader);
        for (Row row; reader.next(row); takePlainRows(reader)) {
            if (row.cells.size() != layout_.width)
                fitWidth(row);
            if (firstBlankLine_ == 0)
                firstBlankLine_ = row.blankLine;
            for (std::size_t i = 0; i < columns_.size(); ++i)
                store(row.cells[firstColumn_ + i], columns_[i]);
        }
        keepNumberColumns();
        warnOfCells();
        Array array = finish();
        std::vector<std::string> names;
        if (kept_.size() > 1 && !layout_.headers.empty())
            for (const std::size_t column : kept_)
                names.push_back(excerpt(layout_.name(column)));
        return {std::move(array), std::move(warnings_), {}, std::move(names)};
    }

private:
    std::size_t lineOf(const Tally& tally) const
    {
        return layout_.bodyLine + std::count(layout_.body.data(), tally.first.data(), '\n');
    }

    void takePlainRows(RowReader& reader)
    {
        const std::size_t before = count_;
        while (reader.nextPlain(form_.decimal, plainRow_))
            for (std::size_t i = 0; i < columns_.size(); ++i)
                values_[count_++] = plainRow_[firstColumn_ + i];
        if (count_ > before)
            for (Column& column : columns_)
                column.hasNumbers = true;
    }

    void fitWidth(Row& row) const
    {
        while (row.cells.size() > layout_.width && row.cells.back().empty())
            row.cells.pop_back();
        if (row.cells.size() < layout_.leastWidth || row.cells.size() > layout_.width)
            throw inputError(
                "Its rows differ in length: line {} has {} where the others have {}. Mend that "
                "line ('{}'), or put # before it to skip it.",
                row.line, formatCount(row.cells.size(), "value"), layout_.leastWidth,
                excerpt(row.text));
        row.cells.resize(layout_.width, row.text.substr(row.text.size()));
    }

    void store(std::string_view text, Column& column)
    {
        const Cell cell = parseCell(text, form_.decimal);
        double value = cell.value.real();
        if (cell.isNumber()) {
            column.hasNumbers = true;
            if (cell.kind == CellKind::Complex)
                imaginaries_.push_back({count_, cell.value.imag()});
            else if (std::abs(value) >= 0x1p53)
                value = noteLargeNumber(text, value);
        } else if (cell.kind == CellKind::Text) {
            column.text.add(text);
        } else {
            (cell.kind == CellKind::Empty ? column.empty : column.missing).add(text);
        }
        values_[count_++] = value;
    }

    /// Returns what to store: 0 for an integer that is kept apart, with all its digits.
    double noteLargeNumber(std::string_view text, double value)
    {
        if (std::isinf(value) && text.find_first_of("123456789") != std::string_view::npos)
            overflowed_.add(text);
        const auto asSigned = parseExactly<std::int64_t>(text);
        const auto asUnsigned = parseExactly<std::uint64_t>(text);
        if ((wanted_ == DType::Int64 && asSigned) || (wanted_ == DType::UInt64 && asUnsigned)) {
            integers_.push_back({count_, asUnsigned.value_or(asSigned.value_or(0))});
            return 0;
        }
        if ((asSigned || asUnsigned) && fmt::format("{:.0f}", value) != text)
            rounded_.add(text);
        return value;
    }

    [[noreturn]] void refuseText(std::size_t column) const
    {
        const Tally& text = columns_[column].text;
        const std::string place =
            fmt::format("Line {} has '{}' in column '{}'", lineOf(text), excerpt(text.first),
                        excerpt(layout_.label(firstColumn_ + column)));
        if (guessCell(text.first).isNumber())
            throw inputError(
                "{}, but the table's decimal mark is '{}'. Use one mark throughout, or set "
                "'decimal' to the right one.",
                place, form_.decimal);
        throw inputError(
            "{}, which is not a number. Write it as a plain number such as -1.5, leave the "
            "cell empty for NaN, {}or put # before the line to skip it.",
            place, layout_.width > 1 ? "choose another column with 'key', " : "");
    }

    void keepNumberColumns()
    {
        std::vector<std::string> textColumns;
        std::optional<std::size_t> firstTextColumn;
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            const Column& column = columns_[i];
            if (column.text.count > 0 && (column.hasNumbers || isSpoiltNumber(column.text.first)))
                refuseText(i);
            if (column.text.count > 0) {
                textColumns.push_back(layout_.label(firstColumn_ + i));
                firstTextColumn = firstTextColumn.value_or(i);
            } else if (i == 0 && layout_.indexed && !chosen_) {
                warnings_.emplace_back("The first column has no name and only numbers the rows, so "
                                       "it was left out. To read it, set 'key' to 0.");
            } else {
                kept_.push_back(i);
            }
        }
        // Spreadsheets export the empty columns on either side of a table.
        const auto used = [this](std::size_t i) {
            return chosen_ || columns_[i].hasNumbers || columns_[i].missing.count > 0 ||
                   !layout_.name(i).empty() || layout_.width == 1;
        };
        kept_.erase(std::find_if(kept_.rbegin(), kept_.rend(), used).base(), kept_.end());
        kept_.erase(kept_.begin(), std::ranges::find_if(kept_, used));
        if (!firstTextColumn)
            return;
        if (kept_.empty())
            refuseText(*firstTextColumn);
        const Tally& text = columns_[*firstTextColumn].text;
        warnings_.push_back(fmt::format(
            "{} {} left out for holding no numbers: line {} has '{}'.",
            (textColumns.size() == 1 ? "Column " : "Columns ") + listNames(textColumns),
            textColumns.size() == 1 ? "was" : "were", lineOf(text), excerpt(text.first)));
    }

    void warnOfCells()
    {
        Tally empty;
        Tally missing;
        for (const std::size_t column : kept_) {
            empty.add(columns_[column].empty);
            missing.add(columns_[column].missing);
        }
        const auto warn = [this](const Tally& tally, std::string_view noun, std::string_view fate) {
            if (tally.count == 0)
                return;
            const bool one = tally.count == 1;
            warnings_.push_back(fmt::format(
                "{} {} {} ({}{}on line {}).",
                one ? fmt::format("One {}", noun) : formatCount(tally.count, noun),
                one ? "was" : "were", fate, one ? "" : "the first is ",
                !tally.first.empty() ? "'" + excerpt(tally.first) + "' " : "", lineOf(tally)));
        };
        warn(empty, "empty cell", "read as NaN");
        warn(missing, "missing value", "read as NaN");
        // A spreadsheet saves the empty cell of a single column as a blank line.
        if (layout_.width == 1 && firstBlankLine_ > 0)
            warnings_.push_back(
                fmt::format("Blank lines between the values were skipped (the first "
                            "is line {}). Write NA for a missing value.",
                            firstBlankLine_));
        warn(overflowed_, "number", "too large for float64 and became infinite");
        warn(rounded_, "whole number",
             "rounded, as only a 'dtype' of int64 or uint64 keeps so many digits");
    }

    /// Calls `apply` with the place that each extra's cell has once the other columns are gone.
    template <typename T, typename Function>
    void forEachExtra(const std::vector<Extra<T>>& extras, Function apply) const
    {
        for (const Extra<T>& extra : extras) {
            const auto column = std::ranges::lower_bound(kept_, extra.index % columns_.size());
            if (column != kept_.end() && *column == extra.index % columns_.size())
                apply(extra.index / columns_.size() * kept_.size() + (column - kept_.begin()),
                      extra.value);
        }
    }

    Array finish()
    {
        const std::size_t rows = count_ / columns_.size();
        if (kept_.size() < columns_.size()) {
            double* next = values_.data();
            for (std::size_t row = 0; row < rows; ++row)
                for (const std::size_t column : kept_)
                    *next++ = values_[row * columns_.size() + column];
        }
        const Shape shape = kept_.size() == 1 ? Shape{rows} : Shape{rows, kept_.size()};
        const auto owner = std::make_shared<Array>(std::move(builder_).finish());
        Array array(DType::Float64, shape, {owner, owner->bytes().data()});

        if (!imaginaries_.empty()) {
            ArrayBuilder builder(DType::Complex128, shape);
            const auto values = builder.values<std::complex<double>>();
            std::ranges::copy(array.values<double>(), values.begin());
            forEachExtra(imaginaries_, [&](std::size_t i, double part) { values[i].imag(part); });
            array = std::move(builder).finish();
        }
        if (!integers_.empty()) {
            const ConvertedArray converted = convert(array, wanted_.value_or(DType::Int64));
            std::ranges::copy(converted.warnings, std::back_inserter(warnings_));
            ArrayBuilder builder(converted.array.dtype(), shape);
            std::ranges::copy(converted.array.bytes(), builder.bytes().begin());
            forEachExtra(integers_, [&](std::size_t i, std::uint64_t bits) {
                std::memcpy(&builder.bytes()[i * sizeof bits], &bits, sizeof bits);
            });
            array = std::move(builder).finish();
        }
        return array;
    }

    const TableForm& form_;
    const TableLayout& layout_;
    bool chosen_;
    std::size_t firstColumn_;
    std::vector<Column> columns_;
    std::optional<DType> wanted_;
    ArrayBuilder builder_;
    std::span<double> values_;
    std::size_t count_ = 0;
    std::size_t firstBlankLine_ = 0;
    std::vector<double> plainRow_ = std::vector<double>(layout_.width);
    std::vector<Extra<double>> imaginaries_;
    std::vector<Extra<std::uint64_t>> integers_;
    Tally overflowed_;
    Tally rounded_;
    std::vector<std::size_t> kept_;
    std::vector<std::string> warnings_;
};

} // namespace

LoadedArray readValues(const TableForm& form, std::optional<std::size_t> column,
                       std::optional<DType> wanted)
{
    return ValueReader(form, column, wanted).read();
}

} // namespace kernelpad::io
