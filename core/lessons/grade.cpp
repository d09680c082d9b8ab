#include <kernelpad/io/csv_field.h>
#include <kernelpad/lessons/grade.h>

#include <fmt/format.h>

#include <algorithm>

namespace kernelpad {
namespace {

std::string fieldOnOneLine(std::string text)
{
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' '; }, ' ');
    return io::csvField(text);
}

} // namespace

std::string resultOf(const Grade& grade)
{
    return grade.passed() ? "passed" : grade.graded ? "failed" : "ungraded";
}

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
        const std::string unchecked = fmt::format("{}", fmt::join(grade.unchecked, " "));
        const std::optional<Fault>& fault = grade.fault;
        for (const std::string& field : {grade.name, grade.lesson, resultOf(grade),
                                         std::string(fault ? errorKindName(fault->kind) : ""),
                                         fault ? describeFault(*fault) : "", unchecked})
            table += fieldOnOneLine(field) + ',';
        table += (grade.seed != 0 ? std::to_string(grade.seed) : "") + "\r\n";
    }
    return table;
}

} // namespace kernelpad
