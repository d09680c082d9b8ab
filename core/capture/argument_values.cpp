#include <kernelpad/capture/argument_values.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/notebook/binding/records.h>
#include <kernelpad/notebook/binding/resolve.h>

#include <CL/cl.h>

#include <cstring>

namespace kernelpad {
namespace {

std::string numberIn(DType dtype, std::string_view bytes)
{
    ArrayBuilder one(dtype, {1});
    std::memcpy(one.bytes().data(), bytes.data(), itemSize(dtype));
    const std::string text = formatElement(std::move(one).finish(), 0);
    const bool looksWhole = text.find_first_not_of("-0123456789") == std::string::npos;
    return looksWhole && !isInteger(dtype) ? text + ".0" : text;
}

/// The type of an element's numbers, if they all have the same one. Otherwise uint8.
DType scalarOf(const TypeLayout& element)
{
    if (element.kind == TypeLayout::Kind::Number)
        return element.scalar;
    const std::vector<io::RecordField> fields = fieldsOfStruct(element);
    const bool isUniform =
        !fields.empty() &&
        std::ranges::count(fields, fields[0].dtype, &io::RecordField::dtype) == std::ssize(fields);
    return isUniform ? fields[0].dtype : DType::UInt8;
}

} // namespace

Setting settingOfValue(const TypeLayout& type, std::string_view bytes)
{
    using enum TypeLayout::Kind;
    if (type.kind == Opaque || bytes.size() < type.size)
        throw inputError("It has a type whose fields Kernelpad can't list, such as a union.");
    if (type.kind == Number && type.lanes == 1)
        return {.text = numberIn(type.scalar, bytes)};

    Setting setting{.kind = type.kind == Struct ? Setting::Kind::Table : Setting::Kind::List};
    if (type.kind == Struct) {
        for (const TypeLayout& member : type.members)
            setting.items.emplace_back(settingOfValue(member, bytes.substr(member.offset))).key =
                member.fieldName;
        return setting;
    }
    const TypeLayout lane = type.kind == Array
                                ? type.members[0]
                                : TypeLayout{Number, itemSize(type.scalar), type.scalar};
    for (std::size_t i = 0; i < type.lanes; ++i)
        setting.items.push_back(settingOfValue(lane, bytes.substr(i * lane.size)));
    return setting;
}

Setting settingOfTable(std::vector<Setting> items)
{
    return {.kind = Setting::Kind::Table, .items = std::move(items)};
}

Setting settingOfSampler(const SamplerOptions& sampler)
{
    const bool isLinear = sampler.filter == SamplerOptions::Filter::Linear;
    return settingOfTable(
        {{.key = "filter", .text = isLinear ? "linear" : "nearest"},
         {.key = "address",
          .text = samplerAddressNames.at(static_cast<std::size_t>(sampler.address))},
         {.key = "normalized", .text = sampler.normalized ? "True" : "False"}});
}

ArrayType typeOfBuffer(const TypeLayout& element, std::size_t bytes, const Shape& global)
{
    const DType scalar = scalarOf(element);
    if (element.size == 0 || bytes % element.size != 0)
        return bytes % itemSize(scalar) == 0 ? ArrayType{scalar, {bytes / itemSize(scalar)}}
                                             : ArrayType{DType::UInt8, {bytes}};
    const std::size_t count = bytes / element.size;
    Shape shape =
        count == elementCount(global) ? Shape(global.rbegin(), global.rend()) : Shape{count};
    std::erase(shape, 1);
    if (shape.empty())
        shape = {1};
    if (element.size != itemSize(scalar) || element.kind != TypeLayout::Kind::Number)
        shape.push_back(element.size / itemSize(scalar));
    return {scalar, shape};
}

bool suits(const ArrayType& array, const TypeLayout& element, std::size_t bytes)
{
    if (element.size == 0 || bytes % element.size != 0)
        return element.size == 0;
    if (element.kind == TypeLayout::Kind::Number)
        return array.dtype == element.scalar && (element.lanes == 1 || array.shape.back() != 3);
    return array.shape.back() * itemSize(array.dtype) == element.size;
}

PixelLayout layoutOfImage(const intercept::RecordedMemory& image)
{
    using enum DType;
    const std::map<std::uint32_t, std::vector<std::size_t>> orders{{CL_R, {0}},
                                                                   {CL_RG, {0, 1}},
                                                                   {CL_RGBA, {0, 1, 2, 3}},
                                                                   {CL_BGRA, {2, 1, 0, 3}},
                                                                   {CL_ARGB, {1, 2, 3, 0}},
                                                                   {CL_ABGR, {3, 2, 1, 0}}};
    const std::map<std::uint32_t, std::pair<DType, bool>> types{
        {CL_SNORM_INT8, {Int8, true}},        {CL_SNORM_INT16, {Int16, true}},
        {CL_UNORM_INT8, {UInt8, true}},       {CL_UNORM_INT16, {UInt16, true}},
        {CL_SIGNED_INT8, {Int8, false}},      {CL_SIGNED_INT16, {Int16, false}},
        {CL_SIGNED_INT32, {Int32, false}},    {CL_UNSIGNED_INT8, {UInt8, false}},
        {CL_UNSIGNED_INT16, {UInt16, false}}, {CL_UNSIGNED_INT32, {UInt32, false}},
        {CL_HALF_FLOAT, {Float16, false}},    {CL_FLOAT, {Float32, false}}};
    if (!orders.contains(image.channelOrder) || !types.contains(image.channelType))
        throw inputError(
            "It is an image of the channel order {:#x} and type {:#x}, which a notebook "
            "doesn't have.",
            image.channelOrder, image.channelType);

    const auto [dtype, normalized] = types.at(image.channelType);
    PixelLayout layout{{dtype, {image.sides.rbegin(), image.sides.rend()}},
                       normalized,
                       orders.at(image.channelOrder)};
    std::erase(layout.array.shape, 0);
    if (layout.channels.size() > 1)
        layout.array.shape.push_back(layout.channels.size());
    return layout;
}

} // namespace kernelpad
