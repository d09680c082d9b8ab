#include <kernelpad/model/arrays/array.h>
#include <kernelpad/trace/datum.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kernelpad {
namespace {

constexpr std::size_t mostListed = 16;
constexpr std::size_t longestList = 400; ///< in characters, for lists of lists

bool isWhole(const Datum& datum)
{
    return std::ranges::count(datum.isDefined, false) == 0;
}

Array scalarOf(const Datum& datum)
{
    ArrayBuilder builder(datum.type.scalar, {1});
    std::copy_n(datum.bytes.begin(), builder.bytes().size(), builder.bytes().begin());
    return std::move(builder).finish();
}

} // namespace

TypeLayout repeatedType(const TypeLayout& element, std::size_t count)
{
    return {.kind = TypeLayout::Kind::Array,
            .size = element.size * count,
            .lanes = count,
            .members = {element}};
}

std::size_t Datum::partCount() const
{
    using enum TypeLayout::Kind;
    if (!label.empty() || type.kind == Opaque || (type.kind == Number && type.lanes == 1))
        return 0;
    return type.kind == Struct ? type.members.size() : type.lanes;
}

Datum Datum::part(std::size_t index) const
{
    using enum TypeLayout::Kind;
    Datum result{name};
    std::size_t start = 0;
    if (type.kind == Struct) {
        result.type = type.members.at(index);
        result.name += '.' + result.type.fieldName;
        start = result.type.offset;
    } else if (type.kind == Array) {
        result.type = type.members.at(0);
        result.name += fmt::format("[{}]", index);
        start = index * result.type.size;
    } else {
        result.type = {.kind = Number, .size = itemSize(type.scalar), .scalar = type.scalar};
        result.name +=
            type.lanes > 4 ? fmt::format(".s{:x}", index) : fmt::format(".{}", "xyzw"[index]);
        start = index * result.type.size;
    }
    result.offset = offset + start;
    result.bytes.resize(result.type.size);
    result.isDefined.resize(result.type.size);
    for (std::size_t i = 0; i < result.type.size && start + i < bytes.size(); ++i) {
        result.bytes[i] = bytes[start + i];
        result.isDefined[i] = isDefined.empty() || isDefined[start + i];
    }
    return result;
}

std::optional<double> Datum::number() const
{
    if (type.kind != TypeLayout::Kind::Number || type.lanes != 1 || !label.empty() ||
        !isWhole(*this))
        return std::nullopt;
    return visitDType(type.scalar, [this]<typename T>(T value) -> std::optional<double> {
        std::copy_n(bytes.begin(), sizeof(T), reinterpret_cast<std::byte*>(&value));
        if constexpr (std::is_arithmetic_v<T>)
            return static_cast<double>(value);
        else if constexpr (std::is_same_v<T, Half>)
            return static_cast<float>(value);
        else
            return std::nullopt;
    });
}

bool Datum::hasNan() const
{
    for (std::size_t i = 0; i < partCount(); ++i)
        if (part(i).hasNan())
            return true;
    return std::isnan(number().value_or(0));
}

std::string Datum::text() const
{
    if (!label.empty())
        return label;
    const std::size_t parts = partCount();
    if (parts == 0 && !isWhole(*this))
        return "undefined";
    if (parts == 0 && type.kind == TypeLayout::Kind::Number)
        return std::isnan(number().value_or(0)) ? "nan" : formatElement(scalarOf(*this), 0);

    const std::size_t count = parts > 0 ? parts : bytes.size();
    std::vector<std::string> items;
    for (std::size_t i = 0, length = 0; i < std::min(count, mostListed) && length < longestList;
         ++i) {
        items.push_back(parts == 0 ? fmt::format("0x{:02x}", std::to_integer<int>(bytes[i]))
                        : type.kind == TypeLayout::Kind::Struct
                            ? type.members[i].fieldName + ": " + part(i).text()
                            : part(i).text());
        length += items.back().size();
    }
    if (count > items.size())
        items.emplace_back("…");
    return items.size() == 1 ? items[0] : fmt::format("({})", fmt::join(items, ", "));
}

} // namespace kernelpad
