#include "lesson_options.h"

#include "json.h"

#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/devices/device_filter.h>

namespace kernelpad::cli {

Course courseOf(const LessonOptions& options)
{
    return options.course.empty() ? builtInCourse() : readCourse(options.course);
}

Examiner::Examiner(const LessonOptions& options, const std::string& device, Result& result)
    : how{device.empty() ? selectorFromEnvironment() : device,
          static_cast<std::uint32_t>(options.seed)},
      result_(result), connection_(result, {.device = how.device}, options.timeout)
{
    if (options.seed > UINT32_MAX)
        throw usageError("--seed takes a number that an earlier grade has reported.");
    how.limit = connection_.limit();
    try {
        grader_.emplace(connection_.client());
        selectDevices(allDevices(connection_.devices().platforms), how.device);
    } catch (const Error& error) {
        throw Error(error.kind(), std::string("The answers could not be graded. ") + error.what());
    }
}

Grade Examiner::warnOfUnchecked(Grade grade)
{
    for (const std::string& sentence : grade.unchecked)
        if (std::ranges::count(result_.warnings, sentence) == 0)
            result_.warnings.push_back(sentence);
    return grade;
}

Grade Examiner::grade(const Lesson& lesson, const Notebook& answer)
{
    return warnOfUnchecked(await<Grade>([&](const auto& onEnd) {
        grader_->start(lesson, {answer, lesson.folder}, how, {.onEnd = onEnd});
    }));
}

Grade Examiner::gradeFile(const Course& course, const std::string& lesson,
                          const std::filesystem::path& file)
{
    return warnOfUnchecked(await<Grade>([&](const auto& onEnd) {
        grader_->startFile(course, lesson, file, how, {.onEnd = onEnd});
    }));
}

QJsonObject gradeJson(const Grade& grade)
{
    QJsonObject json{{"lesson", toJson(grade.lesson)},
                     {"passed", grade.passed()},
                     {"graded", grade.graded},
                     {"seed", grade.seed != 0 ? toJson(std::uint64_t{grade.seed}) : QJsonValue()},
                     {"not_checked", toJson(grade.unchecked)},
                     {"points", grade.graded ? toJson(grade.points()) : QJsonValue()},
                     {"max_points", grade.maxPoints()}};
    json["criteria"] = listJson(grade.criteria, [](const Criterion& criterion) {
        return QJsonObject{{"title", toJson(criterion.title)},
                           {"met", criterion.isMet},
                           {"max_points", criterion.maxPoints},
                           {"remark", nullIfEmpty(criterion.remark)}};
    });
    if (const std::optional<Fault>& fault = grade.fault) {
        QJsonObject params;
        for (const Definition& value : fault->values.value_or(Case()))
            params[QString::fromStdString(value.name)] = valueJson(value.value);
        json["fault"] = QJsonObject{{"kind", toJson(errorKindName(fault->kind))},
                                    {"title", toJson(fault->title)},
                                    {"message", toJson(fault->message)},
                                    {"advice", toJson(fault->advice)},
                                    {"file", toJson(fault->place.file)},
                                    {"line", fault->place.line},
                                    {"params", params}};
    }
    return json;
}

} // namespace kernelpad::cli
