#include <kernelpad/notebook/editing/edits.h>
#include <kernelpad/notebook/guessing/guess_operation.h>

#include <algorithm>

namespace kernelpad {
namespace {

bool hasValues(const Notebook& notebook, const std::string& name)
{
    const ArrayDef* array = findNamed(notebook.arrays, name);
    return !array || !array->isOutput() || !notebook.steps.empty();
}

std::string lastSuitableArray(const Notebook& notebook, const OperationInfo& operation,
                              const std::map<std::string, ArrayType>& types)
{
    std::string last;
    for (const std::string& name : arrayNames(notebook)) {
        const auto known = types.find(name);
        if (known == types.end() || !hasValues(notebook, name))
            continue;
        // Few devices compute with halves, and a sum of bools is no bool.
        const auto& [dtype, shape] = known->second;
        if (operation.takes(dtype) && operation.takes(shape) && elementCount(shape) > 1 &&
            dtype != DType::Float16 && dtype != DType::Bool)
            last = name;
    }
    return last;
}

} // namespace

ArrayDef guessOperand(const Step& step, const OperandInfo& argument)
{
    const std::vector<OperandInfo>& args = operationOf(step)->args;
    const bool isFirst = &argument == &args.front();
    const bool isWritten = &argument == &args.back();
    ArrayDef array{.name = arrayFor(step, argument)};
    if (isWritten && !isFirst)
        return array;
    array.dtype = DType::Float32;
    array.shape = isFirst ? std::vector<std::string>{"256", "512"}
                          : std::vector{arrayFor(step, args.front()) + ".shape0"};
    array.init = isWritten ? "" : isFirst ? "random" : "1";
    return array;
}

void addOperationStep(Notebook& notebook, const OperationInfo& operation,
                      const std::map<std::string, ArrayType>& types)
{
    Step step{.kind = OperationStep{operation.name}};
    for (const OperandInfo& argument : operation.args) {
        const bool isWritten = &argument == &operation.args.back();
        std::string name;
        if (!argument.shape && !isWritten)
            name = lastSuitableArray(notebook, operation, types);
        const bool isNew = name.empty();
        if (isNew)
            name = unusedName(notebook,
                              isWritten && argument.shape
                                  ? arrayFor(step, operation.args.front()) + '_' + operation.name
                                  : argument.name);
        if (name != argument.name)
            step.args.push_back({.key = argument.name, .text = name});
        if (isNew)
            notebook.arrays.push_back(guessOperand(step, argument));
    }
    notebook.steps.push_back(std::move(step));
}

} // namespace kernelpad
