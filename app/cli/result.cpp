#include "result.h"
#include "json.h"

#include <QJsonDocument>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace kernelpad::cli {
namespace {

int exitCode(ErrorKind kind)
{
    if (kind == ErrorKind::Usage || kind == ErrorKind::Input)
        return 2;
    return kind == ErrorKind::Device ? 3 : 1;
}

/// A reader that has seen enough, such as `head`, is no failure.
bool print(std::FILE* stream, std::string_view text)
{
    const bool written =
        std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
    return written || errno == EPIPE;
}

std::string jsonText(Result result)
{
    result.json["ok"] = result.errors.empty();
    result.json["warnings"] = toJson(result.warnings);
    std::string message;
    for (const Error& error : result.errors)
        message += (message.empty() ? "" : "\n") + std::string(error.what());
    if (!result.errors.empty())
        result.json["error"] =
            merged(errorJson(result.errors.front().kind(), message), result.errorPlace);
    return QJsonDocument(result.json).toJson().toStdString();
}

} // namespace

int finish(Result result)
{
    const bool printed = print(stdout, result.isJson ? jsonText(result) : result.text);
    if (!printed)
        result.errors.emplace_back(ErrorKind::Input, std::string("The output can't be written: ") +
                                                         std::strerror(errno) + '.');
    if (!result.isJson || !printed) {
        for (const std::string& warning : result.warnings)
            print(stderr, "warning: " + warning + '\n');
        for (const Error& error : result.errors)
            print(stderr, "error: " + std::string(error.what()) + '\n');
    }
    return result.errors.empty() ? 0 : exitCode(result.errors.front().kind());
}

} // namespace kernelpad::cli
