#include "connection.h"
#include "interruption.h"
#include "json.h"
#include "verb.h"

#include <kernelpad/capture/launch_notebook.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/basics/text.h>
#include <kernelpad/model/basics/units.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/model/system/processes.h>
#include <kernelpad/model/system/system.h>

#include <QProcess>
#include <QTemporaryDir>

#include <set>

namespace kernelpad::cli {
namespace {

struct CaptureOptions {
    std::string out = "captured";
    CaptureChoice choice;
    double timeout = 60;
    std::vector<std::string> command;
};

/// Runs the user's program, and returns its exit code. As in a shell, that is 128 + N if signal N
/// has killed it.
int runCaptured(const CaptureOptions& options, const std::filesystem::path& records, Result& result)
{
    QProcess process;
    process.setProcessEnvironment(captureEnvironment(options.choice, records));
    process.setProcessChannelMode(QProcess::ForwardedChannels);
    process.setInputChannelMode(QProcess::ForwardedInputChannel);
    process.setChildProcessModifier([isJson = result.isJson] {
        endWithParent();
        if (isJson)
            sendOutputToErrors();
    });
    const std::vector<QString> words = listOf(options.command, QString::fromStdString);
    process.start(words.front(), {words.begin() + 1, words.end()});
    if (!process.waitForStarted(-1))
        throw inputError("'{}' can't be started: {}.", options.command.front(),
                         process.errorString().toStdString());

    // A terminal's Ctrl+C has reached the program too, and it gets a moment to end by itself.
    const Interruption interruption([&] {
        QTimer::singleShot(std::chrono::milliseconds(500), &process, &QProcess::terminate);
        QTimer::singleShot(std::chrono::seconds(3), &process, &QProcess::kill);
    });
    QEventLoop loop;
    QObject::connect(&process, &QProcess::finished, &loop, &QEventLoop::quit);
    if (process.state() != QProcess::NotRunning)
        loop.exec();
    if (process.exitStatus() == QProcess::CrashExit)
        result.warn("The program ended with {}. What was taken until then is kept.",
                    describeSignal(process.exitCode()));
    else if (process.exitCode() != 0)
        result.warn("The program ended with status {}.", process.exitCode());
    return process.exitCode() + (process.exitStatus() == QProcess::CrashExit ? 128 : 0);
}

/// Makes the notebook of one launch, and runs it to see that it gives the program's results.
class Replayer {
public:
    Replayer(const CapturedLaunch& launch, const CaptureOptions& options, Connection& connection)
        : launch_(launch), connection_(connection),
          made_(launch, options.out,
                std::filesystem::path(options.command.front()).filename().string()),
          request_{.folder = std::filesystem::absolute(options.out)}
    {
        for (const DeviceInfo& device : allDevices(connection.devices().platforms))
            if (request_.device.empty() && trim(device.name) == trim(launch.device))
                request_.device = device.id;
    }

    /// Throws an Error, and leaves no file, if there can be no notebook.
    QJsonObject make()
    try {
        const RunReport built = replay(made_.notebook());
        const KernelSignature* kernel =
            built.build ? findNamed(built.build->kernels, launch_.kernel.name) : nullptr;
        if (!kernel)
            throw inputError("It doesn't build again. {}",
                             built.errors.empty() ? "" : built.errors.front().message);
        made_.addLaunch(*kernel, programText(*built.build));

        RunReport report;
        const std::vector<std::string> outputs =
            launch_.hasEnded ? findOutputs(report) : std::vector<std::string>();
        const std::string remark = remarkOn(report);
        made_.save(outputs, remark);
        return {
            {"kernel", toJson(launch_.kernel.name)},
            {"file", toJson(std::filesystem::absolute(made_.file()).lexically_normal().string())},
            {"launch", toJson(launch_.range.number)},
            {"launches", toJson(launch_.kernel.launches)},
            {"ms", report.ran ? toJson(kernelSeconds(report) * 1e3) : QJsonValue()},
            {"replays", report.ran && report.errors.empty()},
            {"note", nullIfEmpty(std::string(trim(remark + ' ' + launch_.notes)))}};
    } catch (const std::runtime_error&) {
        made_.discard();
        throw;
    }

private:
    RunReport replay(const Notebook& notebook)
    {
        request_.notebook = notebook;
        RunReport report = connection_.run(request_).report;
        if (!report.inputs.empty())
            request_.inputs = report.inputs;
        return report;
    }

    /// The arrays whose first values don't matter, so that they can be outputs. `report` is set to
    /// a run of the notebook with those outputs.
    std::vector<std::string> findOutputs(RunReport& report)
    {
        const auto holds = [&](const std::vector<std::string>& outputs) {
            RunReport tried = replay(made_.withOutputs(outputs));
            const bool passes =
                tried.errors.empty() && tried.warnings.size() <= report.warnings.size();
            if (passes)
                report = std::move(tried);
            return passes;
        };
        report = replay(made_.notebook());
        std::vector<std::string> outputs;
        if (!report.errors.empty())
            return outputs;
        for (const std::string& name : made_.likelyOutputs()) {
            outputs.push_back(name);
            if (!holds(outputs))
                outputs.pop_back();
        }
        // Take the time from a second run, as that of a first launch may include compiling.
        if (outputs.empty())
            holds({});
        return outputs;
    }

    std::string remarkOn(const RunReport& report) const
    {
        if (!launch_.hasEnded)
            return "The launch never ended in the program, so there are no results to check.";
        if (report.errors.empty())
            return made_.notebook().checks.empty() ? "It changed no array, so there is no check."
                                                   : "";
        if (report.errors.front().kind == ErrorKind::Check)
            return "Run again, it gives other results than in the program. It may have a race, add "
                   "floats in no fixed order, or read memory that it wasn't given.";
        return "It doesn't run again as it is. " + report.errors.front().message;
    }

    const CapturedLaunch& launch_;
    Connection& connection_;
    LaunchNotebook made_;
    RunRequest request_;
};

std::string describeCapture(const QJsonObject& capture, const std::filesystem::path& out)
{
    return fmt::format(
        "{}: launch {} of {}{}\n{}",
        (out / QFileInfo(capture["file"].toString()).fileName().toStdString()).string(),
        formatCount(capture["launch"].toInteger() + 1),
        formatCount(capture["launches"].toInteger()),
        capture["ms"].isNull() ? "" : ", " + formatDuration(capture["ms"].toDouble() / 1e3),
        capture["note"].isNull() ? "" : "    " + capture["note"].toString().toStdString() + '\n');
}

std::string whyNothing(const Captured& captured, const CaptureChoice& choice)
{
    if (!captured.usedOpenCl)
        return "The program never asked OpenCL's loader for a platform, or it set OCL_ICD_VENDORS "
               "itself.";
    std::set<std::string> launched;
    for (const SeenKernel& kernel : captured.kernels)
        launched.insert(fmt::format("{} ({})", kernel.name, formatCount(kernel.launches, "time")));
    if (launched.empty())
        return "The program launched no kernel.";
    const std::vector<std::string> names = namesOf(captured.kernels);
    return fmt::format("The program launched {}.{}", joinWords({launched.begin(), launched.end()}),
                       choice.kernel.empty() || std::ranges::count(names, choice.kernel) > 0
                           ? ""
                           : didYouMean(choice.kernel, names));
}

void capture(const CaptureOptions& options, Result& result)
{
    if (options.command.empty())
        throw usageError("Name the program to run after --, as in: capture -- python3 main.py");
    if (options.choice.count == 0)
        throw usageError("--count takes a number from 1 up.");
    std::error_code failure;
    const bool isNew = std::filesystem::create_directories(options.out, failure);
    QTemporaryDir records(
        QDir(QString::fromStdString(options.out)).absoluteFilePath(".records-XXXXXX"));
    if (!records.isValid())
        throw inputError("Nothing can be written to '{}': {}.", options.out,
                         failure ? failure.message() : records.errorString().toStdString());
    const auto tidyUp = qScopeGuard([&] {
        records.remove();
        if (isNew)
            std::filesystem::remove(options.out, failure); // only if it is empty
    });

    result.json["program_exit"] = runCaptured(options, records.path().toStdString(), result);
    const Captured captured = readRecords(records.path().toStdString());
    QJsonArray captures;
    QJsonArray missed;
    const auto miss = [&](const std::string& kernel, const std::string& reason) {
        missed.append(QJsonObject{{"kernel", toJson(kernel)}, {"reason", toJson(reason)}});
        result.warn("A launch of {} is not captured. {}", kernel, reason);
    };
    Connection connection(result, {DevicesRequest::Test::All}, options.timeout);
    for (const CapturedLaunch& launch : captured.launches) {
        try {
            const QJsonObject made = Replayer(launch, options, connection).make();
            captures.append(made);
            result.text += describeCapture(made, options.out);
        } catch (const std::runtime_error& error) {
            miss(launch.kernel.name, error.what());
        }
    }
    for (const SeenKernel& kernel : captured.kernels)
        if (!kernel.problem.empty())
            miss(kernel.name, kernel.problem);
    result.json["captures"] = captures;
    result.json["not_captured"] = missed;
    if (captures.isEmpty())
        throw inputError("No launch was captured. {}", whyNothing(captured, options.choice));
}

} // namespace

void addCapture(Verb& program)
{
    Verb& verb =
        program.add("capture", "Run any OpenCL program, and make notebooks of its launches");
    CaptureOptions& options = verb.does(capture);
    verb.text("--out", options.out, "FOLDER", "For the notebooks; by default, captured");
    verb.text("--kernel", options.choice.kernel, "NAME", "Only this kernel");
    verb.count("--skip", options.choice.skip, "N", "Pass over each kernel's first N launches");
    verb.count("--count", options.choice.count, "N", "Take N launches of each; by default 1");
    verb.count("--limit", options.choice.limit, "MIB", "Of the disk; by default 4096");
    verb.seconds("--timeout", options.timeout, "For running a notebook again; by default 60");
    verb.arguments("PROGRAM", options.command, "After --: the program and its arguments");
}

} // namespace kernelpad::cli
