// The part of the Workspace that calls the notebook's Python, and keeps what it returns.

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/system/system.h>
#include <kernelpad/notebook/values/step_scope.h>

namespace kernelpad {
namespace {

/// A step in a loop has results for each pass, and only so many are kept.
constexpr std::size_t mostKeptPasses = 200;
constexpr std::size_t mostKeptPassBytes = 256 << 20;

/// The recipe of one of a call's results, which also depends on the files that the call has read.
std::string withReads(const std::string& call, std::size_t index,
                      const std::vector<std::filesystem::path>& reads)
{
    std::string recipe = fmt::format("{}|result {}|", call, index);
    for (const std::filesystem::path& file : reads)
        recipe += file.string() + ' ' + stampOf(file) + '|';
    return recipe;
}

} // namespace

const PythonCode& Workspace::python() const
{
    if (!python_)
        python_ = atPlace({Place::Section::Python, {}, "files"},
                          [&] { return readPython(notebook_.python, folder_, storage_.overlays); });
    return *python_;
}

std::vector<Input> Workspace::knownResults(const std::string& call, std::size_t count) const
{
    std::vector<Input> results;
    const auto take = [&](const Input& input) {
        if (results.size() < count && input.recipe.starts_with(call) &&
            input.recipe == withReads(call, results.size(), input.reads))
            results.push_back(input);
    };
    for (std::size_t round = 0; round < count && results.size() == round; ++round) {
        for (auto own = used_.lower_bound(call); own != used_.end() && own->first.starts_with(call);
             ++own)
            take(own->second);
        std::ranges::for_each(storage_.known, take);
    }
    return results;
}

std::vector<Input> Workspace::call(const PythonCall& wanted, std::optional<std::size_t> pass) const
{
    const std::string recipe =
        fmt::format("{}|{}|{}", recipeOf(wanted, python()), folder_.string(), pass.value_or(0));
    std::size_t bytes = 0;
    for (const PythonResult& result : wanted.results)
        bytes += byteCount(result.shape, itemSize(result.dtype.value_or(DType::Float64)));
    const bool isKept = pass.value_or(0) == 0 || (keptPasses_ < mostKeptPasses &&
                                                  keptPassBytes_ + bytes <= mostKeptPassBytes);

    std::vector<Input> results = knownResults(recipe, wanted.results.size());
    // A step that returns nothing is there for what it prints.
    if (results.empty() || results.size() < wanted.results.size()) {
        if (!storage_.callPython)
            throw NeedsRun();
        results.clear();
        const PythonAnswer answer = storage_.callPython(python(), wanted, isKept);
        for (const Array& array : answer.arrays)
            results.push_back({.recipe = withReads(recipe, results.size(), answer.reads),
                               .array = array,
                               .reads = answer.reads});
    }
    if (!isKept || results.empty() || used_.contains(results.front().recipe))
        return results;
    for (const Input& result : results)
        used_[result.recipe] = result;
    keptPasses_ += pass ? 1 : 0;
    keptPassBytes_ += pass ? bytes : 0;
    return results;
}

Input Workspace::callFor(const ArrayDef& array) const
{
    const ArrayType target = unpaddedLayout(array);
    PythonCall wanted = bindCall(python().function(array.python), *this, false);
    wanted.results = {{array.name, target.dtype, target.shape}};
    wanted.seed = seedOf(array);
    Input& input = used_.at(call(wanted).front().recipe);
    if (input.description.empty()) {
        input.description = "from " + array.python + "()";
        input.summary = summarize(input.array);
    }
    return input;
}

} // namespace kernelpad
