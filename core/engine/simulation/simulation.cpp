#include <kernelpad/compute/platform.h>
#include <kernelpad/engine/checks.h>
#include <kernelpad/engine/simulation/probe.h>
#include <kernelpad/engine/simulation/simulated_run.h>
#include <kernelpad/engine/simulation/simulation.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/protocol/drivers.h>

#include <QLibrary>

namespace kernelpad {

SimulatorControl& simulatorControl()
{
    static SimulatorControl& control = []() -> SimulatorControl& {
        for (const Platform& platform : Platform::all())
            if (void* function = clGetExtensionFunctionAddressForPlatform(
                    platform.handle(), SimulatorControl::functionName))
                return *reinterpret_cast<SimulatorControl* (*)()>(function)();
        // OpenCL's loader drops a driver without a word, so this asks the system for its reason.
        QLibrary library(qEnvironmentVariable(simulatorVariable));
        library.load();
        throw deviceError("The simulator can't be loaded. {}", library.errorString().toStdString());
    }();
    return control;
}

std::optional<DeviceInfo> limitsFor(const SimulationRequest& request)
{
    const DeviceInfo device = request.device.value_or(DeviceInfo());
    return isSimulator(device) ? std::nullopt : std::optional(device);
}

SimulationReport simulateNotebook(const SimulationRequest& request, OpenDevice& device,
                                  Channel& channel)
{
    Job job(request.run, device, channel);
    job.request.depth =
        request.assembly.empty() ? RunRequest::Depth::Run : RunRequest::Depth::Build;
    job.quiet = true;
    if (!request.evaluateChecks)
        job.request.notebook.checks.clear();
    const Plan plan = inspect(job);
    SimulationReport report{.inputs = job.report.inputs};
    if (job.report.build && !job.report.build->ok)
        report.diagnostics = job.report.build->diagnostics;
    if (job.report.build)
        report.kernels = job.report.build->kernels;

    if (job.report.errors.empty())
        attempt(job.report.errors, {}, [&] {
            if (!request.assembly.empty() && plan.program) {
                const AssembledSource& source = plan.program->source();
                report.assembly = readAssembly(
                    simulatorControl().assemblyFor(source.text, source.options, request.assembly),
                    source);
                return;
            }
            if (request.probe)
                return probeLaunch(request, job, plan, simulatorControl(), report);
            // Without poison, an output that was never written could happen to be right.
            DeviceArrays arrays(job, plan.onDevice,
                                request.evaluateChecks ? DeviceArrays::Protection::Guarded
                                                       : DeviceArrays::Protection::Bare);
            SimulatedRun(request, job, plan, simulatorControl(), report).run(arrays);
            if (request.evaluateChecks && report.findings.empty() && report.gaps.empty() &&
                !request.trace) {
                arrays.readBack();
                runChecks(job);
                report.checks = job.report.checks;
            }
        });
    report.errors = std::move(job.report.errors);
    return report;
}

} // namespace kernelpad
