#pragma once

#include "support/test.h"

#include <kernelpad/expr/evaluate.h>

#include <QProcess>

namespace kernelpad::test {

/// The value of a text, as text: that shows its type too.
inline std::string valueOf(std::string_view text, const expr::Scope& scope = expr::MapScope())
{
    return expr::formatValue(expr::evaluate(expr::Expression::parse(text), scope));
}

template <typename T>
std::vector<T> elementsOf(const Array& array)
{
    const std::span<const T> values = array.values<T>();
    return {values.begin(), values.end()};
}

/// The tab-separated fields of each line that a script in tests/expr prints; none if it fails.
inline std::vector<std::vector<std::string>> rowsFromPython(const QString& script)
{
    QProcess python;
    python.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    python.start("/usr/bin/python3", {"tests/expr/" + script});
    std::vector<std::vector<std::string>> rows;
    if (!python.waitForFinished(300'000) || python.exitCode() != 0)
        return rows;
    for (const QByteArray& line : python.readAllStandardOutput().trimmed().split('\n')) {
        rows.emplace_back();
        for (const QByteArray& field : line.split('\t'))
            rows.back().push_back(field.toStdString());
    }
    return rows;
}

} // namespace kernelpad::test
