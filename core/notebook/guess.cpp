#include <kernelpad/model/text.h>
#include <kernelpad/notebook/bind_argument.h>
#include <kernelpad/notebook/file.h>
#include <kernelpad/notebook/guess.h>
#include <kernelpad/notebook/kernel_text.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

using Words = std::initializer_list<std::string_view>;
using Kind = KernelArgument::Kind;

constexpr std::string_view guessMark = "# guess";

void markGuess(Comments& comments, const std::string& key)
{
    comments[key].beside = guessMark;
}

/// Whether one of the name's words (image_width, numRows) is in the list.
bool hasWord(std::string_view name, Words words)
{
    std::string spaced = "_";
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (i > 0 && name[i] >= 'A' && name[i] <= 'Z' && name[i - 1] >= 'a')
            spaced += '_';
        spaced += name[i];
    }
    spaced = toLower(spaced) + '_';
    return std::ranges::any_of(words, [&](std::string_view word) {
        return spaced.find(fmt::format("_{}_", word)) != std::string::npos;
    });
}

enum class Role { Other, Count, Width, Height, Depth };

Role roleOf(const KernelArgument& argument)
{
    const std::string& name = argument.name;
    if (argument.kind != Kind::Value || argument.type.kind != TypeLayout::Kind::Number ||
        argument.type.lanes != 1 || !isInteger(argument.type.scalar) ||
        itemSize(argument.type.scalar) < 2 ||
        hasWord(name, {"iter", "iters", "iterations", "steps", "filter", "kernel", "mask", "window",
                       "block", "tile", "offset"}))
        return Role::Other;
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
    return Role::Other;
}

Setting guessValue(const TypeLayout& type, const std::string& name)
{
    if (type.kind == TypeLayout::Kind::Array)
        return guessValue(type.members.front(), name);
    Setting setting{.key = name};
    if (type.kind == TypeLayout::Kind::Struct) {
        setting.kind = Setting::Kind::Table;
        for (const TypeLayout& member : type.members)
            setting.items.push_back(guessValue(member, member.fieldName));
    } else if (hasWord(name,
                       {"offset", "start", "first", "begin", "min", "index", "idx", "beta"})) {
        setting.text = isInteger(type.scalar) ? "0" : "0.0";
    } else if (isInteger(type.scalar)) {
        setting.text = hasWord(name, {"iter", "iters", "iterations", "steps"}) ? "100"
                       : hasWord(name, {"filter", "kernel", "mask", "window"}) ? "3"
                                                                               : "1";
    } else {
        setting.text = hasWord(name, {"dt", "eps", "epsilon", "softening"}) ? "0.01"
                       : hasWord(name, {"threshold"})                       ? "0.5"
                       : hasWord(name, {"a", "alpha", "factor", "scale"})   ? "2.0"
                                                                            : "1.0";
    }
    return setting;
}

bool allFloats(const TypeLayout& type)
{
    if (type.kind == TypeLayout::Kind::Number)
        return type.scalar == DType::Float32;
    return !type.members.empty() && std::ranges::all_of(type.members, allFloats);
}

/// An array of this shape in elements of the argument's type.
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
        array.init = allFloats(type) ? "random" : "zeros";
        shape.push_back(std::to_string(type.size == 0 ? 16 : type.size / itemSize(*array.dtype)));
    } else if (type.lanes > 1) {
        shape.push_back(std::to_string(type.size / itemSize(type.scalar)));
    } else if (use.stride > 1) {
        shape.push_back(std::to_string(use.stride));
    }
    array.shape = std::move(shape);
    if (!argument.readable || (argument.writable && use.assigned && !use.read && !use.accumulated))
        array.init.clear();
    else if (argument.writable && use.accumulated && !use.read)
        array.init = "zeros";
    markGuess(array.comments, "");
    return array;
}

/// For an argument that takes no array.
Setting guessSetting(const KernelArgument& argument, const Step& step)
{
    if (argument.kind == Kind::Sampler)
        return parseSetting(argument.name, R"({ filter = "nearest", address = "clamp_to_edge" })");
    if (argument.kind == Kind::Value)
        return guessValue(argument.type, argument.name);
    std::string count = step.local.empty() ? "256" : "local0";
    for (std::size_t axis = 1; axis < step.local.size(); ++axis)
        count += fmt::format(" * local{}", axis);
    return {argument.name, Setting::Kind::Table, {}, {{.key = "local", .text = count}}};
}

/// Makes one step. Every length that it invents has the same value, so that a wrong guess of which
/// argument is which length still stays inside the arrays.
class StepGuesser {
public:
    StepGuesser(Notebook& notebook, const KernelSignature& kernel, std::string_view source,
                Shape global)
        : notebook_(notebook), kernel_(kernel), text_(source, kernel.name),
          global_(std::move(global))
    {
        dimensions_ = global_.empty() ? text_.dimensions() : global_.size();
        rank_ = dimensions_;
        for (std::size_t axis = 0; axis < kernel.requiredLocalSize.size(); ++axis)
            if (kernel.requiredLocalSize[axis] > 1 && global_.empty())
                rank_ = dimensions_ = std::max(dimensions_, axis + 1);
        for (const KernelArgument& argument : kernel.args)
            if (takesArray(argument))
                rank_ = std::max(rank_, rankOf(argument));
        if (hasRole(Role::Width) && hasRole(Role::Height))
            rank_ = std::max<std::size_t>(rank_, hasRole(Role::Depth) ? 3 : 2);
    }

    Step step()
    {
        Step step{.kernel = kernel_.name};
        for (std::size_t axis = 0; axis < dimensions_; ++axis)
            step.global.push_back(length(axis));
        if (isFlatGrid())
            step.global = {length(0) + " * " + length(1)};
        else if (dimensions_ == 1 && rank_ == 2 && global_.empty())
            step.global = {length(1)};
        markGuess(step.comments, "global");
        for (const std::size_t side : guessLocalSize())
            step.local.push_back(std::to_string(side));
        if (!step.local.empty())
            markGuess(step.comments, "local");

        // Lengths first: an array must not take a name that one of them needs.
        for (const KernelArgument& argument : kernel_.args)
            if (argument.kind == Kind::Value)
                bindValue(argument, step);
        for (const KernelArgument& argument : kernel_.args) {
            if (takesArray(argument))
                bindArray(argument, step);
            else if (argument.kind != Kind::Value)
                step.args.push_back(guessSetting(argument, step));
        }
        if (!step.args.empty())
            markGuess(step.comments, "args");
        return step;
    }

private:
    bool hasRole(Role role) const { return std::ranges::count(kernel_.args, role, roleOf) > 0; }

    /// One work-item for each element of a grid, in a range of one dimension.
    bool isFlatGrid() const
    {
        return dimensions_ == 1 && rank_ == 2 && global_.empty() &&
               std::ranges::any_of(kernel_.args, [&](const KernelArgument& argument) {
                   return roleOf(argument) != Role::Other && text_.dividesBy(argument.name);
               });
    }

    std::size_t rankOf(const KernelArgument& argument) const
    {
        if (argument.kind == Kind::Image)
            return static_cast<std::size_t>(argument.imageDimensions);
        const auto isLength = [&](const std::string& name) {
            const KernelArgument* other = findNamed(kernel_.args, name);
            return other && roleOf(*other) != Role::Other;
        };
        const bool hasRows = std::ranges::any_of(text_.useOf(argument.name).factors, isLength);
        return std::max<std::size_t>(dimensions_, hasRows ? 2 : 1);
    }

    std::string freeName(std::string name) const
    {
        while (findNamed(notebook_.params, name) || findNamed(notebook_.arrays, name))
            name += '_';
        return name;
    }

    void addParam(const std::string& name, const std::string& value)
    {
        notebook_.params.push_back({name, value});
        markGuess(notebook_.paramComments, name);
    }

    /// The parameter for a dimension of the NDRange, which is added if it is new.
    std::string length(std::size_t axis)
    {
        std::string name = rank_ == 1 ? "n" : std::array{"width", "height", "depth"}.at(axis);
        for (const KernelArgument* same = findNamed(kernel_.args, name);
             findNamed(notebook_.arrays, name) || (same && roleOf(*same) == Role::Other);
             same = findNamed(kernel_.args, name))
            name += '_';
        if (!findNamed(notebook_.params, name)) {
            std::size_t value = std::array<std::size_t, 3>{4096, 256, 64}.at(rank_ - 1);
            if (!global_.empty())
                value = global_[std::min(axis, global_.size() - 1)];
            else if (const Shape local = groupShape(); axis < local.size())
                value = roundUp(value, local[axis]);
            addParam(name, std::to_string(value));
        }
        return name;
    }

    /// Empty where the kernel doesn't care, or says itself.
    Shape guessLocalSize() const
    {
        const bool cares =
            text_.mentions("get_local_id") || text_.mentions("get_group_id") ||
            text_.mentions("barrier") ||
            std::ranges::count(kernel_.args, AddressSpace::Local, &KernelArgument::space) > 0;
        if (!cares || !kernel_.requiredLocalSize.empty())
            return {};
        Shape local = text_.localArrayShape();
        if (local.size() != dimensions_ || elementCount(local) > kernel_.maxWorkGroupSize)
            local.assign(dimensions_, std::array<std::size_t, 3>{64, 8, 4}.at(dimensions_ - 1));
        // A tile is often padded by one against bank conflicts.
        std::ranges::fill(local, *std::ranges::min_element(local));
        while (kernel_.maxWorkGroupSize != 0 && elementCount(local) > kernel_.maxWorkGroupSize)
            *std::ranges::max_element(local) /= 2;
        return local;
    }

    Shape groupShape() const
    {
        return kernel_.requiredLocalSize.empty() ? guessLocalSize() : kernel_.requiredLocalSize;
    }

    void bindValue(const KernelArgument& argument, Step& step)
    {
        if (findNamed(notebook_.params, argument.name))
            return;
        Setting setting = guessValue(argument.type, argument.name);
        if (const Role role = roleOf(argument); role != Role::Other) {
            const std::size_t axis = role == Role::Height ? 1 : role == Role::Depth ? 2 : 0;
            setting.text = length(std::min(axis, rank_ - 1));
        } else if (setting.kind == Setting::Kind::Text &&
                   !findNamed(notebook_.arrays, argument.name)) {
            return addParam(argument.name, setting.text);
        }
        if (setting.text != argument.name)
            step.args.push_back(setting);
    }

    void bindArray(const KernelArgument& argument, Step& step)
    {
        if (findNamed(notebook_.arrays, argument.name))
            return;
        std::vector<std::string> shape;
        const bool fillsGrid = isFlatGrid() && argument.kind != Kind::Image;
        for (std::size_t axis = fillsGrid ? 2 : rankOf(argument); axis-- > 0;)
            shape.push_back(length(axis));
        if (const Shape local = groupShape();
            text_.useOf(argument.name).perGroup && dimensions_ == 1 && !local.empty())
            shape = {fmt::format("divup({}, {})", step.global.front(), local.front())};
        if (argument.space == AddressSpace::Constant && shape.size() > 1)
            shape = {length(0)};

        ArrayDef array = guessArray(argument, shape, text_);
        array.name = freeName(argument.name);
        if (array.name != argument.name)
            step.args.push_back({.key = argument.name, .text = array.name});
        notebook_.arrays.push_back(std::move(array));
    }

    Notebook& notebook_;
    const KernelSignature& kernel_;
    KernelText text_;
    Shape global_;
    std::size_t dimensions_ = 1; ///< of the NDRange
    std::size_t rank_ = 1;       ///< of the array with the most axes
};

} // namespace

void addGuessedStep(Notebook& notebook, const KernelSignature& kernel, std::string_view source,
                    const Shape& global)
{
    Step step = StepGuesser(notebook, kernel, source, global).step();
    notebook.steps.push_back(std::move(step));
}

Fix guessBinding(const Notebook& notebook, const Step& step, const KernelArgument& argument)
{
    if (takesArray(argument)) {
        std::vector<std::string> shape(step.global.rbegin(), step.global.rend());
        // A global size may use names that only a step has.
        const bool stepOnly = std::ranges::any_of(shape, [](const std::string& entry) {
            return entry.find("local") != std::string::npos;
        });
        if ((stepOnly || shape.empty()) && !notebook.arrays.empty())
            shape = {notebook.arrays.front().name + ".size"};
        return {"Add array " + argument.name, guessArray(argument, shape, KernelText("", ""))};
    }
    Setting setting = guessSetting(argument, step);
    if (const Role role = roleOf(argument); role != Role::Other && !step.global.empty()) {
        const std::string& size =
            step.global[role == Role::Height && step.global.size() > 1 ? 1 : 0];
        // A length is there for a bounds test, so it is what the global size was rounded up from.
        constexpr std::string_view rounding = "roundup(";
        setting.text = size.starts_with(rounding) && size.ends_with(')')
                           ? size.substr(rounding.size(), size.rfind(',') - rounding.size())
                           : size;
    }
    Fix fix{
        setting.kind == Setting::Kind::Text ? "Use " + setting.text : "Fill in a guess", {}, step};
    putSetting(fix.step->args, setting);
    return fix;
}

bool isGuess(const Comments& comments, const std::string& key)
{
    const auto found = comments.find(key);
    return found != comments.end() && found->second.beside == guessMark;
}

void clearGuess(Comments& comments, const std::string& key)
{
    if (!isGuess(comments, key))
        return;
    comments[key].beside.clear();
    if (comments[key].above.empty())
        comments.erase(key);
}

} // namespace kernelpad
