#include <kernelpad/lessons/grade.h>

#include <algorithm>

namespace kernelpad {
namespace {

std::string csvField(std::string text)
{
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' '; }, ' ');
    const std::size_t start = text.find_first_not_of(' ');
    std::string field = "\"";
    if (start != std::string::npos && text.find_first_of("=+-@") == start)
        field += '\'';
    for (const char byte : text)
        field.append(byte == '"' ? 2 : 1, byte);
    return field + '"';
}

} // namespace

std::string headlineOf(const Fault& fault)
{
    return fault.title + (fault.values ? " with " + describeCase(*fault.values) : "");
}

std::string describeFault(const Fault& fault)
{
    return headlineOf(fault) + ".\n" + fault.message + (fault.advice.empty() ? "" : "\n") +
           fault.advice;
}

std::string gradesAsCsv(const std::vector<Grade>& grades)
{
    std::string table = "submission,lesson,result,cause,message,not_checked,seed\r\n";
    for (const Grade& grade : grades) {
        std::string unchecked;
        for (const std::string& sentence : grade.unchecked)
            unchecked += (unchecked.empty() ? "" : " ") + sentence;
        const std::optional<Fault>& fault = grade.fault;
        for (const std::string& field :
             {grade.name, grade.lesson, std::string(fault ? "failed" : "passed"),
              std::string(fault ? errorKindName(fault->kind) : ""),
              fault ? describeFault(*fault) : "", unchecked})
            table += csvField(field) + ',';
        table += std::to_string(grade.seed) + "\r\n";
    }
    return table;
}

} // namespace kernelpad
