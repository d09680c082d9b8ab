// The part of the Workspace that makes an array's values from a file, a list or an `init`. Each has
// a recipe, by which the values of an earlier run are found and used again.

#include <kernelpad/expr/generate.h>
#include <kernelpad/io/read.h>
#include <kernelpad/model/basics/bytes.h>
#include <kernelpad/model/system/system.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/notebook/values/file_fit.h>
#include <kernelpad/notebook/values/literal.h>
#include <kernelpad/notebook/values/workspace.h>

#include <fmt/format.h>

namespace kernelpad {

Input Workspace::reuse(const std::string& recipe, const std::string& activity,
                       const std::function<Input()>& make) const
{
    if (const auto found = used_.find(recipe); found != used_.end())
        return found->second;
    const auto known = std::ranges::find(storage_.known, recipe, &Input::recipe);
    if (known != storage_.known.end())
        return used_[recipe] = *known;

    if (storage_.announce)
        storage_.announce(activity);
    Input made = make();
    made.recipe = recipe;
    if (storage_.announce && made.array.bytes().size() >= largeArrayBytes)
        storage_.announce("Summarising");
    made.summary = summarize(made.array);
    if (storage_.keep)
        made.array = storage_.keep(made.array);
    return used_[recipe] = made;
}

Input Workspace::readFile(const ArrayDef& array) const
{
    const std::filesystem::path path = folder_ / array.file;
    // All of the array's keys bear on what is read, but for those that are applied afterwards.
    ArrayDef reading = array;
    reading.name = reading.file = {};
    reading.shape = {};
    reading.reshape = {};
    reading.pad = 0;
    reading.comments = {};
    const std::string recipe = fmt::format("file {}|{}|{}", path.string(), stampOf(path),
                                           formatNotebook({.arrays = {reading}}));
    Input input = reuse(recipe, "Reading " + path.filename().string(), [&] {
        io::LoadedArray loaded = io::readArray(path, readOptionsOf(array));
        return Input{.array = std::move(loaded.array),
                     .description = std::move(loaded.description),
                     .warnings = std::move(loaded.warnings),
                     .columnNames = std::move(loaded.columnNames),
                     .origin = loaded.origin,
                     .clips = loaded.clips,
                     .drops = loaded.drops,
                     .fields = std::move(loaded.fields)};
    });
    requireFittingValues(array, input);
    return input;
}

Input Workspace::readValues(const ArrayDef& array) const
{
    const Array values = literalArray(*array.values, array.dtype.value_or(DType::Float32), *this);
    const std::string recipe = fmt::format(
        "values {} {}", formatArrayType(values.dtype(), values.shape()), quickHash(values.bytes()));
    return reuse(recipe, "Filling " + array.name, [&] { return Input{.array = values}; });
}

Input Workspace::generate(const ArrayDef& array) const
{
    const ArrayType target = unpaddedLayout(array);
    const std::uint64_t seed = seedOf(array);
    std::string recipe = fmt::format("init {} {} {}", target.text(), seed, array.init);
    expr::Names uses = expr::initNames(array.init);
    uses.plain.merge(uses.before);
    for (const std::string& name : uses.plain) {
        if (expr::isElementIndex(name))
            continue;
        if (const std::optional<expr::Value> value = number(name))
            recipe += fmt::format("|{}={}", name, expr::formatValue(*value));
        else if (const ArrayDef* other = findNamed(arrays_, name); other && !other->isOutput())
            recipe += fmt::format("|{}={}", name, quickHash(input(*other).recipe));
        uses.facts.insert(name);
    }
    for (const std::string& name : uses.facts)
        recipe += "|" + formatShape(shape(name).value_or(Shape()));

    return reuse(recipe, "Generating " + array.name, [&] {
        return Input{.array = expr::generate(array.init, target.dtype, target.shape, seed, *this,
                                             storage_.make)};
    });
}

} // namespace kernelpad
