#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/binding/loop.h>
#include <kernelpad/notebook/mentions.h>

namespace kernelpad {
namespace {

void checkSwap(const std::vector<std::string>& names, const Workspace& workspace)
{
    if (names.size() % 2 != 0)
        throw inputError("A swap names arrays in pairs, such as old, new.");
    for (std::size_t i = 0; i < names.size(); i += 2) {
        const ArrayType& first = workspace.layout(workspace.definition(names[i]));
        const ArrayType& second = workspace.layout(workspace.definition(names[i + 1]));
        if (first.dtype != second.dtype)
            throw argumentError("'{}' is {} and '{}' is {}. Arrays that change places need the "
                                "same dtype.",
                                names[i], first.text(), names[i + 1], second.text());
    }
}

} // namespace

bool inspectLoop(const StepPath& path, StepScope& scope, std::vector<Problem>& errors)
{
    const LoopStep& loop = *findStepAs<LoopStep>(scope.workspace().notebook(), path);
    const auto field = [&](const char* name, const std::function<void()>& action) {
        attempt(errors, stepPlace(path, name), action);
    };
    bool mayRun = true;
    field("repeat", [&] { mayRun = scope.size(loop.repeat, "The number of passes") > 0; });
    field("swap", [&] { checkSwap(loop.swap, scope.workspace()); });
    field("index", [&] {
        if (loop.index.empty())
            return;
        const bool isDefine = defineNamed(scope.workspace().notebook(), loop.index) != nullptr;
        const bool taken = !isDefine && (scope.number(loop.index) || scope.shape(loop.index));
        scope.define(loop.index, 0);
        if (taken || !isIdentifier(loop.index))
            throw inputError("The counter needs a name of its own, such as k; '{}' is {}.",
                             loop.index, taken ? "taken" : "no name");
    });
    field("while", [&] {
        if (!loop.condition.empty())
            scope.checkNames(loop.condition, false);
    });
    return mayRun;
}

} // namespace kernelpad
