#include "hdf5_types.h"

#include <kernelpad/model/basics/text.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace kernelpad::reader {
namespace {

std::string memberName(hid_t type, unsigned index)
{
    char* letters = H5Tget_member_name(type, index);
    std::string name = letters ? letters : "";
    H5free_memory(letters);
    return name;
}

/// Its bytes are delivered as they are stored.
ElementType unconverted(hid_t type, char kind)
{
    return {fmt::format("'{}{}{}'", H5Tget_order(type) == H5T_ORDER_BE ? '>' : '<', kind,
                        H5Tget_size(type)),
            Handle(H5Tcopy(type))};
}

ElementType integerType(hid_t type)
{
    const std::size_t size = H5Tget_size(type);
    if (size > 8)
        return {};
    const bool isSigned = H5Tget_class(type) == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_2;
    const char kind = isSigned ? 'i' : 'u';
    if ((size & (size - 1)) == 0 && H5Tget_precision(type) == 8 * size)
        return unconverted(type, kind);
    return unconverted(*Handle(H5Tget_native_type(type, H5T_DIR_ASCEND)), kind);
}

ElementType floatType(hid_t type)
{
    const std::size_t size = H5Tget_size(type);
    constexpr std::size_t biasOfHalf = 15;
    if (size == 2 && H5Tget_ebias(type) == biasOfHalf)
        return unconverted(type, 'f');
    return size > 8 ? ElementType()
                    : unconverted(size > 4 ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT, 'f');
}

/// h5py stores bool as an enumeration of FALSE and TRUE.
ElementType enumType(hid_t type)
{
    const bool isBool = H5Tget_size(type) == 1 && H5Tget_nmembers(type) == 2 &&
                        memberName(type, 0) == "FALSE" && memberName(type, 1) == "TRUE";
    const Handle base(H5Tget_super(type));
    const ElementType number = integerType(*base);
    if (number.descr.empty() || H5Tequal(*number.memory, *base) <= 0)
        return {};
    return {isBool ? "'|b1'" : number.descr, Handle(H5Tcopy(type))};
}

ElementType arrayType(hid_t type)
{
    ElementType element = elementTypeOf(*Handle(H5Tget_super(type)));
    if (element.descr.empty())
        return {};
    std::vector<hsize_t> lengths(checked(H5Tget_array_ndims(type)));
    checked(H5Tget_array_dims2(type, lengths.data()));
    element.memory = Handle(
        H5Tarray_create2(*element.memory, static_cast<unsigned>(lengths.size()), lengths.data()));
    element.shape.insert(element.shape.begin(), lengths.begin(), lengths.end());
    return element;
}

/// Complex numbers are stored as a record of two floats, whose names depend on the writer.
ElementType complexType(hid_t type)
{
    if (H5Tget_nmembers(type) != 2)
        return {};
    const std::array names{memberName(type, 0), memberName(type, 1)};
    const std::string both = toLower(names[0] + ' ' + names[1]);
    const Handle lane(H5Tget_member_type(type, 0));
    const std::size_t size = H5Tget_size(*lane);
    if ((both != "r i" && both != "re im" && both != "real imag") ||
        H5Tget_class(*lane) != H5T_FLOAT || (size != 4 && size != 8) ||
        H5Tequal(*lane, *Handle(H5Tget_member_type(type, 1))) <= 0)
        return {};
    const Handle memory(H5Tcreate(H5T_COMPOUND, 2 * size));
    for (std::size_t i = 0; i < names.size(); ++i)
        checked(H5Tinsert(*memory, names.at(i).c_str(), i * size,
                          size == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE));
    return {fmt::format("'=c{}'", 2 * size), memory};
}

/// The members keep their offsets, so that a record still matches the struct that wrote it.
ElementType recordType(hid_t type)
{
    std::vector<std::pair<std::size_t, unsigned>> members(checked(H5Tget_nmembers(type)));
    for (unsigned i = 0; i < members.size(); ++i)
        members[i] = {H5Tget_member_offset(type, i), i};
    std::ranges::sort(members);

    ElementType record{.memory = Handle(H5Tcreate(H5T_COMPOUND, H5Tget_size(type)))};
    std::size_t end = 0;
    for (const auto& [offset, index] : members) {
        std::string name = memberName(type, index);
        const Handle stored(H5Tget_member_type(type, index));
        const bool isLetters =
            H5Tget_class(*stored) == H5T_STRING && H5Tis_variable_str(*stored) == 0;
        const ElementType member = isLetters ? unconverted(*stored, 'S') : elementTypeOf(*stored);
        if (member.descr.empty() || H5Tget_size(*member.memory) > H5Tget_size(*stored)) {
            record.leftOut.push_back(name);
            continue;
        }
        checked(H5Tinsert(*record.memory, name.c_str(), offset, *member.memory));
        for (const std::string& inner : member.leftOut)
            record.leftOut.push_back(fmt::format("{}.{}", name, inner));
        std::ranges::replace(name, '"', '\'');
        record.descr += fmt::format("('', '|V{}'), (\"{}\", {}, ({})), ", offset - end, name,
                                    member.descr, fmt::join(member.shape, ", "));
        end = offset + H5Tget_size(*member.memory);
    }
    if (!record.descr.empty())
        record.descr = fmt::format("[{}('', '|V{}')]", record.descr, H5Tget_size(type) - end);
    return record;
}

} // namespace

ElementType elementTypeOf(hid_t type)
{
    switch (H5Tget_class(type)) {
    case H5T_INTEGER:
    case H5T_BITFIELD:
        return integerType(type);
    case H5T_FLOAT:
        return floatType(type);
    case H5T_ENUM:
        return enumType(type);
    case H5T_ARRAY:
        return arrayType(type);
    case H5T_COMPOUND:
        if (ElementType complex = complexType(type); !complex.descr.empty())
            return complex;
        return recordType(type);
    default:
        return {};
    }
}

std::string refusalOfType(hid_t type)
{
    if (!elementTypeOf(type).descr.empty())
        return {};
    switch (H5Tget_class(type)) {
    case H5T_STRING:
        return holdsText;
    case H5T_VLEN:
        return "holds rows of different lengths. Pad them to one length, or join them.";
    case H5T_REFERENCE:
        return "holds references to other datasets, not numbers.";
    case H5T_INTEGER:
    case H5T_FLOAT:
        return "holds numbers of more than 64 bits, which OpenCL doesn't have. Save it again as "
               "float64.";
    default:
        return "holds values that aren't numbers of a type that OpenCL has.";
    }
}

} // namespace kernelpad::reader
