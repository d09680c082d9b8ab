#include <kernelpad/model/basics/units.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/values/file_fit.h>
#include <kernelpad/notebook/values/workspace.h>

#include <fmt/format.h>

#include <set>

namespace kernelpad {
namespace {

Fix conversion(const ArrayDef& array, const std::string& word, std::string label)
{
    Fix fix{std::move(label), array};
    fix.array->convert.push_back(word);
    return fix;
}

std::string howToConvert(const ArrayDef& array, std::string_view word)
{
    return fmt::format(R"(convert = "{1}" (--convert {0}={1}))", array.name, word);
}

/// The sizes of the blocks of neighbouring elements that the axes make: 4, 12 and 24 for (2, 3, 4).
std::set<std::size_t> blocksOf(const Shape& shape)
{
    std::set<std::size_t> blocks{1};
    for (auto axis = shape.begin(); axis != shape.end(); ++axis)
        blocks.insert(elementCount({axis, shape.end()}));
    return blocks;
}

/// Whether a step asks how many values or axes the file has, and so can cope with any.
bool followsTheFile(const ArrayDef& array, Notebook notebook)
{
    bool follows = false;
    const auto look = [&](const std::string& text) {
        for (const std::size_t at : findMentions(text, array.name))
            for (const char* fact : {".size", ".ndim", ".shape2", ".shape[2]"})
                follows |= std::string_view(text).substr(at + array.name.size()).starts_with(fact);
    };
    for (const StepPath& path : allSteps(notebook))
        visitTexts(*findStep(notebook, path), look);
    for (const Definition& param : notebook.params)
        look(param.value);
    return follows;
}

[[noreturn]] void refuseChannels(const ArrayDef& array, std::size_t has, std::size_t wanted)
{
    constexpr std::array names{"", "grey", "grey and alpha", "RGB", "RGBA"};
    constexpr std::array words{"", "grey", "", "rgb", "rgba"};
    const auto describe = [&](std::size_t channels) {
        return formatCount(channels, "channel") +
               (channels < names.size() ? fmt::format(" ({})", names.at(channels)) : "");
    };
    Problem problem{ErrorKind::Argument,
                    fmt::format("The picture in '{}' has {}, but the kernel is set up for {}.",
                                array.name, describe(has), describe(wanted))};
    if (has <= 4 && wanted <= 4 && wanted != 2) {
        problem.message +=
            fmt::format(" To convert it, set {}.", howToConvert(array, words.at(wanted)));
        problem.fixes.push_back(
            conversion(array, words.at(wanted),
                       fmt::format("Convert {} to {}", array.name, names.at(wanted))));
    }
    throw ProblemError(problem);
}

} // namespace

io::ReadOptions readOptionsOf(const ArrayDef& array)
{
    return {.key = array.key,
            .offset = array.offset,
            .delimiter = array.delimiter,
            .decimal = array.decimal,
            .dtype = array.dtype,
            .header = array.header,
            .convert = array.convert};
}

std::vector<io::InputSource> inputSources(const Notebook& notebook,
                                          const std::filesystem::path& folder)
{
    std::vector<io::InputSource> sources;
    for (const ArrayDef& array : notebook.arrays)
        if (!array.file.empty())
            sources.push_back({array.name, folder / array.file, readOptionsOf(array)});
    return sources;
}

void requireFittingValues(const ArrayDef& array, const Input& stored)
{
    if (!stored.clips && !(stored.drops && array.keepsFileShape()))
        return;
    std::vector<std::string> losses = stored.warnings;
    std::erase_if(losses, [](const std::string& text) { return !text.starts_with("Converting"); });
    const std::string_view dtype = dtypeName(stored.array.dtype());
    Fix own{"Keep the file's dtype", array};
    own.array->dtype.reset();
    throw ProblemError(
        {ErrorKind::Input,
         fmt::format(
             "The file's values don't fit {}. {} To stretch them over its range, set {}; to "
             "accept the loss, set {}.",
             dtype, fmt::join(losses, " "), howToConvert(array, "scale"),
             howToConvert(array, "clip")),
         {},
         {conversion(array, "scale", fmt::format("Scale to {}", dtype)),
          conversion(array, "clip", fmt::format("Clip to {}", dtype)), own}});
}

void requireHarmlessReshape(const ArrayDef& array, const Input& stored, const Shape& shape)
{
    const Shape& own = stored.array.shape();
    if (array.reshape == true || elementCount(shape) == 0)
        return;
    const std::set<std::size_t> had = blocksOf(own);
    const std::set<std::size_t> has = blocksOf(shape);
    const bool hasColumns = stored.origin == io::Origin::Table && own.size() == 2 && own[0] > 1;
    const bool hasChannels = stored.origin == io::Origin::Picture && own.size() == 3;
    const bool interleaves = (hasColumns || hasChannels) && !has.contains(own.back());
    if (!interleaves && (std::ranges::includes(had, has) || std::ranges::includes(has, had)))
        return;
    Problem problem{
        ErrorKind::Input,
        fmt::format(
            "The values have the shape {}, and giving them the shape {} would {}. {}If that "
            "is meant, set reshape = true.",
            formatShape(own), formatShape(shape),
            !interleaves || shape.size() == own.size() ? "cut their rows apart"
            : hasColumns                               ? "interleave the table's columns"
                                                       : "interleave the picture's channels",
            hasColumns && shape.size() == 1 ? "Choose one column with 'key'. " : ""),
        {},
        {{"Keep the values' own shape", array}, {"Reshape all the same", array}}};
    problem.fixes[0].array->shape.reset();
    problem.fixes[1].array->reshape = true;
    throw ProblemError(problem);
}

void requireExpectedLayout(const ArrayDef& array, const Workspace& workspace)
{
    if (array.file.empty() || !array.shape || !array.keepsFileShape())
        return;
    // The leading axes are parameters, which follow the file. The rest belong to one element.
    const std::vector<std::string>& declared = *array.shape;
    const auto isParam = [&](const std::string& entry) {
        return findNamed(workspace.notebook().params, entry) != nullptr;
    };
    const auto rest = std::find_if(declared.rbegin(), declared.rend(), isParam).base();
    const auto leading = static_cast<std::size_t>(rest - declared.begin());
    std::size_t wanted = 1;
    for (const std::size_t length : workspace.shapeFrom({rest, declared.end()}))
        wanted *= length;
    const Shape& shape = workspace.layout(array).shape;
    if (leading == 0 || (leading == 1 && wanted == 1) || shape.size() < leading || wanted == 0)
        return;

    const bool isPicture = workspace.input(array).origin == io::Origin::Picture;
    const std::size_t has =
        isPicture && leading == 1
            ? (shape.size() == 3 ? shape[2] : 1)
            : elementCount({shape.begin() + static_cast<std::ptrdiff_t>(leading), shape.end()});
    // In a flat list of vectors, a row may hold any number of them.
    const bool isFlat =
        leading == 1 && !isPicture &&
        (shape.size() == 1 || shape.back() % wanted == 0 || blocksOf(shape).contains(wanted));
    if (has == wanted || isFlat || (wanted == 1 && followsTheFile(array, workspace.notebook())))
        return;
    if (isPicture && leading <= 2)
        refuseChannels(array, has, wanted);
    throw ProblemError(
        {ErrorKind::Argument,
         fmt::format(
             "The file of '{}' has the shape {}, with {} for each element, but the kernel is "
             "set up for the shape [{}], with {}. Load a file of that form, or change the "
             "array's shape.",
             array.name, formatShape(shape), formatCount(has, "value"), fmt::join(declared, ", "),
             formatCount(wanted))});
}

} // namespace kernelpad
