#include <kernelpad/expr/expression.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/source/source_scanner.h>
#include <kernelpad/notebook/fields.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/operations/operations.h>

#include <algorithm>

namespace kernelpad {
namespace {

void visitSetting(Setting& setting, const TextVisitor& visit)
{
    visit(setting.text);
    // A sampler's filter and address are words of their own, such as "linear".
    const bool isSampler = std::ranges::all_of(setting.items, [](const Setting& item) {
        return item.key == "filter" || item.key == "address" || item.key == "normalized";
    });
    for (Setting& item : setting.items)
        if (!isSampler || item.key == "normalized")
            visitSetting(item, visit);
}

template <typename T>
void visitValue(T& value, const TextVisitor& visit)
{
    if constexpr (std::is_same_v<T, std::string>)
        visit(value);
    else if constexpr (std::is_same_v<T, Setting>)
        visitSetting(value, visit);
    else if constexpr (std::ranges::range<T>)
        std::ranges::for_each(value, [&](auto& item) { visitValue(item, visit); });
    else if constexpr (requires { value.has_value(); })
        value ? visitValue(*value, visit) : void();
}

void visitFields(const std::vector<Field>& fields, const TextVisitor& visit)
{
    for (const Field& field : fields)
        if (field.holds == Field::Holds::Name || field.holds == Field::Holds::Expression)
            std::visit([&](auto* value) { visitValue(*value, visit); }, field.value);
}

} // namespace

void visitTexts(ArrayDef& array, const TextVisitor& visit)
{
    visitFields(fieldsOf(array), visit);
}

void visitTexts(Step& step, const TextVisitor& visit)
{
    visitFields(fieldsOf(step), visit);
    if (const OperationInfo* operation = operationOf(step))
        for (Setting& setting : step.as<OperationStep>()->options)
            if (const OptionInfo* option = findNamed(operation->options, setting.key);
                option && !option->isCode())
                visitSetting(setting, visit);
}

void visitTexts(Check& check, const TextVisitor& visit)
{
    visitFields(fieldsOf(check), visit);
}

std::vector<std::size_t> findMentions(std::string_view text, std::string_view name)
{
    std::vector<std::size_t> places;
    for (std::size_t at = text.find(name); !name.empty() && at != std::string_view::npos;
         at = text.find(name, at + name.size())) {
        const char before = at == 0 ? ' ' : text[at - 1];
        const std::string_view rest = text.substr(at + name.size());
        if (!isWordCharacter(before) && before != '.' &&
            (rest.empty() || !isWordCharacter(rest[0])) &&
            (!trim(rest).starts_with('(') || expr::isKeyword(name)))
            places.push_back(at);
    }
    return places;
}

const Definition* defineNamed(const Notebook& notebook, const std::string& name)
{
    constexpr std::array words{"pi", "inf", "nan", "local0", "local1", "local2"};
    const Definition* define = findNamed(notebook.program.defines, name);
    if (!define || findNamed(notebook.params, name) || std::ranges::count(words, name) > 0 ||
        std::ranges::count(arrayNames(notebook), name) > 0)
        return nullptr;
    return define;
}

} // namespace kernelpad
