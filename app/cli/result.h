#pragma once

#include <kernelpad/model/basics/formatted_errors.h>

#include <QJsonObject>
#include <fmt/core.h>

#include <vector>

namespace kernelpad::cli {

/// A verb's output, as JSON and as text. A verb fills it as it goes, so all that it found out
/// before an error is still printed.
struct Result {
    bool isJson = false; ///< which of the two is going to be printed
    QJsonObject json;
    std::string text;
    std::vector<std::string> warnings;
    std::vector<Error> errors; ///< the first decides the exit code
    QJsonObject errorPlace;    ///< `file` and `line`, if the first error has them

    template <typename... Arguments>
    void warn(fmt::format_string<Arguments...> message, Arguments&&... arguments)
    {
        warnings.push_back(fmt::format(message, std::forward<Arguments>(arguments)...));
    }
    void addWarnings(const std::vector<std::string>& more)
    {
        warnings.insert(warnings.end(), more.begin(), more.end());
    }
};

/// Prints the result, and returns the exit code.
int finish(Result result);

} // namespace kernelpad::cli
