#pragma once

#include <kernelpad/measure/statistics.h>
#include <kernelpad/protocol/report.h>

#include <QJsonArray>
#include <QJsonObject>

// The shapes of the JSON output, which other programs rely on (docs/command-line.md).

namespace kernelpad::cli {

QJsonValue toJson(std::string_view text);
QJsonValue toJson(std::uint64_t number);
/// Null for NaN and infinity, which JSON can't spell.
QJsonValue toJson(double number);
QJsonObject toJson(const DeviceInfo& device);
QJsonObject toJson(const Diagnostic& diagnostic);
QJsonObject toJson(const KernelArgument& argument);
QJsonObject toJson(const KernelSignature& kernel);
QJsonObject toJson(const ArrayValues& values);
QJsonObject toJson(const StepResult& step);
QJsonObject toJson(const std::vector<Property>& properties);

QJsonObject comparisonJson(const std::optional<Comparison>& comparison);
QJsonObject errorJson(ErrorKind kind, std::string_view message);
/// A time, and the rates of so many bytes and operations in it.
QJsonObject figuresJson(const Estimate& time, const StepResult& work);
/// Where the times come from: "simulated", "host" or "device".
const char* clockName(bool usesHostClock, bool isSimulated);
/// A parameter's value: a number if the expression is one, and otherwise its text.
QJsonValue valueJson(const std::string& text);
/// With the keys of both; those of `more` win.
QJsonObject merged(QJsonObject json, const QJsonObject& more);

/// A list of what `convert` makes of each item.
template <typename List, typename Convert>
QJsonArray listJson(const List& list, Convert convert)
{
    QJsonArray array;
    for (const auto& item : list)
        array.append(convert(item));
    return array;
}

template <typename T>
QJsonArray toJson(const std::vector<T>& list)
{
    return listJson(list, [](const T& item) { return toJson(item); });
}

template <typename T>
QJsonValue toJson(const std::optional<T>& value)
{
    return value ? QJsonValue(toJson(*value)) : QJsonValue();
}

/// Null for an empty text or list.
template <typename T>
QJsonValue nullIfEmpty(const T& value)
{
    return value.empty() ? QJsonValue() : QJsonValue(toJson(value));
}

/// The keys of `run`.
QJsonObject toJson(const RunReport& report, const Notebook& notebook);

} // namespace kernelpad::cli
