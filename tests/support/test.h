#pragma once

#include <kernelpad/model/basics/error.h>

#include <QCoreApplication>
#include <QTest>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
#endif

namespace kernelpad::test {

#ifdef QT_WIDGETS_LIB
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

struct Suite {
    std::unique_ptr<QObject> (*makeTests)();
    std::unique_ptr<QCoreApplication> (*makeApplication)(int& argc, char** argv);
};

bool addSuite(const std::filesystem::path& file, Suite suite);

template <typename Tests, typename App>
Suite suiteOf()
{
    return {[]() -> std::unique_ptr<QObject> { return std::make_unique<Tests>(); },
            [](int& argc, char** argv) -> std::unique_ptr<QCoreApplication> {
                return std::make_unique<App>(argc, argv);
            }};
}

/// A file of the checkout, such as "tests/data/arrays/clean.csv". Tests run from its root.
inline std::filesystem::path projectFile(const std::filesystem::path& relative)
{
    return std::filesystem::absolute(relative);
}

/// The Error that `action` throws, if it throws one.
std::optional<Error> errorFrom(const std::function<void()>& action);

} // namespace kernelpad::test

/// Registers the one test class of NAME_test.cpp, which `test-FOLDER NAME` then runs.
#define KERNELPAD_TEST(Class)                                                                      \
    static const bool registered##Class = kernelpad::test::addSuite(                               \
        __FILE__, kernelpad::test::suiteOf<Class, kernelpad::test::Application>());

/// Fails unless the std::string `text` holds `part`.
#define VERIFY_CONTAINS(text, part)                                                                \
    do {                                                                                           \
        const std::string& haystack = text;                                                        \
        QVERIFY2(haystack.find(part) != std::string::npos, haystack.c_str());                      \
    } while (false)

/// Fails unless the statement throws an Error of this kind whose message holds `part`.
#define VERIFY_ERROR(errorKind, part, ...)                                                         \
    do {                                                                                           \
        const auto thrown = kernelpad::test::errorFrom([&] { (void)(__VA_ARGS__); });              \
        QVERIFY2(thrown, "no error from " #__VA_ARGS__);                                           \
        QVERIFY2(thrown->kind() == kernelpad::ErrorKind::errorKind, thrown->what());               \
        VERIFY_CONTAINS(thrown->what(), part);                                                     \
    } while (false)

template <>
inline char* QTest::toString(const std::string& text)
{
    return qstrdup(text.c_str());
}
