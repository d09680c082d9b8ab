#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/notebook/guessing/guess_values.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

using Kind = KernelArgument::Kind;
using Role = LengthRole;

/// More than any random integer, and as many as a byte has values.
constexpr auto binCount = "256";

/// Whether one of the name's words (image_width, numRows, offset0) is in the list.
bool hasWord(std::string_view name, std::initializer_list<std::string_view> words)
{
    std::string spaced = "_";
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (i > 0 && name[i - 1] >= 'a' && name[i] != '_' && name[i] <= 'Z')
            spaced += '_';
        spaced += name[i];
    }
    spaced = toLower(spaced) + '_';
    return std::ranges::any_of(words, [&](std::string_view word) {
        return spaced.find(fmt::format("_{}_", word)) != std::string::npos;
    });
}

/// For an integer that is no array's length; empty if the name says nothing.
std::string integerFor(std::string_view name)
{
    if (hasWord(name, {"offset", "start", "first", "begin", "min", "index", "idx", "border", "halo",
                       "pad", "padding", "margin"}))
        return "0";
    if (hasWord(name, {"iter", "iters", "iterations", "niter", "maxiter", "steps", "nsteps"}))
        return "100";
    if (hasWord(name, {"filter", "kernel", "mask", "window", "ksize"}))
        return "3";
    if (hasWord(name, {"bins", "nbins", "buckets"}))
        return binCount;
    return hasWord(name, {"block", "tile", "channels", "radius"}) ? "1" : "";
}

std::string floatFor(std::string_view name)
{
    if (hasWord(name, {"offset", "start", "first", "begin", "min", "xmin", "ymin", "beta"}))
        return "0.0";
    if (hasWord(name, {"dt", "eps", "epsilon", "softening"}))
        return "0.01";
    if (hasWord(name, {"threshold"}))
        return "0.5";
    return hasWord(name, {"a", "alpha", "factor", "scale"}) ? "2.0" : "1.0";
}

Setting valueFor(const TypeLayout& type, const std::string& name)
{
    if (type.kind == TypeLayout::Kind::Array)
        return valueFor(type.members.front(), name);
    Setting setting{.key = name};
    if (type.kind == TypeLayout::Kind::Struct) {
        setting.kind = Setting::Kind::Table;
        for (const TypeLayout& member : type.members)
            setting.items.push_back(valueFor(member, member.fieldName));
    } else {
        setting.text = isInteger(type.scalar) ? integerFor(name) : floatFor(name);
        if (setting.text.empty() || (setting.text == binCount && itemSize(type.scalar) == 1))
            setting.text = "1";
    }
    return setting;
}

bool allFloats(const TypeLayout& type)
{
    if (type.kind == TypeLayout::Kind::Number)
        return type.scalar == DType::Float32;
    return !type.members.empty() && std::ranges::all_of(type.members, allFloats);
}

/// The 2 of a[2 * i + 1], where i comes from this function.
std::size_t strideOf(const KernelText::Use& use, const KernelText& text, std::string_view id)
{
    constexpr std::size_t widest = 16;
    std::size_t stride = 1;
    for (const KernelText::Index& index : use.indices) {
        const KernelText::Tokens& tokens = index.expanded;
        if (std::ranges::count(tokens, id) == 0)
            continue;
        for (std::size_t i = 1; i + 1 < tokens.size(); ++i)
            for (const std::size_t factor :
                 {text.numberOf(tokens[i - 1]), text.numberOf(tokens[i + 1])})
                if (tokens[i] == "*" && factor <= widest)
                    stride = std::max(stride, factor);
    }
    return stride;
}

bool namesBorder(const KernelText::Index& index)
{
    return std::ranges::any_of(index.expanded, [](const std::string& token) {
        return hasWord(token, {"radius", "halo", "border", "half"});
    });
}

/// The y[i] += a * x[i] that changes values, where other additions build up a sum.
bool isUpdate(const KernelText::Use& use, const KernelText& text)
{
    return !text.has({"for"}) && use.indices.size() == 1 && use.indices[0].expanded.size() == 4 &&
           use.indices[0].expanded[0] == "get_global_id";
}

} // namespace

LengthRole roleOf(const KernelArgument& argument)
{
    const std::string& name = argument.name;
    if (argument.kind != Kind::Value || argument.type.kind != TypeLayout::Kind::Number ||
        argument.type.lanes != 1 || !isInteger(argument.type.scalar) ||
        itemSize(argument.type.scalar) < 2 || !integerFor(name).empty())
        return Role::None;
    if (hasWord(name, {"width", "w", "cols", "columns", "ncols", "nx", "sizex", "dimx", "stride",
                       "pitch", "lda", "ldb", "ldc"}))
        return Role::Width;
    if (hasWord(name, {"height", "h", "rows", "nrows", "ny", "sizey", "dimy", "m"}))
        return Role::Height;
    if (hasWord(name, {"depth", "nz", "sizez", "dimz", "slices"}))
        return Role::Depth;
    if (name == "K" || hasWord(name, {"n", "size", "count", "len", "length", "num", "nb", "dim",
                                      "elements", "numel", "total", "order"}))
        return Role::Count;
    return Role::None;
}

Setting guessValue(const KernelArgument& argument)
{
    if (argument.kind == Kind::Sampler)
        return parseSetting(argument.name, R"({ filter = "nearest", address = "clamp_to_edge" })");
    return valueFor(argument.type, argument.name);
}

Setting guessLocalMemory(const KernelArgument& argument, std::size_t dimensions,
                         const KernelText& text)
{
    std::string count = dimensions == 0 ? "1024" : "local0";
    for (std::size_t axis = 1; axis < dimensions; ++axis)
        count += fmt::format(" * local{}", axis);

    const KernelText::Use use = text.useOf(argument.name);
    const bool isTable = use.accumulated && std::ranges::any_of(use.indices, [](const auto& index) {
                             return std::ranges::count(index.expanded, "get_local_id") == 0;
                         });
    // A tile that is handed on, or that has a border, is given twice the room each way.
    const bool hasBorder = use.handedOn || std::ranges::any_of(use.indices, namesBorder);
    const std::size_t factor = std::max(strideOf(use, text, "get_local_id"),
                                        std::size_t{1} << (hasBorder ? dimensions : 0));
    if (dimensions != 0 && isTable)
        count = fmt::format("max({}, {})", count, binCount);
    else if (dimensions != 0 && factor > 1)
        count = fmt::format("{} * {}", factor, count);
    return {argument.name, Setting::Kind::Table, {}, {{.key = "local", .text = count}}};
}

ArrayDef guessArray(const KernelArgument& argument, std::vector<std::string> shape,
                    const KernelText& text)
{
    const TypeLayout& type = argument.type;
    const KernelText::Use use = text.useOf(argument.name);
    ArrayDef array{.name = argument.name, .dtype = type.scalar, .init = "random"};
    if (argument.kind == Kind::Image) {
        const std::string call =
            text.firstCall(argument.readable ? "read_image" : "write_image", argument.name);
        array.dtype = call.ends_with("ui")  ? DType::UInt8
                      : call.ends_with("i") ? DType::Int32
                                            : DType::Float32;
        shape.emplace_back("4");
    } else if (type.kind != TypeLayout::Kind::Number) {
        // Random bytes could be wild indices, so a struct that holds any integer starts as zeros.
        array.dtype = allFloats(type) ? DType::Float32 : DType::UInt8;
        if (!allFloats(type))
            markGuess(array.comments, "dtype");
        array.init = allFloats(type) ? "random" : "zeros";
        shape.push_back(std::to_string(type.size == 0 ? 16 : type.size / itemSize(*array.dtype)));
    } else if (type.lanes > 1) {
        shape.push_back(std::to_string(type.size / itemSize(type.scalar)));
    } else if (const std::size_t stride = strideOf(use, text, "get_global_id"); stride > 1) {
        shape.push_back(std::to_string(stride));
    }
    array.shape = std::move(shape);
    if (!argument.readable || (argument.writable && use.assigned && !use.read && !use.accumulated))
        array.init.clear();
    else if (argument.writable && use.accumulated && !use.read && !isUpdate(use, text))
        array.init = "zeros";
    return array;
}

} // namespace kernelpad
