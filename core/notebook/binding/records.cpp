#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/binding/records.h>
#include <kernelpad/notebook/problem.h>

namespace kernelpad {
namespace {

void addStructFields(const TypeLayout& type, io::RecordField field,
                     std::vector<io::RecordField>& fields)
{
    using enum TypeLayout::Kind;
    const TypeLayout* element = &type;
    for (; element->kind == Array; element = &element->members.front())
        field.shape.push_back(element->lanes);
    if (element->kind == Number) {
        field.dtype = element->scalar;
        if (element->lanes > 1)
            field.shape.push_back(element->size / itemSize(element->scalar));
        fields.push_back(std::move(field));
    } else if (type.kind == Array) {
        for (std::size_t i = 0; i < type.lanes; ++i)
            addStructFields(
                type.members[0],
                {fmt::format("{}[{}]", field.name, i), field.offset + i * type.members[0].size},
                fields);
    } else {
        for (const TypeLayout& member : type.members)
            addStructFields(member,
                            {(field.name.empty() ? "" : field.name + '.') + member.fieldName,
                             field.offset + member.offset},
                            fields);
    }
}

/// Whether each number of `given` lies on one of the same type in `wanted`. So a float4 may be
/// four fields, or two complex numbers.
bool liesOn(const io::RecordField& given, const io::RecordField& wanted)
{
    const DType lane = laneTypeOf(given.dtype);
    return (lane == wanted.dtype || (lane == DType::Bool && itemSize(wanted.dtype) == 1)) &&
           given.offset >= wanted.offset && (given.offset - wanted.offset) % itemSize(lane) == 0 &&
           given.offset + byteCount(given.shape, itemSize(given.dtype)) <=
               wanted.offset + byteCount(wanted.shape, itemSize(wanted.dtype));
}

std::string describeField(const io::RecordField& field)
{
    return fmt::format("'{}' is {} at byte {}", field.name,
                       field.shape.empty() ? std::string(dtypeName(field.dtype))
                                           : formatArrayType(field.dtype, field.shape),
                       field.offset);
}

/// Empty if the field is where the kernel expects it.
std::string misfitOf(const io::RecordField& given, const std::vector<io::RecordField>& wanted)
{
    const io::RecordField* namesake = findNamed(wanted, given.name);
    const auto overlaps = [&](const io::RecordField& field) {
        return field.offset < given.offset + byteCount(given.shape, itemSize(given.dtype)) &&
               given.offset < field.offset + byteCount(field.shape, itemSize(field.dtype));
    };
    const auto there = std::ranges::find_if(wanted, overlaps);
    // A field in the struct's padding does no harm.
    const io::RecordField* other = namesake ? namesake : there == wanted.end() ? nullptr : &*there;
    if (!other || (liesOn(given, *other) && (!namesake || given.offset == other->offset)))
        return {};
    return fmt::format("In the file {}, and on the device {}.", describeField(given),
                       describeField(*other));
}

} // namespace

std::vector<io::RecordField> fieldsOfStruct(const TypeLayout& type)
{
    std::vector<io::RecordField> fields;
    if (type.kind == TypeLayout::Kind::Struct)
        addStructFields(type, {}, fields);
    return fields;
}

void requireSameFields(const KernelArgument& argument, const std::string& array, const Input& input)
{
    if (input.fields.empty() || argument.type.kind == TypeLayout::Kind::Opaque)
        return;
    const std::vector<io::RecordField> wanted = fieldsOfStruct(argument.type);
    const auto isLane = [&](const io::RecordField& field) {
        return laneTypeOf(field.dtype) == argument.type.scalar;
    };
    if (wanted.empty() && itemSize(argument.type.scalar) > 1 &&
        !std::ranges::all_of(input.fields, isLane))
        refuseArgument(fmt::format(
            "'{}' holds records with the fields {}, but the kernel takes {}. Choose one field with "
            "the array's 'key', or make the argument a pointer to a struct.",
            array, joinWords(namesOf(input.fields)), argument.typeName));

    std::string misfit;
    for (const io::RecordField& given : input.fields)
        if (misfit.empty())
            misfit = misfitOf(given, wanted);
    for (const io::RecordField& field : wanted)
        if (misfit.empty() && std::ranges::none_of(input.fields, [&](const auto& given) {
                return liesOn(given, field);
            }))
            misfit = fmt::format("On the device {}, and the file has no field there.",
                                 describeField(field));
    const std::size_t size = input.array.shape().back() * itemSize(input.array.dtype());
    if (misfit.empty() && !wanted.empty() && size != argument.type.size)
        misfit = fmt::format("A record has {} bytes in the file, and {} on the device.", size,
                             argument.type.size);
    if (!misfit.empty())
        refuseArgument(
            fmt::format("The records of '{}' aren't laid out as the kernel's {}. {} In NumPy, "
                        "np.dtype(fields, align=True) pads the fields as C does.",
                        array, argument.typeName, misfit));
}

} // namespace kernelpad
