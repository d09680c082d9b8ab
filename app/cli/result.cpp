#include "result.h"
#include "json.h"

#include <QJsonDocument>

#include <cstdio>

namespace kernelpad::cli {
namespace {

int exitCode(ErrorKind kind)
{
    if (kind == ErrorKind::Usage || kind == ErrorKind::Input)
        return 2;
    return kind == ErrorKind::Device ? 3 : 1;
}

void print(std::FILE* stream, std::string_view text)
{
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

} // namespace

int finish(Result result, bool asJson)
{
    if (asJson) {
        result.json["ok"] = result.errors.empty();
        result.json["warnings"] = toJson(result.warnings);
        std::string message;
        for (const Error& error : result.errors)
            message += (message.empty() ? "" : "\n") + std::string(error.what());
        if (!result.errors.empty())
            result.json["error"] =
                QJsonObject{{"kind", toJson(errorKindName(result.errors.front().kind()))},
                            {"message", toJson(message)}};
        print(stdout, QJsonDocument(result.json).toJson().toStdString());
    } else {
        print(stdout, result.text);
        for (const std::string& warning : result.warnings)
            print(stderr, "warning: " + warning + '\n');
        for (const Error& error : result.errors)
            print(stderr, "error: " + std::string(error.what()) + '\n');
    }
    return result.errors.empty() ? 0 : exitCode(result.errors.front().kind());
}

} // namespace kernelpad::cli
