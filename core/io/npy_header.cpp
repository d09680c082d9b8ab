#include <kernelpad/io/input_file.h>
#include <kernelpad/io/npy_header.h>
#include <kernelpad/io/scan.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/format.h>

#include <charconv>

namespace kernelpad::io {
namespace {

/// "f4": NumPy's letter for the kind, and the size in bytes.
std::string typeCode(DType dtype)
{
    return fmt::format("{}{}", dtypeName(dtype).front(), itemSize(dtype));
}

DType parseTypeCode(std::string_view code)
{
    for (const DType dtype : allDTypes)
        if (code == typeCode(dtype))
            return dtype;
    if (code == "?")
        return DType::Bool;
    if (code.starts_with('O'))
        throw inputError(
            "It holds Python objects, not numbers. Save it again as numbers, such as with "
            "np.save(path, np.asarray(a, dtype=float)).");
    if (code.starts_with('U') || code.starts_with('S'))
        throw inputError("It holds text, not numbers. Save it again after a.astype(float).");
    if (code.starts_with('M') || code.starts_with('m'))
        throw inputError(
            "It holds dates or durations, not numbers. Save it again after a.astype('int64').");
    throw inputError(
        "It holds values of the type '{}', which OpenCL doesn't have. Save it again as another "
        "type, such as after a.astype('float64').",
        excerpt(code));
}

/// A type while it is parsed. Plain numbers are one field without a name.
struct NpyType {
    std::vector<NpyField> fields;
    std::size_t size = 0;
};

constexpr std::size_t mostFields = 100'000;
constexpr std::size_t longestFieldName = 1000;

/// In a record, letters, dates and opaque bytes are the integers that a struct would have for them.
NpyType simpleType(std::string_view code, bool inRecord)
{
    NpyField only;
    if (code.starts_with('<') || code.starts_with('>'))
        only.byteOrder = code.front() == '<' ? std::endian::little : std::endian::big;
    if (code.find_first_of("<>|=") == 0)
        code.remove_prefix(1);
    const auto count = inRecord && code.find_first_of("SVU") == 0
                           ? parseExactly<std::size_t>(code.substr(1))
                           : std::nullopt;
    if (count)
        only.field = {.dtype = code[0] == 'U' ? DType::UInt32 : DType::UInt8, .shape = {*count}};
    else if (inRecord && (code.starts_with("M8") || code.starts_with("m8")))
        only.field.dtype = DType::Int64;
    else
        only.field.dtype = parseTypeCode(code);
    return {{only}, byteCount(only.field.shape, itemSize(only.field.dtype))};
}

/// Adds the fields of `member`, which lies at `offset`, with their names after `prefix`.
void addFields(NpyType& to, const NpyType& member, const std::string& prefix, std::size_t offset)
{
    for (NpyField inner : member.fields) {
        std::string& name = inner.field.name;
        name.insert(0, name.empty() || name.starts_with('[') ? prefix : prefix + '.');
        if (to.fields.size() == mostFields || name.size() > longestFieldName)
            throw inputError("Its records pass the limit of {} fields, or of {} letters in a name.",
                             formatCount(mostFields), formatCount(longestFieldName));
        inner.field.offset += offset;
        to.fields.push_back(std::move(inner));
    }
}

NpyType arrayOfType(NpyType element, const Shape& shape)
{
    if (shape.empty() || element.size == 0)
        return element;
    NpyType array{.size = byteCount(shape, element.size)};
    if (element.fields.size() == 1 && element.fields[0].field.name.empty()) {
        array.fields = std::move(element.fields);
        Shape& inner = array.fields[0].field.shape;
        inner.insert(inner.begin(), shape.begin(), shape.end());
        return array;
    }
    for (std::size_t i = 0; i < elementCount(shape) && !element.fields.empty(); ++i)
        addFields(array, element, fmt::format("[{}]", fmt::join(unravelIndex(i, shape), "][")),
                  i * element.size);
    return array;
}

class DictionaryParser {
public:
    explicit DictionaryParser(std::string_view text) : rest_(text) {}

    NpyLayout parse()
    {
        std::vector<std::string> missing{"descr", "fortran_order", "shape"};
        NpyType type;
        expect("{");
        while (!take("}")) {
            const std::string_view key = string();
            if (std::erase(missing, key) == 0)
                throw inputError("Its header is damaged: the key '{}' doesn't belong.",
                                 excerpt(key));
            expect(":");
            if (key == "descr")
                type = parseType(0);
            else if (key == "shape")
                layout_.shape = parseShape();
            else if (take("True"))
                layout_.fortranOrder = true;
            else
                expect("False");
            take(",");
        }
        if (!missing.empty())
            throw inputError("Its header is damaged: it lacks {}.", joinWords(missing));
        if (type.fields.empty())
            throw inputError("It holds records that have no fields.");
        if (const NpyField& first = type.fields[0]; first.field.name.empty()) {
            layout_.dtype = first.field.dtype;
            layout_.byteOrder = first.byteOrder;
        } else {
            layout_.dtype = DType::UInt8;
            layout_.shape.push_back(type.size);
            layout_.fields = std::move(type.fields);
        }
        return layout_;
    }

private:
    [[noreturn]] void damaged() const
    {
        throw inputError("Its header is damaged at '{}'. Save or copy the file again.",
                         excerpt(rest_));
    }

    bool take(std::string_view token)
    {
        rest_ = trim(rest_);
        return io::take(rest_, token);
    }

    void expect(std::string_view token)
    {
        if (!take(token))
            damaged();
    }

    std::string_view string()
    {
        const std::string_view quote = trim(rest_).starts_with('"') ? "\"" : "'";
        expect(quote);
        const std::string_view text = rest_.substr(0, rest_.find(quote));
        rest_.remove_prefix(text.size());
        expect(quote);
        return text;
    }

    /// A code, a list of fields, or in a record also (type, shape).
    NpyType parseType(std::size_t depth)
    {
        if (depth > maxRank)
            throw inputError("Its records are nested more than {} deep, which is the limit.",
                             maxRank);
        if (take("["))
            return parseFields(depth + 1);
        if (depth > 0 && take("("))
            return parseTypeAndShape(depth + 1);
        return simpleType(string(), depth > 0);
    }

    /// Up to the closing bracket. The shape may be missing.
    NpyType parseTypeAndShape(std::size_t depth)
    {
        NpyType type = parseType(depth);
        take(",");
        if (take(")"))
            return type;
        const Shape shape = parseShape();
        expect(")");
        return arrayOfType(std::move(type), shape);
    }

    /// The fields follow each other without gaps, as padding is a field without a name.
    NpyType parseFields(std::size_t depth)
    {
        NpyType record;
        while (!take("]")) {
            expect("(");
            const std::string name(parseFieldName());
            expect(",");
            const NpyType member = parseTypeAndShape(depth);
            if (member.size > PTRDIFF_MAX - record.size)
                damaged();
            if (!name.empty())
                addFields(record, member, name, record.size);
            record.size += member.size;
            take(",");
        }
        return record;
    }

    /// A name, or (title, name).
    std::string_view parseFieldName()
    {
        if (!take("("))
            return string();
        string();
        expect(",");
        const std::string_view name = string();
        expect(")");
        return name;
    }

    Shape parseShape()
    {
        Shape shape;
        expect("(");
        while (!take(")")) {
            if (shape.size() == maxRank)
                throw inputError("It has more than {} axes, which is the limit.", maxRank);
            const auto [end, failure] =
                std::from_chars(rest_.data(), rest_.data() + rest_.size(), shape.emplace_back());
            if (failure != std::errc())
                damaged();
            rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
            take("L"); // Python 2's long integers
            take(",");
        }
        return shape;
    }

    std::string_view rest_;
    NpyLayout layout_;
};

} // namespace

NpyLayout parseNpyLayout(std::string_view dictionary)
{
    return DictionaryParser(dictionary).parse();
}

std::string formatNpyLayout(const NpyLayout& layout)
{
    const std::string list = formatShape(layout.shape);
    const char order = layout.byteOrder == std::endian::little ? '<' : '>';
    return fmt::format("{{'descr': '{}{}', 'fortran_order': {}, 'shape': ({}{}), }}",
                       itemSize(layout.dtype) == 1 ? '|' : order, typeCode(layout.dtype),
                       layout.fortranOrder ? "True" : "False", list.substr(1, list.size() - 2),
                       layout.shape.size() == 1 ? "," : "");
}

} // namespace kernelpad::io
