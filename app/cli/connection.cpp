#include "connection.h"

#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/devices/device_advice.h>
#include <kernelpad/model/devices/device_report.h>
#include <kernelpad/model/source/build_log.h>
#include <kernelpad/runner/device_search.h>
#include <kernelpad/runner/run_check.h>

#include <cmath>

namespace kernelpad::cli {

Connection::Connection(Result& result, DevicesRequest search, double timeout)
    : result_(result), search_(std::move(search)), limit_(std::llround(std::ceil(timeout * 1e3)))
{
}

const DeviceList& Connection::devices()
{
    if (!devices_) {
        DeviceSearch search(client_);
        devices_ = await<DeviceList>([&](const auto& onEnd) { search.start(search_, onEnd); });
        for (const DriverProblem& problem : devices_->problems)
            result_.warnings.emplace_back(trim(problemReport(problem)));
    }
    return *devices_;
}

void Connection::requireDevice()
{
    const std::vector<PlatformInfo>& platforms = devices().platforms;
    if (std::ranges::any_of(allDevices(platforms), &DeviceInfo::usable))
        return;
    if (const std::string missing = missingForSimulation();
        !missing.empty() && choosesSimulator(search_.device))
        throw Error(ErrorKind::Device, missing);
    std::string finding = platforms.empty() && devices().problems.empty()
                              ? "No OpenCL platform was found.\n"
                              : "No OpenCL device can be used.\n";
    for (const DriverProblem& problem : devices().problems)
        finding += problem.library + ": " + problem.message + '\n';
    for (const PlatformInfo& platform : platforms)
        if (platform.devices.empty())
            finding += platformReport(platform);
    for (const DeviceInfo& device : allDevices(platforms))
        finding += device.name + ": " + device.unusableReason + '\n';
    throw Error(ErrorKind::Device,
                finding + std::string(trim(adviceText(driverAdvice(platforms)))));
}

std::optional<DeviceInfo> Connection::usersDevice()
{
    const std::vector<DeviceInfo> all = allDevices(devices().platforms);
    if (search_.device.empty() && std::ranges::none_of(all, &DeviceInfo::usable))
        return std::nullopt;
    return selectDevices(all, search_.device.empty() ? selectorFromEnvironment() : search_.device)
        .front();
}

Client& Connection::client()
{
    requireDevice();
    return client_;
}

RunOutcome Connection::run(RunRequest request)
{
    return await<RunOutcome>([&](const auto& onEnd) {
        startRun(client(), std::move(request), {.onEnd = onEnd}, limit_);
    });
}

SimulationReport Connection::simulate(const SimulationRequest& request)
{
    return await<SimulationReport>(
        [&](const auto& onEnd) { simulator_.start(request, {.onEnd = onEnd}, limit_); });
}

SimulationReport Connection::check(RunRequest request, RunReport& report)
{
    if (!needsCheck(request.notebook, report))
        return {};
    request.inputs = report.inputs;
    const auto found = await<SimulationReport>(
        [&](const auto& onEnd) { startRunCheck(simulator_, request, *report.device, onEnd); });
    addCheck(report, found);
    return found;
}

void throwFirstError(const SimulationReport& report)
{
    if (!report.errors.empty())
        throw Error(report.errors.front().kind, report.errors.front().message);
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
        if (error.raisedAt && result.errors.empty())
            result.errorPlace = {{"file", QString::fromStdString(error.raisedAt->file)},
                                 {"line", error.raisedAt->line}};
        result.errors.emplace_back(error.kind, message);
    }
}

} // namespace kernelpad::cli
