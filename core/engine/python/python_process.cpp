#include <kernelpad/engine/python/python_process.h>
#include <kernelpad/io/files.h>
#include <kernelpad/model/basics/formatted_errors.h>
#include <kernelpad/model/system/processes.h>
#include <kernelpad/model/system/system.h>
#include <kernelpad/notebook/problem.h>
#include <kernelpad/protocol/drivers.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>
#include <QScopeGuard>

namespace kernelpad {
namespace {

constexpr auto pythonVariable = "KERNELPAD_PYTHON";
/// Read at the program's start, because Khronos's OpenCL loader cuts the list short in the
/// environment itself. The user's Python gets the whole list.
const QString listedDrivers = qEnvironmentVariable(driverFilesVariable);
constexpr QByteArrayView replyMark = "\nkernelpad-reply ";

QString asQt(std::string_view text)
{
    return QString::fromUtf8(text);
}

QJsonArray shapeJson(const Shape& shape)
{
    QJsonArray lengths;
    for (const std::size_t length : shape)
        lengths.append(static_cast<qint64>(length));
    return lengths;
}

QJsonArray partsJson(const PythonCode& code)
{
    QJsonArray parts;
    for (const SourcePart& part : code.parts)
        parts.append(
            QJsonObject{{"name", asQt(part.name)},
                        {"folder", asQt(part.folder.string())},
                        {"bytes", QString(QByteArray::fromStdString(part.bytes).toHex())}});
    return parts;
}

/// As text, since JSON has no large integers and no infinity.
QJsonObject numberJson(const expr::Value& value)
{
    const char* type = std::holds_alternative<double>(value)                 ? "float"
                       : std::holds_alternative<std::complex<double>>(value) ? "complex"
                                                                             : "int";
    return {{"type", type}, {"number", asQt(expr::formatValue(value))}};
}

[[noreturn]] void throwException(const QJsonObject& reply)
{
    const Diagnostic at{.file = reply["file"].toString().toStdString(),
                        .line = reply["line"].toInt(),
                        .message = reply["error"].toString().toStdString()};
    if (at.line == 0)
        throw Error(ErrorKind::Python, at.message);
    throw ProblemError({.kind = ErrorKind::Python,
                        .message = fmt::format("{}:{}: {}", at.file, at.line, at.message),
                        .raisedAt = at});
}

} // namespace

PythonProcess::PythonProcess(ArrayFiles& files) : files_(files) {}

PythonProcess::~PythonProcess() = default;

std::optional<QJsonObject> PythonProcess::awaitReply()
{
    do {
        received_ += process_->readAll();
        const qsizetype mark = received_.indexOf(replyMark);
        const qsizetype end = mark < 0 ? -1 : received_.indexOf('\n', mark + 1);
        if (end < 0)
            continue;
        const QByteArray line = received_.first(end).sliced(mark + replyMark.size());
        received_.remove(0, end + 1);
        return QJsonDocument::fromJson(line).object();
    } while (process_->waitForReadyRead(-1));
    return std::nullopt;
}

void PythonProcess::failAfterExit(const std::string& what)
{
    process_->waitForFinished();
    const std::string cause = process_->exitStatus() == QProcess::CrashExit
                                  ? describeSignal(process_->exitCode())
                                  : fmt::format("status {}", process_->exitCode());
    process_.reset();
    throw Error(ErrorKind::Python, fmt::format("Python ended with {} {}.", cause, what));
}

void PythonProcess::start()
{
    const QString chosen = qEnvironmentVariable(pythonVariable);
    const QString script = asQt(io::readResource(":/python/serve.py"));
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    if (!listedDrivers.isEmpty())
        environment.insert(driverFilesVariable, listedDrivers);
    std::string why = "No python3 was found";
    for (const QString& program :
         chosen.isEmpty() ? QStringList{"python3", systemPython} : QStringList{chosen}) {
        received_.clear();
        loaded_.reset();
        process_ = std::make_unique<QProcess>();
        process_->setProcessChannelMode(QProcess::ForwardedOutputChannel);
        process_->setProcessEnvironment(environment);
        process_->setReadChannel(QProcess::StandardError);
        process_->setChildProcessModifier(endWithParent);
        process_->start(program, {"-c", script});
        if (!process_->waitForStarted(-1)) {
            if (!chosen.isEmpty())
                why = fmt::format("{} is '{}', which can't be started", pythonVariable,
                                  chosen.toStdString());
            continue;
        }
        const std::optional<QJsonObject> reply = awaitReply();
        if (reply && reply->contains("ready"))
            return;
        process_->waitForFinished();
        why = reply ? program.toStdString() + " has no NumPy"
                    : fmt::format("{} didn't start as Python 3.8 or later does ({})",
                                  program.toStdString(),
                                  received_.trimmed().split('\n').back().toStdString());
    }
    process_.reset();
    throw Error(ErrorKind::Python,
                fmt::format("This needs Python with NumPy. {}. Install both, as with 'sudo apt "
                            "install python3-numpy', or set {} to an interpreter that has NumPy.",
                            why, pythonVariable));
}

PythonAnswer PythonProcess::call(const PythonCode& code, const std::filesystem::path& folder,
                                 const PythonCall& call, bool keepsFiles)
{
    if (!process_)
        start();
    std::vector<std::string> temporary; // files that are there for this call alone
    const auto tidyUp = qScopeGuard([&] {
        for (const std::string& name : temporary)
            QFile::remove(files_.pathOf(name));
    });

    QJsonArray operands;
    for (const auto& [argument, value] : call.operands) {
        QJsonObject operand;
        if (const Array* array = std::get_if<Array>(&value)) {
            const bool isShared = files_.isInFile(*array);
            const std::string name = files_.nameOf(*array);
            if (!isShared && !name.empty())
                temporary.push_back(name);
            operand = {{"file", name.empty() ? "" : files_.pathOf(name)},
                       {"dtype", asQt(dtypeName(array->dtype()))},
                       {"shape", shapeJson(array->shape())}};
        } else {
            operand = numberJson(std::get<expr::Value>(value));
        }
        operand["name"] = asQt(argument.name);
        operand["positional"] = argument.isPositional;
        operands.append(operand);
    }
    std::vector<std::string> names;
    QJsonArray results;
    for (const PythonResult& result : call.results)
        results.append(QJsonObject{{"name", asQt(result.name)},
                                   {"file", files_.pathOf(names.emplace_back(files_.newName()))},
                                   {"dtype", result.dtype ? asQt(dtypeName(*result.dtype)) : ""},
                                   {"shape", shapeJson(result.shape)}});
    if (!keepsFiles)
        temporary.insert(temporary.end(), names.begin(), names.end());

    QJsonObject request{{"function", asQt(call.function)},
                        {"seed", QString::number(call.seed)},
                        {"operands", operands},
                        {"results", results}};
    if (std::exchange(loaded_, code.parts) != code.parts) {
        request["parts"] = partsJson(code);
        request["folder"] = asQt((std::filesystem::current_path() / folder).string());
    }
    files_.makeFolder();
    process_->write(QJsonDocument(request).toJson(QJsonDocument::Compact) + '\n');
    const std::optional<QJsonObject> reply = awaitReply();
    if (!reply)
        failAfterExit("in " + call.function + "()");
    if (reply->contains("error")) {
        loaded_.reset();
        throwException(*reply);
    }

    PythonAnswer answer;
    for (std::size_t i = 0; i < names.size(); ++i)
        answer.arrays.push_back(files_.open(
            names[i], parseDType((*reply)["dtypes"][static_cast<int>(i)].toString().toStdString()),
            call.results[i].shape));
    for (const QString& file : (*reply)["reads"].toVariant().toStringList())
        answer.reads.emplace_back(file.toStdString());
    return answer;
}

} // namespace kernelpad
