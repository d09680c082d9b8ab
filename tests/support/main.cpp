// test-FOLDER [NAME [Qt Test arguments]]: runs the tests of NAME_test.cpp, or all of the folder's.

#include "support/test.h"

#include <QTemporaryDir>

#include <cstdio>
#include <fstream>
#include <map>

namespace kernelpad::test {
namespace {

std::map<std::string, Suite>& suites()
{
    static std::map<std::string, Suite> all;
    return all;
}

void setDefault(const char* name, const QByteArray& value)
{
    if (!qEnvironmentVariableIsSet(name))
        qputenv(name, value);
}

} // namespace

bool addSuite(const std::filesystem::path& file, Suite suite)
{
    const std::string stem = file.stem().string();
    return suites().emplace(stem.substr(0, stem.rfind("_test")), suite).second;
}

std::optional<Error> errorFrom(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error;
    }
    return std::nullopt;
}

} // namespace kernelpad::test

int main(int argc, char** argv)
{
    using namespace kernelpad::test;
    setDefault("QTEST_DISABLE_STACK_DUMP", "1"); // its debugger can hang a failed test for minutes
    if (qEnvironmentVariableIsSet("KERNELPAD_LONG_TESTS"))
        setDefault("QTEST_FUNCTION_TIMEOUT", "7200000"); // in ms; Qt Test allows five minutes
    setDefault("RC_PARAMS", "seed=20240229 verbose_progress=0");

    // Tests never touch the user's own settings, caches or recovery files.
    const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"})
        qputenv(name, home.filePath(name).toLocal8Bit());
    qputenv("XDG_RUNTIME_DIR", home.path().toLocal8Bit());

    // The offscreen platform's own screen is too small for a window of 1366 × 768.
    const QByteArray screen = home.filePath("screen.json").toLocal8Bit();
    std::ofstream(screen.constData()) << R"({"screens": [{"width": 1400, "height": 900}]})";
    setDefault("QT_QPA_PLATFORM", "offscreen:configfile=" + screen);

    const std::string wanted = argc > 1 ? argv[1] : "";
    if (!wanted.empty() && !suites().contains(wanted)) {
        std::fprintf(stderr, "There is no %s_test.cpp in this program.\n", wanted.c_str());
        return 2;
    }
    const auto application = suites().begin()->second.makeApplication(argc, argv);
    setDefault("POCL_CACHE_DIR",
               (QCoreApplication::applicationDirPath() + "/../pocl-cache").toLocal8Bit());

    QStringList arguments = QCoreApplication::arguments();
    if (!wanted.empty())
        arguments.removeAt(1);
    int failures = 0;
    for (const auto& [name, suite] : suites())
        if (wanted.empty() || name == wanted)
            failures += QTest::qExec(suite.makeTests().get(), arguments);
    return failures == 0 ? 0 : 1;
}
