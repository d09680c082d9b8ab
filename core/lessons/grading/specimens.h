#pragma once

#include <kernelpad/lessons/grading/grade.h>

namespace kernelpad {

/// An answer that follows from the lesson's own file. Grading these tests the lesson itself.
struct Specimen {
    enum class Kind {
        Starter,
        Solution,
        Mistake,
        Mutant,       ///< the solution with one small change
        SerialMutant, ///< the solution with a kernel's work done by one work-item or work-group
    };

    Kind kind = Kind::Starter;
    std::string name;
    Notebook notebook;
    std::string says;    ///< a part of the message that it must get
    bool mustRun = true; ///< false for a starter whose cells the student has yet to make

    /// How its grade differs from what the lesson promises; empty if it doesn't. Not for a mutant.
    std::string objectionTo(const Grade& grade) const;
};

/// The starter, the solution and the mistakes.
std::vector<Specimen> specimensOf(const Lesson& lesson);
/// Each drops a barrier or a test, shifts an index or a limit by one, or makes a kernel serial.
std::vector<Specimen> mutantsOf(const Lesson& lesson);

} // namespace kernelpad
