#include <kernelpad/expr/expression.h>
#include <kernelpad/model/source_scanner.h>
#include <kernelpad/model/text.h>
#include <kernelpad/notebook/mentions.h>
#include <kernelpad/notebook/operations.h>

#include <algorithm>

namespace kernelpad {
namespace {

void visitAll(std::initializer_list<std::string*> texts, const TextVisitor& visit)
{
    for (std::string* text : texts)
        visit(*text);
}

void visitAll(std::vector<std::string>& texts, const TextVisitor& visit)
{
    for (std::string& text : texts)
        visit(text);
}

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

} // namespace

void visitTexts(ArrayDef& array, const TextVisitor& visit)
{
    if (const std::string_view init = trim(array.init);
        init != "random" && init != "normal" && init != "zeros")
        visit(array.init);
    if (array.shape)
        visitAll(*array.shape, visit);
    if (array.values)
        visitSetting(*array.values, visit);
}

void visitTexts(Step& step, const TextVisitor& visit)
{
    for (std::vector<std::string>* list : {&step.global, &step.local, &step.offset, &step.swap})
        visitAll(*list, visit);
    visitAll({&step.bytes, &step.flops, &step.condition}, visit);
    if (step.repeat)
        visit(*step.repeat);
    for (Setting& setting : step.args)
        visitSetting(setting, visit);
    const OperationInfo* operation = findOperation(step.op);
    for (Setting& setting : step.options) {
        const OptionInfo* option = operation ? findNamed(operation->options, setting.key) : nullptr;
        if (option && option->kind != OptionInfo::Kind::Code)
            visitSetting(setting, visit);
    }
}

void visitTexts(Check& check, const TextVisitor& visit)
{
    visitAll({&check.array, &check.value, &check.equals, &check.where, &check.rtol, &check.atol},
             visit);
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

} // namespace kernelpad
