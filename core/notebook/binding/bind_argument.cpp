#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/binding/bind_argument.h>
#include <kernelpad/notebook/binding/records.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/notebook/values/file_fit.h>

#include <fmt/core.h>

#include <cmath>

namespace kernelpad {
namespace {

// Values

void storeNumber(const NumberField& field, const StepScope& scope, std::span<std::byte> bytes)
{
    const TypeLayout& type = field.type;
    expr::Value value;
    for (std::size_t lane = 0; lane < type.lanes; ++lane) {
        if (lane < field.lanes.size()) {
            // An argument or parameter may have a name that no expression can, such as `lambda`.
            const std::string& text = field.lanes[lane];
            const auto named = isIdentifier(text) ? scope.number(text) : std::nullopt;
            value = named ? *named : scope.evaluate(text);
        }
        try {
            if (std::holds_alternative<std::complex<double>>(value) && type.lanes == 2 &&
                field.lanes.size() == 1 && type.scalar >= DType::Float32)
                return expr::storeValue(value, complexOfLanes(type.scalar), bytes, field.subject);
            expr::storeValue(value, type.scalar, bytes.subspan(lane * itemSize(type.scalar)),
                             field.subject);
        } catch (const Error& error) {
            refuseArgument(error.what());
        }
    }
}

Binding evaluate(const KernelArgument& argument, const ValueArgument& value, const StepScope& scope)
{
    ValueBinding binding{std::vector<std::byte>(argument.type.size)};
    for (const NumberField& field : value.fields)
        storeNumber(field, scope, std::span(binding.bytes).subspan(field.offset));
    return binding;
}

// Buffers

const ArrayDef& namedArray(const std::string& name, const StepScope& scope)
{
    try {
        return scope.workspace().definition(name);
    } catch (const Error& error) {
        refuseArgument(error.what());
    }
}

/// `bytes` are those that the kernel gets.
void checkNumbers(const KernelArgument& argument, const ArrayDef& array, std::size_t bytes,
                  const Workspace& workspace)
{
    const ArrayType& layout = workspace.layout(array);
    const TypeLayout& type = argument.type;
    const DType part = laneTypeOf(layout.dtype);
    if (part != type.scalar && !(part == DType::Bool && itemSize(type.scalar) == 1)) {
        const bool pairs = isComplex(layout.dtype) && type.scalar >= DType::Float32;
        const DType wanted = pairs ? complexOfLanes(type.scalar) : type.scalar;
        refuseArgument(
            fmt::format("'{}' holds {}, but the kernel takes {} and would misread its bytes as "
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
        refuseArgument(
            fmt::format("'{}' has rows of 3 values, but in memory a {} takes the room of 4, so "
                        "the kernel would read across rows and past the end. Pad the rows to 4 "
                        "(pad = 4), or take a {}* and use vload3.",
                        array.name, vector, openClName(type.scalar)),
            {{fmt::format("Pad {} to rows of 4", array.name), padded}});
    }
    if (bytes % type.size != 0)
        refuseArgument(
            fmt::format("'{}' has {}, and the kernel takes them {} at a time as {}. Give it a "
                        "multiple of {}.",
                        array.name, formatCount(bytes / itemSize(layout.dtype), "element"), room,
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
    refuseArgument(
        fmt::format("Each element of this {} takes {} bytes on the device, padding included, "
                    "but a row of '{}', {}, has {}. Give the array rows of that size.",
                    argument.typeName, wanted, array.name, layout.text(),
                    last * itemSize(layout.dtype)),
        fixes);
}

BufferBinding partOf(const ArrayArgument& given, const ArrayType& layout, const StepScope& scope)
{
    if (!given.isPart())
        return {given.array};
    const std::size_t all = elementCount(layout.shape);
    const std::size_t first = given.offset.empty() ? 0 : scope.size(given.offset, "The offset");
    const std::size_t left = all - std::min(first, all);
    const std::size_t count = given.count.empty() ? left : scope.size(given.count, "The count");
    if (count == 0 || count > left)
        refuseArgument(fmt::format("'{}' has {}, so it has no part of {} from {} on.", given.array,
                                   formatCount(all, "element"), formatCount(count),
                                   formatCount(first)));
    return {given.array, first * itemSize(layout.dtype), count * itemSize(layout.dtype)};
}

BufferBinding bindBuffer(const KernelArgument& argument, const ArrayArgument& given,
                         const StepScope& scope)
{
    const ArrayDef& array = namedArray(given.array, scope);
    const ArrayType& layout = scope.workspace().layout(array);
    const bool typed = !expr::isTrue(scope.evaluate(given.reinterpret));
    // Rows of 3 for a vector of 4 have a better fix, which is to pad them.
    const bool needsPadding = argument.type.size == 4 * itemSize(layout.dtype) &&
                              layout.shape.size() > 1 && layout.shape.back() == 3;
    const BufferBinding buffer = partOf(given, layout, scope);
    const std::size_t bytes = buffer.size.value_or(layout.bytes());
    if (typed && !array.file.empty())
        requireSameFields(argument, array.name, scope.workspace().input(array));
    // For a struct, the declared shape counts bytes. A file that keeps its own dtype needn't match
    // it.
    const bool isOfBytes = argument.type.kind != TypeLayout::Kind::Number && !array.dtype;
    if (typed && !needsPadding && !isOfBytes)
        requireExpectedLayout(array, scope.workspace());
    if (typed && argument.type.kind == TypeLayout::Kind::Number)
        checkNumbers(argument, array, bytes, scope.workspace());
    else if (typed)
        checkRows(argument, array, layout);

    const std::uint64_t limit = scope.workspace().device().maxConstantBufferSize;
    if (argument.space == AddressSpace::Constant && limit != 0 && bytes > limit)
        throw Error(ErrorKind::Launch,
                    fmt::format("'{}' takes {}, and this device's constant memory holds {}. "
                                "Declare the argument __global const instead.",
                                array.name, formatBytes(bytes), formatBytes(limit)));
    return buffer;
}

Binding evaluate(const KernelArgument& argument, const LocalArgument& local, const StepScope& scope)
{
    if (local.count.empty() || scope.shape(local.count))
        refuseArgument(
            "Local memory starts out empty, so this argument takes only a size in elements, "
            R"(such as { local = "local0" }.)");
    const std::size_t elements = scope.size(local.count, "The size of local memory");
    if (elements == 0)
        refuseArgument("Local memory needs at least one element.");
    return LocalBinding{byteCount({elements}, std::max<std::size_t>(argument.type.size, 1))};
}

// Images

ImageBinding bindImage(const KernelArgument& argument, const ArrayArgument& given,
                       const StepScope& scope)
{
    const DeviceInfo& device = scope.workspace().device();
    if (!device.images)
        throw Error(ErrorKind::Launch, device.name + " has no support for images. Choose another "
                                                     "device, or take a __global pointer.");
    if (argument.typeName.find("_array_") != std::string::npos ||
        argument.typeName.find("_buffer_") != std::string::npos)
        refuseArgument(fmt::format(
            "Kernelpad binds image1d_t, image2d_t and image3d_t, but not {}.", argument.typeName));
    const ArrayDef& array = namedArray(given.array, scope);
    const ArrayType& layout = scope.workspace().layout(array);

    ImageBinding image{array.name, layout.shape, 1, expr::isTrue(scope.evaluate(given.normalized))};
    const auto dimensions = static_cast<std::size_t>(argument.imageDimensions);
    if (image.size.size() == dimensions + 1) {
        image.channels = image.size.back();
        image.size.pop_back();
    }
    if (image.size.size() != dimensions || image.channels > 4 || layout.bytes() == 0)
        refuseArgument(
            fmt::format("An {} needs an array with {} axes and perhaps one more for up to 4 "
                        "channels, none of them empty, but '{}' has the shape {}.",
                        argument.typeName, dimensions, array.name, formatShape(layout.shape)));
    if (itemSize(layout.dtype) > 4 || layout.dtype == DType::Bool)
        refuseArgument(
            fmt::format("Images hold integers and floats of up to 32 bits, but '{}' holds {}.",
                        array.name, dtypeName(layout.dtype)),
            convertFix(array, isInteger(layout.dtype) ? DType::Int32 : DType::Float32,
                       scope.workspace()));
    image.normalized = image.normalized && isInteger(layout.dtype);
    if (image.normalized && itemSize(layout.dtype) > 2)
        refuseArgument(
            fmt::format("Only 8- and 16-bit integers can be normalized, but '{}' holds {}.",
                        array.name, dtypeName(layout.dtype)),
            convertFix(array, DType::Float32, scope.workspace()));
    return image;
}

Binding evaluate(const KernelArgument& argument, const ArrayArgument& given, const StepScope& scope)
{
    if (argument.kind == KernelArgument::Kind::Image)
        return bindImage(argument, given, scope);
    if (given.array.empty())
        return NullBinding();
    return bindBuffer(argument, given, scope);
}

Binding evaluate(const KernelArgument&, const SamplerArgument& given, const StepScope& scope)
{
    const auto address =
        std::ranges::find(samplerAddressNames, given.address) - samplerAddressNames.begin();
    const SamplerOptions sampler{given.filter == "linear" ? SamplerOptions::Filter::Linear
                                                          : SamplerOptions::Filter::Nearest,
                                 static_cast<SamplerOptions::Address>(address),
                                 expr::isTrue(scope.evaluate(given.normalized))};
    if (sampler.address >= SamplerOptions::Address::Repeat && !sampler.normalized)
        refuseArgument(
            "A sampler can repeat only with coordinates from 0 to 1: set normalized = true.");
    return sampler;
}

} // namespace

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
    if (argument.kind == KernelArgument::Kind::Value)
        if (const std::optional<Shape> shape = scope.shape(setting.text); shape && !shape->empty())
            refuseArgument(
                fmt::format("The kernel takes a single {} here, and '{}' is an array. Make the "
                            "argument a pointer, or pass an element, such as {}[0].",
                            argument.typeName, setting.text, setting.text));
    return std::visit([&](const auto& resolved) { return evaluate(argument, resolved, scope); },
                      resolveArgument(argument, setting));
}

bool readStatedWork(const StepPath& path, const StepScope& scope, double& bytes, double& flops,
                    std::vector<Problem>& errors)
{
    const auto read = [&](const char* key, const std::string& text, const char* what,
                          double& amount) {
        return text.empty() || attempt(errors, stepPlace(path, key), [&] {
                   const expr::Value value = scope.evaluate(text);
                   amount = expr::toDouble(value, what);
                   if (amount < 0 || !std::isfinite(amount))
                       throw inputError("{} is {}, but it must be finite and not negative.", what,
                                        expr::formatValue(value));
               });
    };
    const Step& step = *findStep(scope.workspace().notebook(), path);
    const bool hasFlops = read("flops", step.flops, "The number of operations", flops);
    return read("bytes", step.bytes, "The number of bytes", bytes) && hasFlops;
}

} // namespace kernelpad
