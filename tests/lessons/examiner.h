#pragma once

#include "support/worker.h"

#include <kernelpad/lessons/grading/grader.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/notebook/file/file.h>
#include <kernelpad/runner/simulation.h>

namespace kernelpad::test {

/// A real grader, with calls that wait for it. It uses the simulator alone, unless `options` name
/// another device.
struct Examiner {
    Worker worker;
    Grader grader{worker.client};
    GradeOptions options{.device = simulatorId, .seed = 20240229, .limit = std::chrono::minutes(2)};
    Grade grade; ///< the last

    /// These return what the student is told, or "passed".
    std::string markNotebook(const Lesson& lesson, const Notebook& answer)
    {
        return await([&](const GradeObserver& observer) {
            grader.start(lesson, {answer, lesson.folder}, options, observer);
        });
    }

    std::string mark(const Lesson& lesson, const std::string& source)
    {
        return markNotebook(lesson, notebookWith(lesson, {source, lesson.solution.cells}));
    }

    std::string markFile(const Course& course, const std::filesystem::path& file)
    {
        return await([&](const GradeObserver& observer) {
            grader.startFile(course, {}, file, options, observer);
        });
    }

private:
    std::string await(const std::function<void(const GradeObserver&)>& start)
    {
        QEventLoop loop;
        start({.onEnd = [&](const Grade& given) {
            grade = given;
            QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection);
        }});
        loop.exec();
        return grade.fault ? describeFault(*grade.fault) : "passed";
    }
};

inline bool wantsLongTests()
{
    return qEnvironmentVariableIsSet("KERNELPAD_LONG_TESTS");
}

inline void pretendSimulatorIsMissing(bool missing)
{
    qputenv("KERNELPAD_SIMULATOR", missing ? "/not/installed" : "");
}

/// The text with the first `old` replaced, which it must hold.
inline std::string replaced(std::string text, const std::string& old, const std::string& with)
{
    return text.replace(text.find(old), old.size(), with);
}

} // namespace kernelpad::test
