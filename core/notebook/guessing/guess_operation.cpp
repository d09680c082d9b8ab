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
    const OperationInfo& operation = *operationOf(step);
    const std::string src = arrayFor(step, operation.args.front());
    ArrayDef array{.name = arrayFor(step, argument)};
    if (argument.isWritten() && argument.shape)
        return array;
    array.dtype = DType::Float32;
    array.init = argument.isWritten() ? "" : "random";
    if (argument.use == OperandInfo::Use::ReadAsSource) {
        array.shape = {{src + ".shape1", "256"}};
    } else if (argument.shape) {
        array.shape = std::vector{src + ".shape0"};
        array.init = "1";
    } else {
        array.shape = operation.mostAxes == 1 ? std::vector<std::string>{"100000"}
                                              : std::vector<std::string>{"256", "512"};
    }
    return array;
}

void addOperationStep(Notebook& notebook, const OperationInfo& operation,
                      const std::map<std::string, ArrayType>& types)
{
    Step step{.kind = OperationStep{operation.name}};
    DType dtype = DType::Float32;
    for (const OperandInfo& argument : operation.args) {
        if (argument.use == OperandInfo::Use::WriteIfWanted)
            continue;
        std::string name;
        if (!argument.shape && !argument.isWritten())
            name = lastSuitableArray(notebook, operation, types);
        const bool isNew = name.empty();
        if (isNew)
            name = unusedName(notebook,
                              &argument == &operation.result() && argument.shape
                                  ? arrayFor(step, operation.args.front()) + '_' + operation.name
                                  : argument.name);
        else
            dtype = types.at(name).dtype;
        if (name != argument.name)
            step.args.push_back({.key = argument.name, .text = name});
        if (isNew)
            notebook.arrays.push_back(guessOperand(step, argument));
        if (argument.use == OperandInfo::Use::ReadAsSource)
            notebook.arrays.back().dtype = dtype;
    }
    for (const OptionInfo& option : operation.options)
        if (option.starter && !option.starter(dtype).empty())
            step.as<OperationStep>()->options.push_back(
                {.key = option.name, .text = option.starter(dtype)});
    notebook.steps.push_back(std::move(step));
}

} // namespace kernelpad
