#include "json.h"

#include <kernelpad/expr/evaluate.h>
#include <kernelpad/model/devices/device_filter.h>
#include <kernelpad/model/source/build_log.h>

#include <cmath>

namespace kernelpad::cli {
namespace {

QJsonValue indexJson(const std::optional<expr::Mismatch>& mismatch)
{
    return mismatch ? toJson(mismatch->index) : QJsonValue();
}

QJsonObject checkJson(const CheckResult& result, const Check& check)
{
    const expr::CheckOutcome& outcome = result.outcome;
    return {{"array", nullIfEmpty(check.array)},
            {"value", nullIfEmpty(check.value)},
            {"passed", outcome.passed},
            {"error_norm", toJson(outcome.errorNorm)},
            {"mismatches", toJson(outcome.mismatches)},
            {"first_mismatch", indexJson(outcome.first)},
            {"worst_mismatch", indexJson(outcome.worst)},
            {"message", toJson(result.message)}};
}

} // namespace

QJsonValue toJson(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

QJsonValue toJson(std::uint64_t number)
{
    return number <= INT64_MAX ? QJsonValue(static_cast<qint64>(number))
                               : QJsonValue(static_cast<double>(number));
}

QJsonValue toJson(double number)
{
    return std::isfinite(number) ? QJsonValue(number) : QJsonValue();
}

QJsonObject toJson(const DeviceInfo& device)
{
    QJsonObject json{{"id", toJson(device.id)},
                     {"platform", toJson(device.platform)},
                     {"name", toJson(device.name)},
                     {"type", toJson(deviceTypeName(device.type))},
                     {"vendor", toJson(device.vendor)},
                     {"usable", device.usable()},
                     {"driver", toJson(device.driverVersion)},
                     {"compute_units", toJson(device.computeUnits)}};
    if (!device.usable())
        json["reason"] = toJson(device.unusableReason);
    return json;
}

QJsonObject toJson(const std::vector<Property>& properties)
{
    const auto value = []<typename T>(const T& item) -> QJsonValue {
        if constexpr (std::is_same_v<T, bool>)
            return item;
        else
            return toJson(item);
    };
    QJsonObject json;
    for (const Property& property : properties)
        json[QString::fromStdString(property.name)] = std::visit(value, property.value);
    return json;
}

QJsonObject toJson(const Diagnostic& diagnostic)
{
    return {{"severity", toJson(severityName(diagnostic.severity))},
            {"file", toJson(diagnostic.file)},
            {"line", diagnostic.line},
            {"column", diagnostic.column},
            {"message", toJson(diagnostic.message)}};
}

QJsonObject toJson(const KernelArgument& argument)
{
    constexpr std::array spaces{"private", "global", "constant", "local"};
    return {{"name", toJson(argument.name)},
            {"type", toJson(argument.typeName)},
            {"space", spaces.at(static_cast<std::size_t>(argument.space))}};
}

QJsonObject toJson(const KernelSignature& kernel)
{
    QJsonObject json{{"name", toJson(kernel.name)},
                     {"args", toJson(kernel.args)},
                     {"private_memory", toJson(kernel.privateMemory)},
                     {"local_memory", toJson(kernel.localMemory)},
                     {"max_work_group_size", toJson(kernel.maxWorkGroupSize)},
                     {"preferred_multiple", toJson(kernel.preferredMultiple)}};
    if (kernel.registers)
        json["registers"] = toJson(*kernel.registers);
    if (kernel.spillBytes)
        json["spill_bytes"] = toJson(*kernel.spillBytes);
    return json;
}

QJsonObject toJson(const ArrayValues& values)
{
    const ArraySummary& summary = values.summary;
    return {{"dtype", toJson(dtypeName(values.array.dtype()))},
            {"shape", toJson(values.array.shape())},
            {"min", toJson(summary.min)},
            {"max", toJson(summary.max)},
            {"mean", toJson(summary.mean)},
            {"norm", toJson(summary.norm)},
            {"nan_count", toJson(summary.nanCount)},
            {"inf_count", toJson(summary.infCount)},
            {"unwritten_count", toJson(summary.unwrittenCount)}};
}

QJsonObject toJson(const StepResult& step)
{
    return {{"name", toJson(step.name)},
            {"ms", toJson(step.seconds * 1e3)},
            {"launches", toJson(step.launches)},
            {"global", toJson(step.global)},
            {"local", nullIfEmpty(step.local)}};
}

QJsonObject comparisonJson(const std::optional<Comparison>& comparison)
{
    if (!comparison)
        return {{"verdict", "unknown"},
                {"speed_up", QJsonValue()},
                {"speed_up_low", QJsonValue()},
                {"speed_up_high", QJsonValue()}};
    constexpr std::array verdicts{"faster", "slower", "same", "unknown"};
    return {{"verdict", verdicts.at(static_cast<std::size_t>(comparison->verdict))},
            {"speed_up", comparison->speedUp},
            {"speed_up_low", comparison->low},
            {"speed_up_high", comparison->high}};
}

QJsonObject errorJson(ErrorKind kind, std::string_view message)
{
    return {{"kind", toJson(errorKindName(kind))}, {"message", toJson(message)}};
}

QJsonObject figuresJson(const Estimate& time, const StepResult& work)
{
    const auto rate = [&](double amount) {
        return amount > 0 && !work.simulated ? toJson(amount / time.median / 1e9) : QJsonValue();
    };
    return {{"ms", time.median * 1e3},
            {"low_ms", time.low * 1e3},
            {"high_ms", time.high * 1e3},
            {"min_ms", time.min * 1e3},
            {"max_ms", time.max * 1e3},
            {"spread", time.spread},
            {"count", toJson(time.count)},
            {"gb_per_s", rate(work.bytes)},
            {"gflop_per_s", rate(work.flops)},
            {"bytes", work.knowsBytes ? toJson(work.bytes) : QJsonValue()},
            {"flops", work.knowsFlops ? toJson(work.flops) : QJsonValue()},
            {"scaled", work.scaled}};
}

const char* clockName(bool usesHostClock, bool isSimulated)
{
    return isSimulated ? "simulated" : usesHostClock ? "host" : "device";
}

QJsonValue valueJson(const std::string& text)
{
    try {
        const expr::Value value = expr::evaluate(expr::Expression::parse(text), expr::MapScope());
        const auto* whole = std::get_if<std::int64_t>(&value);
        return whole ? QJsonValue(qint64{*whole}) : toJson(expr::toDouble(value, ""));
    } catch (const Error&) {
        return toJson(text);
    }
}

QJsonObject merged(QJsonObject json, const QJsonObject& more)
{
    for (const QString& key : more.keys())
        json[key] = more[key];
    return json;
}

QJsonObject toJson(const RunReport& report, const Notebook& notebook)
{
    QJsonObject arrays;
    for (const ArrayResult& array : report.arrays) {
        if (!array.after)
            continue;
        QJsonObject json = toJson(*array.after);
        json["before"] = toJson(array.before);
        arrays[QString::fromStdString(array.name)] = json;
    }
    QJsonArray checks;
    for (const CheckResult& check : report.checks)
        checks.append(checkJson(check, notebook.checks.at(check.index)));
    const BuildResult build = report.build.value_or(BuildResult());
    return {
        {"device", toJson(report.device)},
        {"diagnostics", toJson(build.diagnostics)},
        {"arrays", arrays},
        {"steps", report.ran ? toJson(report.steps) : QJsonArray()},
        {"checks", checks},
        {"times", QJsonObject{{"build_ms", toJson(build.seconds * 1e3)},
                              {"upload_ms", toJson(report.upload.seconds * 1e3)},
                              {"read_back_ms", toJson(report.readBack.seconds * 1e3)},
                              {"clock", clockName(report.hostClock,
                                                  report.device && isSimulator(*report.device))}}}};
}

} // namespace kernelpad::cli
