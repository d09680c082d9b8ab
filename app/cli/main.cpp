#include "verb.h"

#include <QCoreApplication>

#include <clocale>

int main(int argc, char** argv)
{
    using namespace kernelpad::cli;
    // Without LANG, as in most containers, newer Qt says at length that it has switched to UTF-8.
    const QtMessageHandler usual = qInstallMessageHandler([](auto, const auto&, const auto&) {});
    const QCoreApplication application(argc, argv);
    qInstallMessageHandler(usual);
    std::setlocale(LC_NUMERIC, "C"); // Qt has just taken the user's, in which 0.5 may be no number
    return runProgram(argc, argv, [](Verb& program) {
        for (const auto add : {addDevices, addRun, addBuild, addArray, addCheck, addDebug,
                               addProfile, addTune, addBench, addCapture, addExport, addLesson})
            add(program);
    });
}
