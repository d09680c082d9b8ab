#include <kernelpad/model/basics/lists.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/notebook/binding/resolve.h>
#include <kernelpad/notebook/operations/operations.h>
#include <kernelpad/notebook/problem.h>

#include <fmt/core.h>

#include <algorithm>

namespace kernelpad {
namespace {

void allowOnly(const Setting& table, const std::vector<std::string>& keys, std::string_view what)
{
    for (const Setting& item : table.items)
        if (std::ranges::find(keys, item.key) == keys.end())
            refuseArgument(fmt::format("{} has no '{}'.{} It has {}.", what, item.key,
                                       didYouMean(item.key, keys), joinWords(keys)));
}

std::string itemOf(const Setting& table, std::string_view key, const std::string& otherwise)
{
    const Setting* item = findSetting(table.items, key);
    return item ? item->text : otherwise;
}

/// `field` says where the value lies and what it is called, and has no lanes yet.
void collect(NumberField field, const Setting& setting, std::vector<NumberField>& fields);

void collectStruct(const NumberField& whole, const Setting& setting,
                   std::vector<NumberField>& fields)
{
    const std::vector<std::string> names = listOf(whole.type.members, &TypeLayout::fieldName);
    if (setting.kind != Setting::Kind::Table)
        refuseArgument(
            fmt::format("{} is a struct, so it takes a table with the fields {}, such as "
                        "{{ {} = 1, … }}.",
                        whole.subject, joinWords(names), names.empty() ? "x" : names.front()));
    allowOnly(setting, names, whole.subject);
    for (const TypeLayout& member : whole.type.members) {
        const std::string& name = member.fieldName;
        const Setting* given = findSetting(setting.items, name);
        if (!given)
            refuseArgument(
                fmt::format("{} needs a value for its field '{}'.", whole.subject, name));
        collect({whole.offset + member.offset,
                 member,
                 {},
                 whole.label.empty() ? name : whole.label + '.' + name,
                 fmt::format("The field '{}'", name)},
                *given, fields);
    }
}

void collect(NumberField field, const Setting& setting, std::vector<NumberField>& fields)
{
    const TypeLayout& type = field.type;
    if (type.kind == TypeLayout::Kind::Opaque)
        refuseArgument(field.subject +
                       " has a type whose fields Kernelpad can't list, such as a union. Pass the "
                       "fields as arguments of their own, or put the bytes in an array.");
    if (type.kind == TypeLayout::Kind::Struct)
        return collectStruct(field, setting, fields);
    const bool isList = setting.kind == Setting::Kind::List;
    const bool isArray = type.kind == TypeLayout::Kind::Array;
    if (isList ? setting.items.size() != type.lanes
               : !isArray && setting.kind != Setting::Kind::Text)
        refuseArgument(type.lanes == 1 && !isArray
                           ? field.subject + " takes one number."
                           : fmt::format("{} takes a list of {} values, or one for them all.",
                                         field.subject, type.lanes));
    if (isArray) {
        const TypeLayout& element = type.members.front();
        for (std::size_t i = 0; i < type.lanes; ++i)
            collect({field.offset + i * element.size,
                     element,
                     {},
                     fmt::format("{}[{}]", field.label, i),
                     field.subject},
                    isList ? setting.items[i] : setting, fields);
        return;
    }
    std::vector<NumberField> lanes;
    for (const Setting& item : setting.items)
        collect({.type = {TypeLayout::Kind::Number}, .subject = field.subject}, item, lanes);
    for (const NumberField& lane : lanes)
        field.lanes.push_back(lane.lanes.front());
    if (!isList)
        field.lanes = {setting.text};
    fields.push_back(std::move(field));
}

ArrayArgument resolveArray(const Setting& setting, bool isImage)
{
    const Setting* name = findSetting(setting.items, "array");
    if (isImage ? setting.kind == Setting::Kind::Table : name != nullptr)
        allowOnly(setting,
                  isImage ? std::vector<std::string>{"array", "normalized"}
                          : std::vector<std::string>{"array", "reinterpret", "offset", "count"},
                  isImage ? "An image" : "A buffer");
    if ((name ? *name : setting).kind != Setting::Kind::Text)
        refuseArgument("This argument takes the name of an array.");
    if (!isImage && setting.text == "0")
        return {};
    if ((name ? *name : setting).text.empty())
        refuseArgument("This argument takes the name of an array, or 0 for a null pointer.");
    return {(name ? *name : setting).text, itemOf(setting, "reinterpret", "0"),
            itemOf(setting, "normalized", "0"), itemOf(setting, "offset", ""),
            itemOf(setting, "count", "")};
}

SamplerArgument resolveSampler(const Setting& setting)
{
    if (setting.kind != Setting::Kind::Table)
        refuseArgument("A sampler takes a table, such as "
                       R"({ filter = "linear", address = "clamp", normalized = false }.)");
    allowOnly(setting, {"filter", "address", "normalized"}, "A sampler");
    const auto choice = [&](const char* key, const std::vector<std::string>& words,
                            const char* usual) {
        const std::string text = itemOf(setting, key, usual);
        if (std::ranges::count(words, toLower(text)) == 0)
            refuseArgument(
                fmt::format("A sampler's {} is {}, not '{}'.", key, joinWords(words, "or"), text));
        return toLower(text);
    };
    return {choice("filter", {"nearest", "linear"}, "nearest"),
            choice("address", samplerAddressNames, "clamp_to_edge"),
            itemOf(setting, "normalized", "0")};
}

} // namespace

Setting settingFor(const Step& step, const KernelArgument& argument)
{
    const Setting* given = findSetting(step.args, argument.name);
    return given ? *given : Setting{.key = argument.name, .text = argument.name};
}

ResolvedArgument resolveArgument(const KernelArgument& argument, const Setting& setting)
{
    if (takesArray(argument))
        return resolveArray(setting, argument.kind == KernelArgument::Kind::Image);
    if (argument.kind == KernelArgument::Kind::Sampler)
        return resolveSampler(setting);
    if (argument.kind == KernelArgument::Kind::Pointer) {
        const bool isCount = setting.kind == Setting::Kind::Text;
        return LocalArgument{isCount                     ? setting.text
                             : setting.items.size() == 1 ? itemOf(setting, "local", "")
                                                         : ""};
    }
    ValueArgument value;
    collect({.type = argument.type, .subject = fmt::format("The {} argument", argument.typeName)},
            setting, value.fields);
    return value;
}

std::vector<std::string> localSizeOf(const KernelStep& step, const KernelSignature& kernel)
{
    if (!step.local.empty())
        return step.local;
    std::vector<std::string> local;
    for (const std::size_t length : kernel.requiredLocalSize)
        if (local.empty() || local.size() < step.global.size())
            local.push_back(std::to_string(length));
    return local;
}

bool takesArray(const KernelArgument& argument)
{
    return argument.kind == KernelArgument::Kind::Image ||
           (argument.kind == KernelArgument::Kind::Pointer &&
            argument.space != AddressSpace::Local);
}

std::string arrayFor(const Step& step, const KernelArgument& argument)
{
    const Setting* given = findSetting(step.args, argument.name);
    return !given ? argument.name : given->text == "0" ? "" : itemOf(*given, "array", given->text);
}

std::vector<StepArgument> argumentsOf(const Notebook& notebook, const Step& step,
                                      const std::vector<KernelSignature>& kernels)
{
    std::vector<StepArgument> all;
    for (const OperandInfo& operand : operandsOf(notebook, step))
        all.push_back({operand.name, arrayFor(step, operand), operand.isWritten()});
    if (const KernelSignature* kernel = findNamed(kernels, kernelOf(step)))
        for (const KernelArgument& argument : kernel->args)
            all.push_back(takesArray(argument)
                              ? StepArgument{argument.name, arrayFor(step, argument),
                                             argument.writable && !arrayFor(step, argument).empty()}
                              : StepArgument{argument.name});
    for (StepArgument& argument : all)
        argument.isByName = !findSetting(step.args, argument.name);
    if (const auto* call = step.as<PythonStep>())
        for (const std::string& array : call->writes)
            all.push_back({array, array, true});
    return all;
}

} // namespace kernelpad
