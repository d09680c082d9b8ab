#include <kernelpad/engine/operations/operation_source.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_options.h>
#include <kernelpad/notebook/binding/bind_argument.h>
#include <kernelpad/notebook/editing/edits.h>

#include <fmt/core.h>

#include <cstring>

namespace kernelpad {
namespace {

std::string heading(const OperationLaunch& launch, const Job& job)
{
    const ArrayType& type = launch.types.front();
    return fmt::format("// The built-in {}, as it runs for {}\n// on {}.\n", launch.operation->name,
                       formatArrayType(type.dtype, type.shape), job.device.info().name);
}

/// The defines and then the parts. Built-in headers stay includes, which any program can have.
std::string textOf(const AssembledSource& source)
{
    std::string text;
    for (const Define& define : readOptions({.options = source.options}).defines)
        text += fmt::format("#define {} {}\n", define.name, define.value);
    // Those that make no safe option stand before the first part.
    const auto firstPart = std::ranges::find_if(
        source.spans, [](const AssembledSource::Span& span) { return span.source >= 0; });
    text += source.text.substr(0, source.lineStarts.at(firstPart->firstLine - 1)) + '\n';
    for (const SourcePart& part : source.sources)
        if (!part.name.starts_with("kernelpad/") && !trim(part.bytes).empty())
            text += fmt::format("{}{}\n",
                                part.name.ends_with(".cl") && !text.ends_with("\n\n") ? "\n" : "",
                                trim(part.bytes));
    return text;
}

/// A list, unless the bytes are one number.
Setting numbersIn(std::span<const std::byte> bytes, DType dtype)
{
    Setting list{.kind = Setting::Kind::List};
    visitDType(dtype, [&]<typename T>(T number) {
        if constexpr (std::is_arithmetic_v<T>)
            for (std::size_t at = 0; at < bytes.size(); at += sizeof(T)) {
                std::memcpy(&number, &bytes[at], sizeof(T));
                list.items.push_back({.text = fmt::format("{}", number)});
            }
    });
    return list.items.size() == 1 ? list.items.front() : list;
}

std::vector<std::string> spell(const WorkSize& size)
{
    std::vector<std::string> sizes;
    for (std::size_t i = 0; i < size.dimensions(); ++i)
        sizes.push_back(std::to_string(size[i]));
    return sizes;
}

class StepWriter {
public:
    StepWriter(const OperationLaunch& launch, const Job& job, DeviceArrays& arrays)
        : launch_(launch), job_(job)
    {
        for (const std::string& array : launch.arrays)
            names_[arrays.asBuffer(array).handle()] = array;
    }

    void add(const KernelCall& call)
    {
        Step step{.kind = KernelStep{call.kernel, spell(call.range.global), spell(call.range.local),
                                     spell(call.range.offset)}};
        const std::vector<KernelArgument>& arguments = call.program.signature(call.kernel).args;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            Setting& setting = step.args.emplace_back(std::visit(
                [&](const auto& value) { return settingFor(value, arguments[i]); }, call.args[i]));
            setting.key = arguments[i].name;
        }
        result.steps.push_back(std::move(step));
    }

    Notebook result;

private:
    static Setting settingFor(const std::vector<std::byte>& bytes, const KernelArgument& argument)
    {
        return numbersIn(bytes, argument.type.scalar);
    }

    static Setting settingFor(const LocalMemory& memory, const KernelArgument& argument)
    {
        return {.text = std::to_string(divUp(memory.bytes, argument.type.size))};
    }

    Setting settingFor(const Buffer& buffer, const KernelArgument& argument)
    {
        std::string& name = names_[buffer.handle()];
        if (name.empty())
            name = addArray(buffer, argument);
        Setting plain{.text = name};
        std::vector<Problem> misfit;
        if (findNamed(result.arrays, name) ||
            attempt(misfit, {}, [&] { bindArgument(argument, plain, StepScope(job_.workspace)); }))
            return plain;
        return {.kind = Setting::Kind::Table,
                .items = {{.key = "array", .text = name}, {.key = "reinterpret", .text = "True"}}};
    }

    /// For memory of the operation's own: scratch if it is first written, and else constants.
    std::string addArray(const Buffer& buffer, const KernelArgument& argument)
    {
        const DType dtype = argument.type.scalar;
        Notebook taken = job_.notebook();
        taken.arrays.insert(taken.arrays.end(), result.arrays.begin(), result.arrays.end());
        ArrayDef array{.name =
                           unusedName(taken, launch_.operation->name + '_' +
                                                 (argument.writable ? "scratch" : argument.name)),
                       .dtype = dtype};
        if (argument.writable) {
            array.shape = {{std::to_string(buffer.size() / itemSize(dtype))}};
            array.init = "zeros";
        } else {
            std::vector<std::byte> bytes(buffer.size());
            job_.device.queue().read(buffer, bytes);
            array.values = numbersIn(bytes, dtype);
            array.values->key = "values";
        }
        return result.arrays.emplace_back(std::move(array)).name;
    }

    const OperationLaunch& launch_;
    const Job& job_;
    std::map<cl_mem, std::string> names_;
};

} // namespace

Notebook asKernels(const std::vector<KernelCall>& calls, const OperationLaunch& launch,
                   const Job& job, DeviceArrays& arrays)
{
    if (calls.empty())
        return {};
    StepWriter writer(launch, job, arrays);
    for (const KernelCall& call : calls)
        writer.add(call);
    writer.result.program.source = heading(launch, job) +
                                   "// Its steps have the sizes that it chose there.\n\n" +
                                   textOf(calls.front().program.source());
    return std::move(writer.result);
}

Notebook asKernels(const std::vector<std::string>& generated, const OperationLaunch& launch,
                   const Job& job)
{
    if (generated.empty())
        return {};
    std::string text = heading(launch, job) +
                       "// VkFFT wrote this for that one shape. It is here to read:\n"
                       "// the step still runs the built-in operation.\n\n"
                       "#define PASS 1 // each is a program of its own\n";
    for (std::size_t i = 0; i < generated.size(); ++i)
        text += fmt::format("\n#if PASS == {}\n{}\n#endif\n", i + 1, trim(generated[i]));
    return {.program = {.source = std::move(text)}};
}

} // namespace kernelpad
