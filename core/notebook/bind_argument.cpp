#include <kernelpad/model/text.h>
#include <kernelpad/model/units.h>
#include <kernelpad/notebook/bind_argument.h>
#include <kernelpad/notebook/file_fit.h>
#include <kernelpad/notebook/operations.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad {
namespace {

using Kind = Setting::Kind;

[[noreturn]] void refuse(std::string message, std::vector<Fix> fixes = {})
{
    throw ProblemError({ErrorKind::Argument, std::move(message), {}, std::move(fixes)});
}

void allowOnly(const Setting& table, const std::vector<std::string>& keys, std::string_view what)
{
    for (const Setting& item : table.items)
        if (std::ranges::find(keys, item.key) == keys.end())
            refuse(fmt::format("{} has no '{}'.{} It has {}.", what, item.key,
                               didYouMean(item.key, keys), joinWords(keys)));
}

bool flag(const Setting& table, std::string_view key, const StepScope& scope)
{
    const Setting* item = findSetting(table.items, key);
    return item && expr::isTrue(scope.evaluate(item->text));
}

// Values

void store(const TypeLayout& type, const Setting& setting, const StepScope& scope,
           const std::string& what, std::span<std::byte> bytes);

void storeStruct(const TypeLayout& type, const Setting& setting, const StepScope& scope,
                 const std::string& what, std::span<std::byte> bytes)
{
    std::vector<std::string> fields;
    for (const TypeLayout& member : type.members)
        fields.push_back(member.fieldName);
    if (setting.kind != Kind::Table)
        refuse(fmt::format("{} is a struct, so it takes a table with the fields {}, such as "
                           "{{ {} = 1, … }}.",
                           what, joinWords(fields), fields.empty() ? "x" : fields.front()));
    allowOnly(setting, fields, what);
    for (const TypeLayout& member : type.members) {
        const Setting* field = findSetting(setting.items, member.fieldName);
        if (!field)
            refuse(fmt::format("{} needs a value for its field '{}'.", what, member.fieldName));
        store(member, *field, scope, fmt::format("The field '{}'", member.fieldName),
              bytes.subspan(member.offset));
    }
}

void storeNumber(const TypeLayout& type, const Setting& setting, const StepScope& scope,
                 const std::string& what, std::span<std::byte> bytes)
{
    // An argument or parameter may have a name that no expression can, such as `lambda`.
    const std::optional<expr::Value> named =
        isIdentifier(setting.text) ? scope.number(setting.text) : std::nullopt;
    const expr::Value value = named ? *named : scope.evaluate(setting.text);
    const bool single = type.scalar == DType::Float32;
    try {
        if (std::holds_alternative<std::complex<double>>(value) && type.lanes == 2 &&
            (single || type.scalar == DType::Float64))
            return expr::storeValue(value, single ? DType::Complex64 : DType::Complex128, bytes,
                                    what);
        for (std::size_t lane = 0; lane < type.lanes; ++lane)
            expr::storeValue(value, type.scalar, bytes.subspan(lane * itemSize(type.scalar)), what);
    } catch (const Error& error) {
        refuse(error.what());
    }
}

void store(const TypeLayout& type, const Setting& setting, const StepScope& scope,
           const std::string& what, std::span<std::byte> bytes)
{
    if (type.kind == TypeLayout::Kind::Opaque)
        refuse(what + " has a type whose fields Kernelpad can't list, such as a union. Pass the "
                      "fields as arguments of their own, or put the bytes in an array.");
    if (type.kind == TypeLayout::Kind::Struct)
        return storeStruct(type, setting, scope, what, bytes);
    if (type.kind == TypeLayout::Kind::Number && setting.kind == Kind::Text)
        return storeNumber(type, setting, scope, what, bytes);

    const bool isList = setting.kind == Kind::List;
    const bool isArray = type.kind == TypeLayout::Kind::Array;
    if (isList ? setting.items.size() != type.lanes : !isArray)
        refuse(type.lanes == 1 && !isArray
                   ? what + " takes one number."
                   : fmt::format("{} takes a list of {} values, or one for them all.", what,
                                 type.lanes));
    const TypeLayout element =
        isArray ? type.members.front()
                : TypeLayout{TypeLayout::Kind::Number, itemSize(type.scalar), type.scalar};
    for (std::size_t i = 0; i < type.lanes; ++i)
        store(element, isList ? setting.items[i] : setting, scope, what,
              bytes.subspan(i * element.size));
}

ValueBinding bindValue(const KernelArgument& argument, const Setting& setting,
                       const StepScope& scope)
{
    if (const std::optional<Shape> shape = scope.shape(setting.text); shape && !shape->empty())
        refuse(fmt::format("The kernel takes a single {} here, and '{}' is an array. Make the "
                           "argument a pointer, or pass an element, such as {}[0].",
                           argument.typeName, setting.text, setting.text));
    ValueBinding binding{std::vector<std::byte>(argument.type.size)};
    store(argument.type, setting, scope, fmt::format("The {} argument", argument.typeName),
          binding.bytes);
    return binding;
}

// Buffers

const ArrayDef& namedArray(const Setting& setting, const StepScope& scope)
{
    if (setting.kind != Kind::Text)
        refuse("This argument takes the name of an array.");
    try {
        return scope.workspace().definition(setting.text);
    } catch (const Error& error) {
        refuse(error.what());
    }
}

void checkNumbers(const KernelArgument& argument, const ArrayDef& array, const Workspace& workspace)
{
    const ArrayType& layout = workspace.layout(array);
    const TypeLayout& type = argument.type;
    const DType part = layout.dtype == DType::Complex64    ? DType::Float32
                       : layout.dtype == DType::Complex128 ? DType::Float64
                                                           : layout.dtype;
    if (part != type.scalar && !(part == DType::Bool && itemSize(type.scalar) == 1)) {
        const bool pairs = isComplex(layout.dtype) && type.scalar >= DType::Float32;
        const DType wanted = !pairs                          ? type.scalar
                             : type.scalar == DType::Float32 ? DType::Complex64
                                                             : DType::Complex128;
        refuse(fmt::format("'{}' holds {}, but the kernel takes {} and would misread its bytes as "
                           "{}. Give the array the dtype {}, or make the argument a pointer to {}.",
                           array.name, dtypeName(layout.dtype), argument.typeName,
                           dtypeName(type.scalar), dtypeName(wanted), openClName(layout.dtype)),
               convertFix(array, wanted, workspace));
    }

    const std::string vector = fmt::format("{}{}", openClName(type.scalar), type.lanes);
    const std::size_t room = type.size / itemSize(type.scalar);
    if (room == 4 && part == layout.dtype && !layout.shape.empty() && layout.shape.back() == 3 &&
        (type.lanes == 3 || layout.shape.size() > 1)) {
        ArrayDef padded = array;
        padded.pad = 4;
        if (!array.file.empty() && workspace.input(array).origin == io::Origin::Picture &&
            layout.shape.size() == 3)
            requireExpectedLayout(array, workspace);
        refuse(fmt::format("'{}' has rows of 3 values, but in memory a {} takes the room of 4, so "
                           "the kernel would read across rows and past the end. Pad the rows to 4 "
                           "(pad = 4), or take a {}* and use vload3.",
                           array.name, vector, openClName(type.scalar)),
               {{fmt::format("Pad {} to rows of 4", array.name), padded}});
    }
    if (layout.bytes() % type.size != 0)
        refuse(fmt::format("'{}' has {}, and the kernel takes them {} at a time as {}. Give it a "
                           "multiple of {}.",
                           array.name, formatCount(elementCount(layout.shape), "element"), room,
                           vector, room));
}

void checkRows(const KernelArgument& argument, const ArrayDef& array, const ArrayType& layout)
{
    const std::size_t wanted = argument.type.size;
    std::size_t row = itemSize(layout.dtype);
    for (std::size_t axis = layout.shape.size(); axis-- > 0 && row != wanted;)
        row *= layout.shape[axis];
    if (wanted == 0 || row == wanted)
        return;
    const std::size_t last = layout.shape.empty() ? 1 : layout.shape.back();
    std::vector<Fix> fixes;
    if (const std::size_t length = wanted / itemSize(layout.dtype);
        layout.shape.size() > 1 && wanted % itemSize(layout.dtype) == 0 && length > last) {
        fixes.push_back({fmt::format("Pad {} to rows of {}", array.name, length), array});
        fixes.back().array->pad = static_cast<std::int64_t>(length);
    }
    refuse(fmt::format("Each element of this {} takes {} bytes on the device, padding included, "
                       "but a row of '{}', {}, has {}. Give the array rows of that size.",
                       argument.typeName, wanted, array.name,
                       formatArrayType(layout.dtype, layout.shape), last * itemSize(layout.dtype)),
           fixes);
}

BufferBinding bindBuffer(const KernelArgument& argument, const Setting& setting,
                         const StepScope& scope)
{
    const Setting* name = findSetting(setting.items, "array");
    if (name)
        allowOnly(setting, {"array", "reinterpret"}, "A buffer");
    const ArrayDef& array = namedArray(name ? *name : setting, scope);
    const ArrayType& layout = scope.workspace().layout(array);
    const bool typed = !flag(setting, "reinterpret", scope);
    // Rows of 3 for a vector of 4 have a better fix, which is to pad them.
    const bool needsPadding = argument.type.size == 4 * itemSize(layout.dtype) &&
                              layout.shape.size() > 1 && layout.shape.back() == 3;
    if (typed && !needsPadding)
        requireExpectedLayout(array, scope.workspace());
    if (typed && argument.type.kind == TypeLayout::Kind::Number)
        checkNumbers(argument, array, scope.workspace());
    else if (typed)
        checkRows(argument, array, layout);

    const std::uint64_t limit = scope.workspace().device().maxConstantBufferSize;
    if (argument.space == AddressSpace::Constant && limit != 0 && layout.bytes() > limit)
        throw Error(ErrorKind::Launch,
                    fmt::format("'{}' takes {}, and this device's constant memory holds {}. "
                                "Declare the argument __global const instead.",
                                array.name, formatBytes(layout.bytes()), formatBytes(limit)));
    return {array.name};
}

LocalBinding bindLocal(const KernelArgument& argument, const Setting& setting,
                       const StepScope& scope)
{
    const Setting* count =
        setting.kind == Kind::Text ? &setting : findSetting(setting.items, "local");
    if (!count || setting.items.size() > 1 || scope.shape(count->text))
        refuse("Local memory starts out empty, so this argument takes only a size in elements, "
               R"(such as { local = "local0" }.)");
    const std::size_t elements = scope.size(count->text, "The size of local memory");
    if (elements == 0)
        refuse("Local memory needs at least one element.");
    return {byteCount({elements}, std::max<std::size_t>(argument.type.size, 1))};
}

// Images

ImageBinding bindImage(const KernelArgument& argument, const Setting& setting,
                       const StepScope& scope)
{
    const DeviceInfo& device = scope.workspace().device();
    if (!device.images)
        throw Error(ErrorKind::Launch, device.name + " has no support for images. Choose another "
                                                     "device, or take a __global pointer.");
    if (argument.typeName.find("_array_") != std::string::npos ||
        argument.typeName.find("_buffer_") != std::string::npos)
        refuse(fmt::format("Kernelpad binds image1d_t, image2d_t and image3d_t, but not {}.",
                           argument.typeName));
    if (setting.kind == Kind::Table)
        allowOnly(setting, {"array", "normalized"}, "An image");
    const Setting* name = findSetting(setting.items, "array");
    const ArrayDef& array = namedArray(name ? *name : setting, scope);
    const ArrayType& layout = scope.workspace().layout(array);

    ImageBinding image{array.name, layout.shape, 1, flag(setting, "normalized", scope)};
    const auto dimensions = static_cast<std::size_t>(argument.imageDimensions);
    if (image.size.size() == dimensions + 1) {
        image.channels = image.size.back();
        image.size.pop_back();
    }
    if (image.size.size() != dimensions || image.channels > 4 || layout.bytes() == 0)
        refuse(fmt::format("An {} needs an array with {} axes and perhaps one more for up to 4 "
                           "channels, none of them empty, but '{}' has the shape {}.",
                           argument.typeName, dimensions, array.name, formatShape(layout.shape)));
    if (itemSize(layout.dtype) > 4 || layout.dtype == DType::Bool)
        refuse(fmt::format("Images hold integers and floats of up to 32 bits, but '{}' holds {}.",
                           array.name, dtypeName(layout.dtype)),
               convertFix(array, isInteger(layout.dtype) ? DType::Int32 : DType::Float32,
                          scope.workspace()));
    image.normalized = image.normalized && isInteger(layout.dtype);
    if (image.normalized && itemSize(layout.dtype) > 2)
        refuse(fmt::format("Only 8- and 16-bit integers can be normalized, but '{}' holds {}.",
                           array.name, dtypeName(layout.dtype)),
               convertFix(array, DType::Float32, scope.workspace()));
    return image;
}

std::size_t choice(const Setting& table, std::string_view key,
                   const std::vector<std::string>& words, std::size_t otherwise)
{
    const Setting* item = findSetting(table.items, key);
    if (!item)
        return otherwise;
    const auto found = std::ranges::find(words, toLower(item->text));
    if (found == words.end())
        refuse(fmt::format("A sampler's {} is {}, not '{}'.", key, joinWords(words, "or"),
                           item->text));
    return static_cast<std::size_t>(found - words.begin());
}

SamplerBinding bindSampler(const Setting& setting, const StepScope& scope)
{
    if (setting.kind != Kind::Table)
        refuse("A sampler takes a table, such as "
               R"({ filter = "linear", address = "clamp", normalized = false }.)");
    allowOnly(setting, {"filter", "address", "normalized"}, "A sampler");
    const SamplerBinding sampler{
        choice(setting, "filter", {"nearest", "linear"}, 0) == 1,
        static_cast<SamplerBinding::Address>(
            choice(setting, "address",
                   {"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"}, 1)),
        flag(setting, "normalized", scope)};
    if (sampler.address >= SamplerBinding::Address::Repeat && !sampler.normalized)
        refuse("A sampler can repeat only with coordinates from 0 to 1: set normalized = true.");
    return sampler;
}

} // namespace

bool takesArray(const KernelArgument& argument)
{
    return argument.kind == KernelArgument::Kind::Image ||
           (argument.kind == KernelArgument::Kind::Pointer &&
            argument.space != AddressSpace::Local);
}

std::string arrayFor(const Step& step, const KernelArgument& argument)
{
    const Setting* given = findSetting(step.args, argument.name);
    const Setting* inner = given ? findSetting(given->items, "array") : nullptr;
    return inner ? inner->text : given ? given->text : argument.name;
}

std::vector<Fix> convertFix(const ArrayDef& array, DType dtype, const Workspace& workspace)
{
    if ((!array.file.empty() && workspace.input(array).origin == io::Origin::Raw) ||
        shaperOf(workspace.notebook(), array.name))
        return {};
    Fix fix{fmt::format("Convert {} to {}", array.name, dtypeName(dtype)), array};
    fix.array->dtype = dtype;
    return {fix};
}

Binding bindArgument(const KernelArgument& argument, const Setting& setting, const StepScope& scope)
{
    switch (argument.kind) {
    case KernelArgument::Kind::Value:
        return bindValue(argument, setting, scope);
    case KernelArgument::Kind::Image:
        return bindImage(argument, setting, scope);
    case KernelArgument::Kind::Sampler:
        return bindSampler(setting, scope);
    case KernelArgument::Kind::Pointer:
        break;
    }
    if (argument.space == AddressSpace::Local)
        return bindLocal(argument, setting, scope);
    return bindBuffer(argument, setting, scope);
}

double amountOfWork(const std::string& text, const StepScope& scope, std::string_view what)
{
    const expr::Value value = scope.evaluate(text);
    const double amount = expr::toDouble(value, what);
    if (amount < 0 || !std::isfinite(amount))
        throw Error(ErrorKind::Input,
                    fmt::format("{} is {}, but it must be finite and not negative.", what,
                                expr::formatValue(value)));
    return amount;
}

} // namespace kernelpad
