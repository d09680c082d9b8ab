#include "connection.h"

#include <kernelpad/model/build_log.h>
#include <kernelpad/model/device_advice.h>
#include <kernelpad/model/device_report.h>
#include <kernelpad/model/text.h>
#include <kernelpad/runner/device_search.h>

#include <QEventLoop>

#include <cmath>

namespace kernelpad::cli {

Connection::Connection(Result& result, bool test)
{
    QEventLoop loop;
    DeviceSearch search(client_);
    search.start(test, [&](const DeviceList& found) {
        devices_ = found;
        loop.quit();
    });
    loop.exec();
    for (const DriverProblem& problem : devices_.problems)
        result.warnings.emplace_back(trim(problemReport(problem)));
}

void Connection::requireDevice() const
{
    if (std::ranges::any_of(allDevices(devices_.platforms), &DeviceInfo::usable))
        return;
    const char* finding = devices_.platforms.empty() ? "No OpenCL platform was found.\n"
                                                     : "No OpenCL device can be used.\n";
    throw Error(ErrorKind::Device,
                finding + std::string(trim(adviceText(driverAdvice(devices_.platforms)))));
}

RunOutcome Connection::run(RunRequest request, double timeout)
{
    requireDevice();
    QEventLoop loop;
    RunOutcome outcome;
    const auto onEnd = [&](const RunOutcome& ended) {
        outcome = ended;
        loop.quit();
    };
    startRun(client_, std::move(request), {.onEnd = onEnd},
             std::chrono::milliseconds(std::llround(std::ceil(timeout * 1e3))));
    loop.exec();
    return outcome;
}

void addProblems(Result& result, const RunOutcome& outcome, const Notebook& notebook)
{
    const RunReport& report = outcome.report;
    if (report.build && report.build->ok)
        for (const Diagnostic& diagnostic : report.build->diagnostics)
            if (diagnostic.severity == Severity::Warning)
                result.warnings.push_back(formatDiagnostic(diagnostic));
    for (const Problem& warning : report.warnings)
        result.warnings.push_back(describe(warning, notebook));
    for (const Problem& error : report.errors) {
        std::string message = describe(error, notebook);
        if (error.kind == ErrorKind::Crash && !trim(outcome.driverMessages).empty())
            message += "\nThe driver said: " + std::string(trim(outcome.driverMessages));
        result.errors.emplace_back(error.kind, message);
    }
}

} // namespace kernelpad::cli
