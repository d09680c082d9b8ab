#include <kernelpad/expr/evaluate.h>
#include <kernelpad/model/arrays/convert.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/binding/bind_operation.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/values/file_fit.h>
#include <kernelpad/notebook/values/step_scope.h>
#include <kernelpad/notebook/values/workspace.h>

#include <fmt/format.h>

namespace kernelpad {
namespace {

constexpr std::size_t maxDefinitionChain = 200;

constexpr std::pair<const char*, std::uint64_t DeviceInfo::*> deviceFacts[] = {
    {"device.compute_units", &DeviceInfo::computeUnits},
    {"device.max_work_group_size", &DeviceInfo::maxWorkGroupSize},
    {"device.local_mem_size", &DeviceInfo::localMemSize},
    {"device.global_mem_size", &DeviceInfo::globalMemSize}};

} // namespace

Workspace::Workspace(const Notebook& notebook, std::filesystem::path folder,
                     const DeviceInfo& device, Storage storage)
    : notebook_(notebook), arrays_(notebook.arrays), folder_(std::move(folder)), device_(device),
      storage_(std::move(storage))
{
    const std::vector<std::string> all = arrayNames(notebook);
    for (std::size_t i = arrays_.size(); i < all.size(); ++i)
        arrays_.push_back({.name = all[i]});
    for (ArrayDef& array : arrays_)
        if (startsAsZeros(notebook, array.name))
            array.init = "zeros";
}

template <typename T, typename Make>
const T& Workspace::once(Memo<T>& memo, const std::string& name, const Place& place,
                         Make make) const
{
    auto found = memo.find(name);
    if (found == memo.end()) {
        const std::pair<const void*, std::string> job(&memo, name);
        if (auto first = std::ranges::find(underWay_, job); first != underWay_.end()) {
            std::vector<std::string> chain;
            for (; first != underWay_.end(); ++first)
                if (chain.empty() || chain.back() != first->second)
                    chain.push_back(first->second);
            throw inputError(
                "These definitions form a cycle: {} → {}. Give one of them a value that "
                "doesn't depend on the others.",
                fmt::join(chain, " → "), name);
        }
        if (underWay_.size() >= maxDefinitionChain)
            throw inputError(
                "More than {} definitions wait on one another. Put each after those that it uses.",
                maxDefinitionChain);
        underWay_.push_back(job);
        try {
            found = memo.emplace(name, make()).first;
        } catch (const Error& error) {
            found = memo.emplace(name, problemFrom(error, place)).first;
        } catch (const NeedsRun&) {
            underWay_.pop_back();
            throw;
        }
        underWay_.pop_back();
    }
    if (const Problem* problem = std::get_if<Problem>(&found->second))
        throw ProblemError(*problem);
    return std::get<T>(found->second);
}

std::optional<expr::Value> Workspace::number(const std::string& name) const
{
    if (const Definition* param = findNamed(notebook_.params, name)) {
        const auto index = static_cast<std::size_t>(param - notebook_.params.data());
        return once(params_, name, {Place::Section::Params, {index}},
                    [&] { return paramValue(*param); });
    }
    for (const auto& [factName, fact] : deviceFacts)
        if (name == factName)
            return static_cast<std::int64_t>(device_.*fact);
    if (const Definition* define = defineNamed(notebook_, name))
        return once(defines_, name, {Place::Section::Program, {}, "defines"},
                    [&] { return evaluate(define->value, *this); });
    return std::nullopt;
}

std::optional<Shape> Workspace::shape(const std::string& name) const
{
    const ArrayDef* array = findNamed(arrays_, name);
    return array ? std::optional(layout(*array).shape) : std::nullopt;
}

Array Workspace::array(const std::string& name, bool /*before*/) const
{
    if (definition(name).isOutput())
        throw inputError("'{}' is an output, so it has no values before the steps. Give it initial "
                         "values, or use it in a check without '.before'.",
                         name);
    return input(definition(name)).array;
}

std::vector<std::string> Workspace::names() const
{
    std::vector<std::string> all = namesOf(notebook_.params);
    for (const ArrayDef& array : arrays_)
        all.push_back(array.name);
    for (const Definition& define : notebook_.program.defines)
        if (defineNamed(notebook_, define.name))
            all.push_back(define.name);
    for (const auto& fact : deviceFacts)
        all.emplace_back(fact.first);
    return all;
}

Place Workspace::placeOf(const ArrayDef& array, std::string field) const
{
    const auto index = static_cast<std::size_t>(&definition(array.name) - arrays_.data());
    if (index < notebook_.arrays.size())
        return {Place::Section::Arrays, {index}, std::move(field)};
    const StepPath path = *shaperOf(notebook_, array.name);
    return stepPlace(
        path, "args." + resultNamed(notebook_, *findStep(notebook_, path), array.name)->name);
}

const ArrayDef& Workspace::definition(const std::string& array) const
{
    if (const ArrayDef* found = findNamed(arrays_, array))
        return *found;
    const std::vector<std::string> known = namesOf(arrays_);
    throw inputError("There is no array '{}'.{} The notebook has {}.", array,
                     didYouMean(array, known), known.empty() ? "none" : joinWords(known));
}

const expr::Expression& Workspace::parse(const std::string& text) const
{
    const auto found = parsed_.find(text);
    if (found != parsed_.end())
        return found->second;
    return parsed_.emplace(text, expr::Expression::parse(text)).first->second;
}

expr::Value Workspace::evaluate(const std::string& text, const expr::Scope& scope) const
{
    return expr::evaluate(parse(text), scope);
}

Shape Workspace::shapeFrom(const std::vector<std::string>& entries) const
{
    Shape shape;
    for (const std::string& entry : entries)
        shape.push_back(expr::toSize(evaluate(entry, *this), "A length"));
    return shape;
}

std::string Workspace::fileBehind(const std::string& param) const
{
    const auto found = fileBehind_.find(param);
    return found == fileBehind_.end() ? std::string() : found->second;
}

std::vector<Input> Workspace::inputs() const
{
    return listOf(used_, [](const auto& entry) { return entry.second; });
}

void Workspace::checkName(const std::string& name) const
{
    if (!isIdentifier(name))
        throw inputError(
            "'{}' can't be a name. Use letters, digits and underscores, and don't start "
            "with a digit.",
            name);
    if (findNamed(notebook_.params, name) && findNamed(arrays_, name))
        throw inputError("'{}' is the name of both a parameter and an array.", name);
}

expr::Value Workspace::paramValue(const Definition& param) const
{
    checkName(param.name);
    std::optional<std::size_t> length;
    for (const ArrayDef& array : arrays_) {
        if (array.file.empty() || !array.shape || std::ranges::count(*array.shape, param.name) == 0)
            continue;
        const Lengths& lengths = lengthsFromFile(array);
        const auto found = lengths.find(param.name);
        if (found == lengths.end())
            continue;
        if (length && *length != found->second)
            throw inputError(
                "The files disagree: that of '{}' makes {} = {}, and that of '{}' makes it {}.",
                fileBehind(param.name), param.name, formatCount(*length), array.name,
                formatCount(found->second));
        if (length)
            requireSameShapes(definition(fileBehind(param.name)), array);
        length = found->second;
        fileBehind_.emplace(param.name, array.name);
    }
    return length ? static_cast<std::int64_t>(*length) : evaluate(param.value, *this);
}

/// Two arrays with one flat length are taken element by element, which pairs the wrong elements of
/// matrices whose shapes differ.
void Workspace::requireSameShapes(const ArrayDef& first, const ArrayDef& second) const
{
    std::array shapes{stored(first).array.shape(), stored(second).array.shape()};
    for (Shape& shape : shapes)
        std::erase(shape, 1);
    if (*first.shape == *second.shape && shapes[0] != shapes[1] &&
        shapes[0].size() > first.shape->size() && shapes[1].size() > first.shape->size() &&
        first.reshape != true && second.reshape != true)
        throw inputError(
            "The files disagree: that of '{}' has the shape {}, and that of '{}' has {}. "
            "To take them as flat lists all the same, set reshape = true on one.",
            first.name, formatShape(stored(first).array.shape()), second.name,
            formatShape(stored(second).array.shape()));
}

const Workspace::Lengths& Workspace::lengthsFromFile(const ArrayDef& array) const
{
    return once(lengths_, array.name, placeOf(array, "shape"), [&] {
        const Array& loaded = stored(array).array;
        const std::vector<std::string>& entries = *array.shape;
        std::vector<std::size_t> bare;
        for (std::size_t axis = 0; axis < entries.size(); ++axis)
            if (findNamed(notebook_.params, entries[axis]))
                bare.push_back(axis);

        Lengths lengths;
        const bool sameRank = entries.size() == loaded.shape().size();
        const std::string& first = entries[bare.front()];
        const auto usesFirst = [&](const std::string& entry) {
            return parse(entry).names().plain.contains(first);
        };
        // One unknown length follows from the size, as -1 does in NumPy's reshape.
        std::size_t row = 0;
        const bool isOnlyUnknown =
            bare.size() == 1 && std::ranges::count_if(entries, usesFirst) == 1;
        if (isOnlyUnknown) {
            std::vector<std::string> others = entries;
            std::erase(others, first);
            row = elementCount(shapeFrom(others));
        }
        // A file that keeps its shape has its own rows, unless each holds several declared ones.
        const bool hasOwnRows = array.keepsFileShape() && sameRank &&
                                (bare.front() > 0 || row == 0 || loaded.shape().back() % row != 0);
        if (isOnlyUnknown && !hasOwnRows) {
            if (row == 0 || loaded.size() % row != 0)
                throw inputError("The file holds {}, which don't make whole rows of {}.",
                                 formatCount(loaded.size(), "element"), formatCount(row));
            lengths[first] = loaded.size() / row;
        } else if (sameRank || (array.keepsFileShape() && bare.back() < loaded.shape().size())) {
            for (const std::size_t axis : bare)
                if (lengths.emplace(entries[axis], loaded.shape()[axis]).first->second !=
                    loaded.shape()[axis])
                    throw inputError(
                        "The file's shape is {}, so its axes can't both have the length '{}'.",
                        formatShape(loaded.shape()), entries[axis]);
        }
        return lengths;
    });
}

Shape Workspace::declaredShape(const ArrayDef& array) const
{
    if (!array.shape)
        throw inputError(R"(The array needs a shape, such as [1000] or ["rows", "columns"].)");
    if (array.shape->size() > maxRank)
        throw inputError("An array has at most {} axes.", maxRank);
    return shapeFrom(*array.shape);
}

ArrayType Workspace::unpaddedLayout(const ArrayDef& array) const
{
    if (const std::optional<StepPath> path = shaperOf(notebook_, array.name))
        return resultType(*path, array, *this);
    if (array.file.empty() && !array.values)
        return {array.dtype.value_or(DType::Float32), declaredShape(array)};
    const Array& given = stored(array).array;
    // Lengths that the file can't give must at least agree with its size.
    const auto isParam = [&](const std::string& entry) {
        return findNamed(notebook_.params, entry);
    };
    if (!array.shape || (array.keepsFileShape() && (std::ranges::none_of(*array.shape, isParam) ||
                                                    !lengthsFromFile(array).empty())))
        return {given.dtype(), given.shape()};
    const Shape shape = given.reshaped(declaredShape(array)).shape();
    requireHarmlessReshape(array, stored(array), shape);
    return {given.dtype(), shape};
}

const ArrayType& Workspace::layout(const ArrayDef& array) const
{
    // Each launch asks, and finding the place of an operation's result takes a search.
    if (const auto known = layouts_.find(array.name); known != layouts_.end())
        if (const auto* type = std::get_if<ArrayType>(&known->second))
            return *type;
    return once(layouts_, array.name, placeOf(array, "shape"), [&] {
        atPlace(placeOf(array), [&] {
            checkName(array.name);
            if (int{!array.init.empty()} + int{array.values.has_value()} +
                    int{!array.file.empty()} + int{!array.python.empty()} >
                1)
                throw inputError(
                    "An array takes its values from one of 'init', 'values', 'file' and 'python'.");
        });
        ArrayType result = unpaddedLayout(array);
        if (const auto length = static_cast<std::size_t>(array.pad); length != 0) {
            if (result.shape.empty() || result.shape.back() > length)
                throw ProblemError({ErrorKind::Input,
                                    fmt::format("The last axis of {} can't be padded to {}.",
                                                formatShape(result.shape), length),
                                    placeOf(array, "pad")});
            result.shape.back() = length;
        }
        result.bytes(); // refuses a size that overflows
        return result;
    });
}

const Input& Workspace::input(const ArrayDef& array) const
{
    return once(inputs_, array.name, placeOf(array, array.python.empty() ? "init" : "python"), [&] {
        const Shape& shape = layout(array).shape;
        Input plain = !array.python.empty() ? callFor(array)
                      : array.init.empty()  ? stored(array)
                                            : generate(array);
        plain.array = plain.array.reshaped(unpaddedLayout(array).shape);
        if (plain.array.shape() == shape)
            return plain;
        const std::string recipe = fmt::format(
            "{} {} as {}", plain.recipe, formatShape(plain.array.shape()), formatShape(shape));
        return reuse(recipe, "Padding " + array.name, [&] {
            plain.array = padLastAxis(plain.array, shape.back());
            return plain;
        });
    });
}

const Input& Workspace::stored(const ArrayDef& array) const
{
    return once(stored_, array.name, placeOf(array, array.values ? "values" : "file"),
                [&] { return array.values ? readValues(array) : readFile(array); });
}

} // namespace kernelpad
