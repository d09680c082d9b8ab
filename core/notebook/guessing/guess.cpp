#include <kernelpad/expr/expression.h>
#include <kernelpad/model/source/source_options.h>
#include <kernelpad/notebook/binding/bind_argument.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/notebook/guessing/guess_shapes.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/operations/operations.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kernelpad {
namespace {

using Kind = KernelArgument::Kind;

constexpr std::string_view guessMark = "# guess";

/// By the number of axes, less one.
constexpr std::array<std::size_t, 3> usualLength{4096, 256, 64};
constexpr std::array<std::size_t, 3> usualGroupSide{64, 8, 4};

/// The source, after the defines that the program gives the compiler: a tile's size is often one.
std::string withDefines(const Notebook& notebook, std::string_view source)
{
    std::string text;
    for (const Definition& define : notebook.program.defines) {
        const Definition* param = findNamed(notebook.params, define.value);
        text += fmt::format("#define {} {}\n", define.name, param ? param->value : define.value);
    }
    try {
        for (const Define& define : readOptions({.options = notebook.program.options}).defines)
            text += fmt::format("#define {} {}\n", define.name, define.value);
    } catch (const Error&) {
        // The options are being edited, and the build says what is wrong with them.
    }
    return text.append(source);
}

/// Makes one step. Every length that it invents has the same value, so that a wrong guess of which
/// argument is which length still stays inside the arrays.
class StepGuesser {
public:
    StepGuesser(Notebook& notebook, const KernelSignature& kernel, std::string_view source,
                Shape global)
        : notebook_(notebook), kernel_(kernel), text_(withDefines(notebook, source), kernel.name),
          global_(std::move(global)), shapes_(kernel, text_, global_.size()), local_(localSize())
    {
    }

    Step step() &&
    {
        launch_.kernel = kernel_.name;
        for (const std::string& length : shapes_.range())
            launch_.global.push_back(param(length));
        if (launch_.global.size() > shapes_.dimensions())
            launch_.global = {fmt::format("{}", fmt::join(launch_.global, " * "))};
        // Arrays before values, so that it is known which lengths their shapes use.
        for (const KernelArgument& argument : kernel_.args)
            if (takesArray(argument))
                bindArray(argument);
        for (const KernelArgument& argument : kernel_.args) {
            if (argument.space == AddressSpace::Local)
                step_.args.push_back(guessLocalMemory(argument, local_.size(), text_));
            else if (!takesArray(argument))
                bindValue(argument);
        }

        for (std::size_t axis = 0; axis < local_.size(); ++axis) {
            if (kernel_.requiredLocalSize.empty())
                launch_.local.push_back(std::to_string(local_[axis]));
            if (shapes_.testsBounds(axis))
                launch_.global[axis] =
                    fmt::format("roundup({}, local{})", launch_.global[axis], axis);
        }
        markGuess(step_.comments, "global");
        if (!launch_.local.empty())
            markGuess(step_.comments, "local");
        if (!step_.args.empty())
            markGuess(step_.comments, "args");
        step_.kind = launch_;
        return std::move(step_);
    }

private:
    /// Empty where the kernel doesn't care.
    Shape localSize() const
    {
        const std::size_t dimensions = shapes_.dimensions();
        Shape local = kernel_.requiredLocalSize;
        if (!local.empty()) {
            local.resize(dimensions);
            return local;
        }
        if (!text_.has({"get_local_id"}) && !text_.has({"get_group_id"}) &&
            !text_.has({"barrier"}) &&
            std::ranges::count(kernel_.args, AddressSpace::Local, &KernelArgument::space) == 0)
            return {};

        local = text_.localArrayShape();
        const std::size_t most =
            kernel_.maxWorkGroupSize == 0 ? SIZE_MAX : kernel_.maxWorkGroupSize;
        // An array of one element is a cell that the whole group shares, and no tile.
        const bool followsTile = local.size() == dimensions && elementCount(local) <= most &&
                                 std::ranges::min(local) > 1;
        // A tile is often padded by one against bank conflicts.
        const std::size_t side =
            followsTile ? std::ranges::min(local) : usualGroupSide.at(dimensions - 1);
        local.assign(dimensions, side);
        while (elementCount(local) > most)
            *std::ranges::max_element(local) /= 2;
        for (std::size_t axis = 0; axis < global_.size() && !followsTile; ++axis)
            while (global_[axis] % local[axis] != 0)
                local[axis] /= 2;
        return local;
    }

    std::size_t valueOf(const std::string& length) const
    {
        const ShapeGuesser::Lengths& range = shapes_.range();
        if (range.size() > global_.size() && !global_.empty())
            return static_cast<std::size_t>(std::ceil(
                std::pow(static_cast<double>(global_[0]), 1 / static_cast<double>(range.size()))));
        std::size_t given = 0;
        for (std::size_t axis = 0; axis < global_.size(); ++axis)
            given = range[axis] == length ? std::max(given, global_[axis]) : given;
        if (given != 0)
            return given;
        if (global_.size() == shapes_.rank())
            return std::ranges::max(global_);
        std::size_t value = usualLength.at(shapes_.rank() - 1);
        for (const std::size_t side : local_)
            value = roundUp(value, side);
        return value;
    }

    bool isArray(const std::string& name) const
    {
        return findNamed(notebook_.arrays, name) || shaperOf(notebook_, name);
    }

    /// `wish`, or a name like it that is not taken and that no other argument is bound by.
    std::string freeName(const std::string& wish, bool mayBeParam) const
    {
        std::string name = wish;
        while ((!mayBeParam && findNamed(notebook_.params, name)) || isArray(name) ||
               (name != wish && findNamed(kernel_.args, name)))
            name += '_';
        return name;
    }

    /// The parameter of about this name, which is added with this value if it is new.
    std::string param(const std::string& wish, const std::string& value)
    {
        std::string name = freeName(wish, true);
        if (!findNamed(notebook_.params, name)) {
            notebook_.params.push_back({name, value});
            markGuess(notebook_.paramComments, name);
        }
        return name;
    }

    std::string param(const std::string& length)
    {
        return param(length, std::to_string(valueOf(length)));
    }

    void bind(const KernelArgument& argument, const std::string& name)
    {
        if (name != argument.name)
            step_.args.push_back({.key = argument.name, .text = name});
    }

    void bindValue(const KernelArgument& argument)
    {
        Setting setting = guessValue(argument);
        if (setting.kind != Setting::Kind::Text)
            return step_.args.push_back(std::move(setting));
        if (const LengthRole role = roleOf(argument);
            role != LengthRole::None && !findNamed(notebook_.params, argument.name))
            setting.text = param(shapes_.sideFor(role));
        bind(argument, param(argument.name, setting.text));
    }

    void bindArray(const KernelArgument& argument)
    {
        if (isArray(argument.name))
            return;
        std::vector<std::string> shape;
        if (shapes_.isPerGroup(argument) && !local_.empty())
            shape = {fmt::format("divup({}, {})", launch_.global.front(), local_.front())};
        else
            for (const std::string& length : shapes_.shapeOf(argument))
                shape.push_back(param(length));
        if (shape.empty())
            shape = {"1"};

        ArrayDef array = guessArray(argument, shape, text_);
        array.name = freeName(argument.name, false);
        markGuess(array.comments, "");
        bind(argument, array.name);
        notebook_.arrays.push_back(std::move(array));
    }

    Notebook& notebook_;
    const KernelSignature& kernel_;
    KernelText text_;
    Shape global_;
    ShapeGuesser shapes_;
    Shape local_;
    KernelStep launch_;
    Step step_;
};

/// A length is there for a bounds test, so it is what the global size was rounded up from.
std::string beforeRounding(const std::string& size)
{
    constexpr std::string_view rounding = "roundup(";
    const std::size_t comma = size.rfind(',');
    const bool isRounded = size.starts_with(rounding) && comma != std::string::npos &&
                           size.find(')', comma) + 1 == size.size();
    return isRounded ? size.substr(rounding.size(), comma - rounding.size()) : size;
}

/// A shape that covers the step's range, in names that an array can use.
std::vector<std::string> shapeFor(const Notebook& notebook, const KernelStep& step,
                                  const KernelArgument& argument)
{
    std::vector<std::string> stepsOwn{"local0", "local1", "local2"};
    for (const StepPath& path : stepsOfKind<LoopStep>(notebook))
        stepsOwn.push_back(findStepAs<LoopStep>(notebook, path)->index);
    std::vector<std::string> shape;
    for (const std::string& entry : step.global)
        shape.insert(shape.begin(), beforeRounding(entry));
    const bool usable = !shape.empty() && std::ranges::none_of(stepsOwn, [&](const auto& name) {
        return std::ranges::any_of(
            shape, [&](const std::string& entry) { return !findMentions(entry, name).empty(); });
    });

    if (argument.kind == Kind::Image) {
        const auto axes = static_cast<std::size_t>(argument.imageDimensions);
        if (!usable || shape.size() != axes)
            shape.assign(axes, std::to_string(usualLength.at(axes - 1)));
    } else if (!usable) {
        const auto other =
            std::ranges::find_if_not(notebook.arrays, expr::isKeyword, &ArrayDef::name);
        shape = {other == notebook.arrays.end() ? std::to_string(usualLength[0])
                                                : other->name + ".size"};
    }
    return shape;
}

} // namespace

void addGuessedStep(Notebook& notebook, const KernelSignature& kernel, std::string_view source,
                    const Shape& global)
{
    Step step = StepGuesser(notebook, kernel, source, global).step();
    notebook.steps.push_back(std::move(step));
}

Fix guessBinding(const Notebook& notebook, const Step& step, const KernelArgument& argument)
{
    const KernelStep& launch = *step.as<KernelStep>();
    const KernelText noText("", "");
    if (takesArray(argument)) {
        Fix fix{"Add array " + argument.name,
                guessArray(argument, shapeFor(notebook, launch, argument), noText)};
        markGuess(fix.array->comments, "");
        return fix;
    }
    Setting setting = argument.space == AddressSpace::Local
                          ? guessLocalMemory(argument, launch.local.size(), noText)
                          : guessValue(argument);
    if (const LengthRole role = roleOf(argument);
        role != LengthRole::None && !launch.global.empty())
        setting.text = beforeRounding(
            launch.global[role == LengthRole::Height && launch.global.size() > 1 ? 1 : 0]);
    Fix fix{
        setting.kind == Setting::Kind::Text ? "Use " + setting.text : "Fill in a guess", {}, step};
    putSetting(fix.step->args, setting);
    return fix;
}

void markGuess(Comments& comments, const std::string& key)
{
    comments[key].beside = guessMark;
}

bool restsOnGuesses(const Step& step, const Notebook& notebook)
{
    const auto isGuessed = [&](const Definition& param) {
        return isGuess(notebook.paramComments, param.name);
    };
    return step.as<KernelStep>() &&
           (isGuess(step.comments, "global") || isGuess(step.comments, "args") ||
            std::ranges::any_of(notebook.params, isGuessed));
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
