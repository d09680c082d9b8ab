#include <kernelpad/engine/checks.h>
#include <kernelpad/engine/simulation/simulated_run.h>
#include <kernelpad/engine/simulation/simulation.h>
#include <kernelpad/model/basics/formatted_errors.h>

#include <QLibrary>

namespace kernelpad {
namespace {

ListenFunction loadPlugIn(const std::filesystem::path& file)
{
    QLibrary library(QString::fromStdString(file.string()));
    const QFunctionPointer listen = library.resolve(listenFunctionName);
    if (!listen)
        throw deviceError("Kernelpad's plug-in for Oclgrind can't be loaded. Install the "
                          "version of Oclgrind that it was built for, or build it again. {}",
                          library.errorString().toStdString());
    return reinterpret_cast<ListenFunction>(listen);
}

/// The work-item functions of OpenCL C 2.0, for a program that asks for that or later. In any other
/// they may be the user's own. Oclgrind splits its options at blanks.
QByteArray laterFunctions(const std::string& options)
{
    if (options.find("-cl-std=CL2") == std::string::npos &&
        options.find("-cl-std=CL3") == std::string::npos)
        return {};
    return " -Dwork_group_barrier(fences,...)=barrier(fences)"
           " -Dget_enqueued_local_size=get_local_size"
           " -Dget_local_linear_id()=((get_local_id(2)*get_local_size(1)+get_local_id(1))"
           "*get_local_size(0)+get_local_id(0))"
           " -Dget_global_linear_id()=(((get_global_id(2)-get_global_offset(2))*get_global_size(1)"
           "+get_global_id(1)-get_global_offset(1))*get_global_size(0)"
           "+get_global_id(0)-get_global_offset(0))";
}

} // namespace

void prepareOclgrind(const SimulationRequest& request)
{
    loadPlugIn(request.plugIn);
    const auto set = [](const char* name, std::uint64_t value, std::uint64_t otherwise) {
        qputenv(name, QByteArray::number(
                          std::min<qulonglong>(value != 0 ? value : otherwise, UINT32_MAX)));
    };
    const DeviceInfo device = request.device.value_or(DeviceInfo());
    set("OCLGRIND_MAX_WGSIZE", device.maxWorkGroupSize, 8192);
    set("OCLGRIND_LOCAL_MEM_SIZE", device.localMemSize, 16 << 20);
    set("OCLGRIND_COMPUTE_UNITS", device.computeUnits, 1);
    set("OCLGRIND_CONSTANT_MEM_SIZE", device.maxConstantBufferSize, UINT32_MAX);
    set("OCLGRIND_GLOBAL_MEM_SIZE", 0, UINT32_MAX);
    qputenv("OCLGRIND_PLUGINS", request.plugIn.filename().c_str());
    // An optimiser moves and drops accesses, and with them the lines.
    // Oclgrind can run little of what a later standard compiles to.
    qputenv("OCLGRIND_BUILD_OPTIONS",
            "-cl-opt-disable -cl-std=CL1.2" + laterFunctions(request.run.notebook.program.options));
    // The plug-in chooses the work-groups, so Oclgrind needn't list them all.
    qputenv("OCLGRIND_QUICK", "1");
    qputenv("KERNELPAD_DEVICE", "Oclgrind");
}

SimulationReport simulateNotebook(const SimulationRequest& request, OpenDevice& device,
                                  Channel& channel)
{
    const ListenFunction listen = loadPlugIn(request.plugIn);
    listen(nullptr);
    Job job(request.run, device, channel);
    job.request.depth = RunRequest::Depth::Run;
    job.quiet = true;
    if (!request.evaluateChecks)
        job.request.notebook.checks.clear();
    const Plan plan = inspect(job);
    SimulationReport report{.inputs = job.report.inputs};
    if (job.report.build && !job.report.build->ok)
        report.diagnostics = job.report.build->diagnostics;

    if (job.report.errors.empty())
        attempt(job.report.errors, {}, [&] {
            DeviceArrays arrays(job, plan.onDevice, DeviceArrays::Protection::Bare);
            SimulatedRun(request, job, plan, listen, report).run(arrays);
            if (request.evaluateChecks && report.findings.empty() && report.gaps.empty() &&
                !request.trace) {
                arrays.readBack();
                runChecks(job);
            }
        });
    report.errors = std::move(job.report.errors);
    return report;
}

} // namespace kernelpad
