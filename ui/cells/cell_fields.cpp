#include <kernelpad/notebook/file/file.h>
#include <kernelpad/ui/cells/cell_fields.h>

namespace kernelpad::ui {
namespace {

using Texts = std::vector<std::string>;

// How a value of each type is shown, and how typed text is stored in it.

// clang-format off
QString shown(const std::string& text, const Field&) { return qt(text); }
QString shown(const Texts& list, const Field&) { return listText(list); }
QString shown(std::int64_t count, const Field&) { return count == 0 ? "" : QString::number(count); }
QString shown(bool flag, const Field& field) { return qt(field.choices.at(flag ? 0 : 1)); }
QString shown(const std::optional<bool>& flag, const Field& field) { return qt(field.choices.at(flag ? 1 + int{*flag} : 0)); }
QString shown(const std::optional<std::int64_t>& count, const Field&) { return count ? QString::number(*count) : ""; }
QString shown(const std::optional<Texts>& list, const Field&) { return !list ? "" : list->empty() ? "[]" : listText(*list); }
QString shown(const std::optional<Setting>& values, const Field&) { return qt(formatSetting(*values)); }

void typed(std::string& value, const std::string& text, const Field&) { value = text; }
void typed(Texts& list, const std::string& text, const Field&) { list = splitList(text); }
void typed(bool& flag, const std::string& text, const Field& field) { flag = text == field.choices.front(); }
// clang-format on

void typed(std::int64_t& count, const std::string& text, const Field&)
{
    bool isNumber = text.empty();
    count = isNumber ? 0 : qt(text).toLongLong(&isNumber);
    if (!isNumber || count < 0)
        throw Error(ErrorKind::Input, "This takes a whole number, zero or more.");
}

void typed(std::optional<bool>& flag, const std::string& text, const Field& field)
{
    flag =
        text == field.choices.front() ? std::nullopt : std::optional(text == field.choices.back());
}

void typed(std::optional<Setting>& values, const std::string& text, const Field& field)
{
    values = parseSetting(field.key, text.starts_with('[') ? text : '[' + text + ']');
}

template <typename T>
requires requires(T& value)
{
    typed(value, "", Field());
}
void typed(std::optional<T>& value, const std::string& text, const Field& field)
{
    text.empty() ? value.reset() : typed(value.emplace(), text, field);
}

} // namespace

FieldSpec describeField(const Field& field)
{
    FieldSpec spec{.key = field.key,
                   .label = field.label,
                   .placeholder = field.placeholder,
                   .help = field.help,
                   .choices = toList(field.choices),
                   .rare = field.shown == Field::Shown::Rarely};
    std::visit(
        [&](auto* value) {
            if constexpr (requires { typed(*value, "", field); })
                spec.value = shown(*value, field);
        },
        field.value);
    if (std::holds_alternative<bool*>(field.value) ||
        std::holds_alternative<std::optional<bool>*>(field.value))
        spec.kind = FieldSpec::Kind::Choice;
    else if (field.holds == Field::Holds::Lines)
        spec.kind = FieldSpec::Kind::Text;
    return spec;
}

void storeField(const Field& field, const std::string& text)
{
    std::visit(
        [&](auto* value) {
            if constexpr (requires { typed(*value, "", field); })
                typed(*value, text, field);
        },
        field.value);
}

} // namespace kernelpad::ui
