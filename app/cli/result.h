#pragma once

#include <kernelpad/model/basics/error.h>

#include <QJsonObject>

#include <vector>

namespace kernelpad::cli {

/// What a verb has to say, in both forms. A verb fills it as it goes, so all that it found out
/// before an error is still printed.
struct Result {
    QJsonObject json;
    std::string text;
    std::vector<std::string> warnings;
    std::vector<Error> errors; ///< the first decides the exit code
};

/// Prints the result, and returns the exit code.
int finish(Result result, bool asJson);

} // namespace kernelpad::cli
