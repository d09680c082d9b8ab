#pragma once

#include <kernelpad/runner/probe.h>
#include <kernelpad/ui/learn/lesson_card.h>

namespace kernelpad::ui {

class Session;
class Study;

/// Shows the learner's last grade. For a fault it has buttons that go to its line, debug its
/// failing case, and run that case. It hides itself while there is no grade.
class GradeCard : public LessonCard {
    Q_OBJECT

public:
    GradeCard(Study& study, Session& session);

    /// Call it when the study has changed.
    void refresh();

signals:
    void placeActivated(const std::string& file, int line, int column);
    void debugRequested(const kernelpad::LaunchChoice& choice,
                        const kernelpad::RecordingRequest& wanted);

private:
    void debugFailingCase();

    Study& study_;
    QPushButton* toLine_;
    QPushButton* toDebugger_;
    QPushButton* toValues_;
};

} // namespace kernelpad::ui
