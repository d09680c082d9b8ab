#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/guessing/guess.h>
#include <kernelpad/notebook/guessing/revisions.h>
#include <kernelpad/notebook/mentions.h>

namespace kernelpad {
namespace {

using Group = std::vector<std::string>;

/// The guessed integers that only go to the kernel, and so size no array and no launch.
Group freeIntegers(Notebook notebook)
{
    std::vector<std::string> sizes = notebook.steps.back().as<KernelStep>()->global;
    for (const ArrayDef& array : notebook.arrays)
        if (array.shape)
            sizes.insert(sizes.end(), array.shape->begin(), array.shape->end());
    Group names;
    for (const Definition& param : notebook.params) {
        const auto mentions = [&](const std::string& size) {
            return !findMentions(size, param.name).empty();
        };
        if (isGuess(notebook.paramComments, param.name) &&
            param.value.find('.') == std::string::npos && std::ranges::none_of(sizes, mentions))
            names.push_back(param.name);
    }
    return names;
}

/// "border" of border_cols, borderRows and border2.
std::string firstWordOf(const std::string& name)
{
    const auto end = std::find_if(name.begin() + 1, name.end(), [](char c) { return c < 'a'; });
    return {name.begin(), end};
}

/// The sets of names to change together: those that share a first word, then all, then each alone.
std::vector<Group> groupsOf(const Group& names)
{
    std::vector<Group> groups;
    const auto add = [&](const Group& group) {
        if (!group.empty() && std::ranges::count(groups, group) == 0)
            groups.push_back(group);
    };
    for (const std::string& name : names) {
        Group kin = names;
        std::erase_if(kin,
                      [&](const auto& other) { return firstWordOf(other) != firstWordOf(name); });
        add(kin);
    }
    add(names);
    for (const std::string& name : names)
        add({name});
    return groups;
}

/// Each guessed array that the kernel has under one of the `names` gets `factor` times the rows.
Notebook enlarged(Notebook notebook, const std::set<std::string>& names, int factor)
{
    std::set<std::string> arrays;
    for (const std::string& name : names)
        arrays.insert(arrayFor(notebook.steps.back(), KernelArgument{.name = name}));
    for (ArrayDef& array : notebook.arrays)
        if (isGuess(array.comments, "") && array.shape && !array.shape->empty() &&
            arrays.contains(array.name))
            array.shape->front() = std::to_string(factor) + " * " + array.shape->front();
    return notebook;
}

} // namespace

std::vector<Revision> revisionsOf(const Notebook& notebook, const std::set<std::string>& overrun)
{
    std::vector<Revision> revisions;
    const auto add = [&](Notebook changed, bool enlarges) {
        if (changed != notebook && !findBy(revisions, changed, &Revision::notebook))
            revisions.push_back({std::move(changed), enlarges});
    };
    const auto addValues = [&](std::span<const Group> groups) {
        for (const Group& group : groups)
            for (const char* value : {"0", "1", "16"}) {
                Notebook changed = notebook;
                for (const std::string& name : group)
                    findNamed(changed.params, name)->value = value;
                add(std::move(changed), false);
            }
    };

    constexpr std::size_t likeliest = 6;
    const std::vector<Group> groups = groupsOf(freeIntegers(notebook));
    addValues(std::span(groups).first(std::min(groups.size(), likeliest)));
    for (const int factor : {2, 4, 16, 64})
        add(enlarged(notebook, overrun, factor), true);
    addValues(groups);
    return revisions;
}

} // namespace kernelpad
