#pragma once

#include "support/worker.h"

#include <kernelpad/lessons/grader.h>

namespace kernelpad::test {

/// A real grader on the default device, with calls that wait for it.
struct Examiner {
    Worker worker;
    Grader grader{worker.client};
    GradeOptions options{.seed = 20240229, .limit = std::chrono::minutes(2)};
    Grade grade; ///< the last

    /// These return what the student is told, or "passed".
    std::string mark(const Lesson& lesson, const Submission& submission)
    {
        return await([&](const GradeObserver& observer) {
            grader.start(lesson, submission, options, observer);
        });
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
