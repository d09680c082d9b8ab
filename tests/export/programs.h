#pragma once

#include "cli/command.h"

namespace kernelpad::test {

/// Runs a command in the folder. `out` has stdout and stderr.
inline Printed runIn(const std::filesystem::path& folder, const QString& program,
                     const QStringList& arguments = {})
{
    QProcess process;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"})
        environment.insert(name, environment.value("XDG_DATA_HOME") + '/' + name);
    environment.insert("PYTHONUTF8", "1");
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder.c_str());
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(program, arguments);
    const bool exited =
        process.waitForFinished(500'000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAll().toStdString()};
}

/// Runs what was exported as this kind. C++ is compiled first, unless that has been done.
inline Printed runExported(const std::filesystem::path& folder, const std::string& kind)
{
    // Python would miss an edit that keeps a module's size and comes within the same second.
    std::filesystem::remove_all(folder / "__pycache__");
    if (kind == "python")
        return runIn(folder, "/usr/bin/python3", {"main.py"});
    if (kind == "ipynb")
        return runIn(folder, "/usr/bin/python3",
                     {projectFile("tests/export/run_notebook.py").c_str()});
    if (!std::filesystem::exists(folder / "main")) {
        Printed compiled = runIn(folder, "c++",
                                 {"-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                                  "main.cpp", "-lOpenCL", "-o", "main"});
        if (compiled.exit != 0)
            return compiled;
    }
    return runIn(folder, (folder / "main").c_str());
}

inline std::size_t countOf(const std::string& text, const char* part)
{
    return static_cast<std::size_t>(QByteArray::fromStdString(text).count(part));
}

/// False if the file doesn't hold `old`.
inline bool replaceIn(const Folder& folder, const std::string& file, const std::string& old,
                      const std::string& replacement)
{
    std::string text = folder.read(file);
    const std::size_t at = text.find(old);
    if (at != std::string::npos)
        folder.put(file, text.replace(at, old.size(), replacement));
    return at != std::string::npos;
}

inline void addKinds(std::initializer_list<const char*> kinds)
{
    QTest::addColumn<QString>("kind");
    for (const char* kind : kinds)
        QTest::newRow(kind) << kind;
}

inline std::string currentKind()
{
    return QTest::currentDataTag();
}

} // namespace kernelpad::test
