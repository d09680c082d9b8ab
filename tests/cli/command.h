#pragma once

#include "support/folder.h"
#include "support/signals.h"
#include "support/test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include <csignal>

namespace kernelpad::test {

struct Printed {
    int exit = -1; ///< also for a crash
    std::string out;
    std::string err;
    QJsonValue json; ///< undefined unless all of `out` is one object

    QJsonValue operator[](const char* key) const { return json[key]; }
    /// "2 usage: No such flag.", or "0" if all held.
    std::string verdict() const
    {
        const QJsonValue error = json["error"];
        if (json["ok"] != QJsonValue(exit == 0) || error.isObject() != (exit != 0) ||
            !json["warnings"].isArray())
            return "malformed: " + out + err;
        return exit == 0 ? "0"
                         : (QString::number(exit) + ' ' + error["kind"].toString() + ": " +
                            error["message"].toString())
                               .toStdString();
    }
    std::string warnings() const
    {
        return json["warnings"].toVariant().toStringList().join('\n').toStdString();
    }
};

/// The real kernelpad-cli, in a folder of its own and without a display.
struct Command {
    Folder folder;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();

    Command()
    {
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
            environment.remove(name);
    }

    /// Gives every driver one of the faults that faulty_driver.c lists.
    void useFaultyDriver(const QString& fault, const QString& trigger = "never")
    {
        environment.insert("LD_PRELOAD",
                           QCoreApplication::applicationDirPath() + "/faulty-driver.so");
        environment.insert("ASAN_OPTIONS",
                           qEnvironmentVariable("ASAN_OPTIONS") + ":verify_asan_link_order=0");
        environment.insert("TEST_DRIVER_FAULT", fault);
        environment.insert("TEST_DRIVER_TRIGGER", trigger);
        environment.insert("TEST_DRIVER_MARK", (folder / "triggered").c_str());
    }

    /// Double quotes in `line` group words.
    void start(QProcess& process, const std::string& line) const
    {
        process.setWorkingDirectory(folder.path().c_str());
        process.setProcessEnvironment(environment);
        process.start(QCoreApplication::applicationDirPath() + "/kernelpad-cli",
                      QProcess::splitCommand(QString::fromStdString(line)));
    }

    Printed text(const std::string& line) const
    {
        QProcess process;
        start(process, line);
        return finish(process);
    }

    /// With Ctrl+C as soon as stderr has said `progress`.
    Printed interruptedAt(const char* progress, const std::string& line) const
    {
        QProcess process;
        start(process, line);
        QByteArray said;
        if (QTest::qWaitFor(
                [&] { return (said += process.readAllStandardError()).contains(progress); },
                120'000))
            sendSignal(process.processId(), SIGINT);
        return finish(process);
    }

    static Printed finish(QProcess& process)
    {
        const bool exited =
            process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
        const QByteArray out = process.readAllStandardOutput();
        const QJsonDocument document = QJsonDocument::fromJson(out);
        return {exited ? process.exitCode() : -1, out.toStdString(),
                process.readAllStandardError().toStdString(),
                document.isObject() ? document.object() : QJsonValue(QJsonValue::Undefined)};
    }

    Printed json(const std::string& line) const { return text(line + " --json"); }
};

/// A file of the checkout, as a word of a command.
inline std::string argumentFor(const std::string& file)
{
    return '"' + projectFile(file).string() + '"';
}

inline std::vector<QJsonObject> objectsIn(const QJsonValue& list)
{
    std::vector<QJsonObject> objects;
    for (qsizetype i = 0; i < list.toArray().size(); ++i)
        objects.push_back(list[i].toObject());
    return objects;
}

/// The value as compact JSON, with single quotes.
inline std::string show(const QJsonValue& value)
{
    const QByteArray list = QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact);
    return list.sliced(1, list.size() - 2).replace('"', '\'').toStdString();
}

} // namespace kernelpad::test
