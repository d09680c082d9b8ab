#include <kernelpad/io/input_file.h>
#include <kernelpad/io/npy_header.h>
#include <kernelpad/io/scan.h>
#include <kernelpad/model/basics/text.h>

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

class DictionaryParser {
public:
    explicit DictionaryParser(std::string_view text) : rest_(text) {}

    NpyLayout parse()
    {
        std::vector<std::string> missing{"descr", "fortran_order", "shape"};
        expect("{");
        while (!take("}")) {
            const std::string_view key = string();
            if (std::erase(missing, key) == 0)
                throw inputError("Its header is damaged: the key '{}' doesn't belong.",
                                 excerpt(key));
            expect(":");
            if (key == "descr")
                parseType();
            else if (key == "shape")
                parseShape();
            else if (take("True"))
                layout_.fortranOrder = true;
            else
                expect("False");
            take(",");
        }
        if (!missing.empty())
            throw inputError("Its header is damaged: it lacks {}.", joinWords(missing));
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

    void parseType()
    {
        if (take("["))
            throw inputError(
                "It holds records with named fields, not plain numbers. Save one field, such "
                "as a['x'], or each field as a member of an npz file.");
        std::string_view code = string();
        if (code.starts_with('<') || code.starts_with('>'))
            layout_.byteOrder = code.front() == '<' ? std::endian::little : std::endian::big;
        if (code.find_first_of("<>|=") == 0)
            code.remove_prefix(1);
        layout_.dtype = parseTypeCode(code);
    }

    void parseShape()
    {
        expect("(");
        while (!take(")")) {
            if (layout_.shape.size() == maxRank)
                throw inputError("It has more than {} axes, which is the limit.", maxRank);
            const auto [end, failure] = std::from_chars(rest_.data(), rest_.data() + rest_.size(),
                                                        layout_.shape.emplace_back());
            if (failure != std::errc())
                damaged();
            rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
            take("L"); // Python 2's long integers
            take(",");
        }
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
